"""Which parts of each paper are labelled. Training, scoring, comparing and the studies all go by this."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from citewalk.errors import CitewalkWarning
from citewalk.ner.sections import part_at, part_of
from citewalk.ner.structure import CAPTION, PART_OF_KIND, PARTS, Mask, Structure
from citewalk.text.document import Document, excerpt, gathered, paper_runs
from citewalk.text.tokens import Tokens

_FEWEST_MISSED, _MISSED_PER_MENTION = 3, 4
_SPARSE = 1 / 20  # of the mentions per token in the paper's densest part
_MANY_PAPERS = 1 / 10
_PLURALS = ("abstracts", "captions", "bodies")


class LabelledParts(NamedTuple):
    flags: Mask
    """Documents by parts."""
    remark: str = ""
    """What is left out that the user may not expect."""
    remedy: str = ""

    @classmethod
    def of(cls, documents: Sequence[Document], chosen: Sequence[str] = ()) -> Self:
        """The chosen parts, or else those that seem labelled."""
        flags = np.tile(np.isin(PARTS, chosen or PARTS), (len(documents), 1))
        if chosen:
            divided = {document.paper for document in documents if document.sections} - {None}
            count = sum(not (item.sections or item.paper in divided or "body" in chosen) for item in documents)
            remark = f"{count:,} of {len(documents):,} documents have no sections, so they are left out as body"
            return cls(flags, remark if count else "", "add --section body, or give no --section")
        if not any(section.kind == "abstract" for document in documents for section in document.sections):
            return cls(flags)
        structure = Structure(Tokens.of(gathered(documents)))
        is_left_out = _seem_unlabelled(structure)
        papers = dict(zip(map(id, structure.tokens.documents), structure.paper_of_document.tolist(), strict=True))
        flags = ~is_left_out[[papers[id(document)] for document in documents]]
        counts = zip(is_left_out.sum(axis=0), np.count_nonzero(structure.sizes, axis=0), _PLURALS, strict=True)
        listed = " and ".join(f"the {name} of {count:,} of {total:,} papers" for count, total, name in counts if count)
        remark = f"{listed} have few mentions or none, so they are left out as unlabelled" if listed else ""
        return cls(flags, remark, "name the labelled sections with --section to decide")

    def warn(self, stacklevel: int) -> None:
        if self.remark:
            warnings.warn(f"{self.remark}; {self.remedy}", CitewalkWarning, stacklevel=stacklevel + 1)

    def notes(self, corpus: str = "corpus") -> list[str]:
        """The warning, for a study's report."""
        return [f"In the {corpus}, {self.remark}."] if self.remark else []

    def kept(self, documents: Iterable[Document]) -> list[Document]:
        """The same texts, as labelled or as tagged, without the mentions of the other parts."""
        return [
            item._replace(mentions=[one for one in item.mentions if own[PARTS.index(part_of(item, one))]])
            if not all(own)
            else item
            for item, own in zip(documents, self.flags.tolist(), strict=True)
        ]

    def excerpts(self, documents: Iterable[Document]) -> list[Document]:
        """The same documents without the text of the other parts, and none that has no other text."""
        pieces = []
        for document, own in zip(documents, self.flags.tolist(), strict=True):
            kinds = [kind for kind, part in PART_OF_KIND.items() if own[PARTS.index(part)]]
            if "body" in kinds and all(section.kind in kinds for section in document.sections):
                pieces.append(document)
            elif (piece := excerpt(document, kinds)).text:
                pieces.append(piece)
        return pieces


def _seem_unlabelled(structure: Structure) -> Mask:
    """Papers by parts. Only full texts are in doubt."""
    has_text = (structure.sizes > 0) & structure.has_full_text[:, np.newaxis]
    mentions, missed = np.zeros((2, *has_text.shape), np.int64)
    for number, paper in enumerate(paper_runs(structure.tokens.documents)):
        if structure.has_full_text[number]:
            mentions[number], missed[number] = _evidence(paper)
    is_shown = missed >= np.maximum(_FEWEST_MISSED, _MISSED_PER_MENTION * mentions)
    # If every part misses its names, that is the corpus' way of labelling.
    is_shown &= ((mentions > 0) & ~is_shown).any(axis=1, keepdims=True)
    # A part may truly have no names, so few mentions are not enough unless the corpus or the paper gives cause.
    density = mentions / structure.sizes.clip(min=1)
    is_sparse = density <= _SPARSE * density.max(axis=1, keepdims=True)
    is_usual = (is_shown.sum(axis=0) >= _MANY_PAPERS * has_text.sum(axis=0)) | ~mentions.any(axis=0)
    is_doubted = np.tile(is_usual, (len(has_text), 1))
    is_doubted[:, CAPTION:] |= (is_shown[:, CAPTION:].any(axis=1) | ~mentions[:, CAPTION:].any(axis=1))[:, np.newaxis]
    is_left_out: Mask = has_text & (is_shown | (is_sparse & is_doubted))
    return is_left_out


def _evidence(paper: Sequence[Document]) -> list[list[int]]:
    """For each part: its mentions, and how often a sure name of the paper stands there outside any mention."""
    labelled = Counter((item.text_of(one), part_of(item, one)) for item in paper for one in item.mentions)
    # One or two letters are as often a word, a unit or a panel of a figure.
    spellings = sorted({re.escape(name) for name, _ in labelled if len(name) > 2}, reverse=True)
    pattern, missed = re.compile(rf"(?<!\w)(?:{'|'.join(spellings)})(?!\w)"), Counter[tuple[str, str]]()
    for document in paper if spellings else ():
        is_named = np.zeros(len(document.text), np.bool_)
        for mention in document.mentions:
            is_named[mention.start : mention.end] = True
        for match in pattern.finditer(document.text):
            missed[match[0], part_at(document, match.start())] += not is_named[match.start() : match.end()].any()
    # A word that is a name only now and then says nothing.
    sure = {name for (name, part), count in labelled.items() if count > missed[name, part]}
    return [
        [sum(count for (_, place), count in labelled.items() if place == part) for part in PARTS],
        [sum(missed[name, part] for name in sure) for part in PARTS],
    ]
