"""The taggers of the study. Each learns the labels of abstracts alone, and is scored on abstracts and captions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from citewalk.ner.features.frequencies import COUNTS_ONLY
from citewalk.ner.sections import labelled_in
from citewalk.ner.settings import THRESHOLD, TrainOptions
from citewalk.ner.snippets import NEGATIVE, POSITIVE
from citewalk.ner.structure import KINDS, PART_OF_KIND
from citewalk.ner.tagger import GraphLike
from citewalk.studies.tagging import runner
from citewalk.studies.tagging.design import Split
from citewalk.studies.tagging.papers import Papers, documents_of
from citewalk.text.document import Document, excerpt

BASE, FREQ, FULL, FREQ_ALONE, COUNTS, FULL_COUNTS = "BASE", "FREQ", "FULL", "FREQ_ALONE", "COUNTS", "FULL_COUNTS"
POS, NEG, POS_NEG, POS_FREQ, NEG_FREQ = "POS", "NEG", "POS_NEG", "POS_FREQ", "NEG_FREQ"
FULL_BARE, FULL_GRAPH, RICH_BASE, RICH_FULL = "FULL_BARE", "FULL_GRAPH", "RICH_BASE", "RICH_FULL"

_FULL: TrainOptions = {"freq": True, "snippets": True}
ARMS: dict[str, TrainOptions] = {
    BASE: {},
    POS: {"snippets": POSITIVE},
    NEG: {"snippets": NEGATIVE},
    POS_NEG: {"snippets": True},
    FREQ: {"freq": True},
    POS_FREQ: {"freq": True, "snippets": POSITIVE},
    NEG_FREQ: {"freq": True, "snippets": NEGATIVE},
    FULL: _FULL,
    FREQ_ALONE: {"features": "freq"},
    COUNTS: {"freq": COUNTS_ONLY},
    FULL_COUNTS: {"freq": COUNTS_ONLY, "snippets": True},
    FULL_BARE: _FULL,
    FULL_GRAPH: _FULL,
    RICH_BASE: {"features": "rich"},
    RICH_FULL: {"features": "rich", **_FULL},
}
ABLATED = (NEG_FREQ, POS_NEG, POS_FREQ)
PAIRS = [
    *((arm, BASE) for arm in ARMS if arm not in (BASE, FULL_GRAPH, RICH_BASE, RICH_FULL)),
    *((FULL, arm) for arm in (FREQ, *ABLATED)),
    (NEG_FREQ, FREQ),
    (FULL_GRAPH, FULL),
    (RICH_FULL, RICH_BASE),
]
SCORED = ("abstract", "caption")
LOWEST = 0.02
"""Confidence, at which the curves of precision and recall end."""


def part_of_excerpt(document: Document) -> str:
    return PART_OF_KIND[document.sections[0].kind]


def scored_excerpts(documents: Iterable[Document], parts: Iterable[str]) -> list[Document]:
    pieces = (excerpt(document, KINDS[part]) for document in documents for part in parts)
    return [piece for piece in pieces if piece.text]


def at_least(confidence: float, documents: Iterable[Document]) -> list[Document]:
    """The likelier of two spans wins first, so this is what tagging with the higher threshold gives."""
    return runner.sliced_by(documents, lambda document, mention: (mention.confidence or 0) >= confidence)


@dataclass(frozen=True, eq=False)
class Arms:
    papers: Papers
    parts: Mapping[str, Iterable[str]]
    """Those that are scored, by paper."""
    graph: GraphLike | None
    found: dict[tuple[str, str], list[Document]] = field(default_factory=dict)
    """By arm and paper: the first repeat's excerpts, with the mentions down to `LOWEST`."""

    def run(self, arm: str, split: Split, _: list[Document], excerpts: list[Document]) -> list[Document]:
        """The runner holds only the scored excerpts, so the whole papers come from here."""
        training = labelled_in(documents_of(self.papers, split.training), ["abstract"])
        whole = [document.with_mentions(()) for document in documents_of(self.papers, split.test)]
        test = [piece._replace(paper=None) for piece in excerpts] if arm == FULL_BARE else whole
        options: TrainOptions = {"features": "thesis", "sections": ["abstract"], **ARMS[arm]}
        graph = self.graph if arm == FULL_GRAPH else None
        tagged = runner.train_and_tag(training, test, graph, threshold=LOWEST, **options)
        pieces = tagged if arm == FULL_BARE else self._excerpts(tagged)
        found = [asked.with_mentions(piece.mentions) for asked, piece in zip(excerpts, pieces, strict=True)]
        for piece in found if split.repeat == 0 else ():
            self.found.setdefault((arm, str(piece.paper)), []).append(piece)
        return at_least(THRESHOLD, found)

    def _excerpts(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            yield from scored_excerpts([document], self.parts[str(document.paper)])

    def found_by(self, arm: str) -> list[Document]:
        """In the order of the papers."""
        return [piece for paper in self.papers for piece in self.found.get((arm, paper), ())]
