"""The paper that each token is from, and its part: the abstract with the title, the captions, or the body."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from citewalk.ner.crf.spans import runs
from citewalk.text.codes import Ids
from citewalk.text.document import SectionKind, paper_runs
from citewalk.text.tokens import Tokens

PARTS = ("abstract", "caption", "body")
ABSTRACT, CAPTION, BODY = range(3)
KINDS: dict[str, tuple[SectionKind, ...]] = {
    "abstract": ("title", "abstract"),
    "caption": ("caption",),
    "body": ("body",),
}
"""The kinds of section that make each part."""
PART_OF_KIND = {kind: part for part, kinds in KINDS.items() for kind in kinds}

Mask = NDArray[np.bool_]


class Structure:
    """A paper is a run of documents, as `paper_runs` cuts them."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        lengths = [len(run) for run in paper_runs(tokens.documents)]
        self.paper_count = len(lengths)
        self.paper_of_document: Ids = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        self.papers: Ids = self.paper_of_document[tokens.document_ids]

    @cached_property
    def parts(self) -> NDArray[np.int8]:
        tokens = self.tokens
        rows = [
            (origin + section.start, origin + section.end, PARTS.index(PART_OF_KIND[section.kind]))
            for document, origin in zip(tokens.documents, tokens.origins.tolist(), strict=False)
            for section in document.sections
            if section.kind != "body"
        ]
        starts, ends, kinds = np.array(rows, np.int64).reshape(-1, 3).T
        members, owners = runs(tokens.first_at(starts), tokens.first_at(ends))
        parts = np.full(len(tokens), BODY, np.int8)
        parts[members] = kinds[owners]
        return parts

    def tally(self, chosen: Mask | NDArray[np.int64] | slice = slice(None)) -> NDArray[np.int64]:
        """Papers by parts: how many of these tokens each has."""
        cells = self.papers[chosen] * len(PARTS) + self.parts[chosen]
        return np.bincount(cells, minlength=self.paper_count * len(PARTS)).reshape(-1, len(PARTS))

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return self.tally()

    @cached_property
    def has_full_text(self) -> Mask:
        """For each paper: whether it has an abstract, and not just a title, and other text too."""
        abstracts = [any(section.kind == "abstract" for section in item.sections) for item in self.tokens.documents]
        has_abstract = np.bincount(self.paper_of_document, abstracts, self.paper_count) > 0
        has_both: Mask = has_abstract & (self.sizes[:, ABSTRACT] > 0) & self.sizes[:, CAPTION:].any(axis=1)
        return has_both
