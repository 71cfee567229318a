"""Compare two taggers blindly, by judging only the places where they disagree."""

from collections.abc import Iterable, Mapping, Sequence
from operator import index
from pathlib import Path

import numpy as np
import polars as pl

from citewalk.errors import OptionError, abridged
from citewalk.ner.corpora.reading import PathLike
from citewalk.ner.fingerprints import warn_if_seen
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.sections import chosen_parts, only_chosen
from citewalk.ner.settings import THRESHOLD
from citewalk.ner.structure import PARTS
from citewalk.ner.tagger import GraphLike, Tagger, Texts, as_documents
from citewalk.progress import Progress, no_progress
from citewalk.studies.disagreements.judgments import COLUMN, TIE, A, B, read_judgments, understood
from citewalk.studies.disagreements.labels import SharedLabels, renamed
from citewalk.studies.disagreements.places import Place, Reading, blinded
from citewalk.studies.disagreements.preference import paired_tests
from citewalk.text.document import Document, Mention, gathered
from citewalk.text.tokens import Tokens

_COLUMNS = {
    **dict.fromkeys(("id", "document"), pl.String),
    **dict.fromkeys(("start", "end"), pl.Int64),
    **dict.fromkeys((COLUMN, A, B, "context"), pl.String),
}


class Comparison:
    """Where two taggers disagree. Only `score` tells which said what. Get one from `compare_taggers`."""

    def __init__(
        self, found: Sequence[tuple[Place, bool]], sample: int | None, by_gold: Mapping[str, str] | None
    ) -> None:
        self.places = [place for place, _ in found[:sample]]
        """In random order, so the first of them are a random sample."""
        self.total = len(found)
        """How many places there are, in the sample or not."""
        self._found = {place.id: (place, a_is_first) for place, a_is_first in found}
        self._by_gold = by_gold

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.places):,} places>"

    def table(self) -> pl.DataFrame:
        """The list to judge, with an empty column `judgment`."""
        rows = [
            (at.id, at.document.id, at.start, at.end, None, at.written(at.a), at.written(at.b), at.context)
            for at in self.places
        ]
        return pl.DataFrame(rows, _COLUMNS, orient="row")

    def read_judgments(self, path: PathLike) -> dict[str, str]:
        """Of a saved list, by id. A list of other taggers or texts is refused."""
        return read_judgments(Path(path), self._found)

    def gold_judgments(self) -> dict[str, str]:
        """By id: the side with fewer errors against the documents' own mentions."""
        if self._by_gold is None:
            raise OptionError("this comparison has no gold labels; make it with gold=True")
        return {place.id: self._by_gold[place.id] for place in self.places}

    def score(self, judgments: Mapping[str, str | None]) -> pl.DataFrame:
        """Unblinded counts and paired tests, by place and by name, from `a`, `b` or `tie` for any of the ids."""
        votes, names = [], []
        for key, typed in judgments.items():
            if judgment := understood(key, typed, self._found):
                place, a_is_first = self._found[key]
                votes.append({A: 1, B: -1, TIE: 0}[judgment] * (1 if a_is_first else -1))
                names.append(place.name)
        if not self.total:
            raise OptionError("the taggers agree everywhere, so there is nothing to judge; give more text")
        if not votes:
            raise OptionError(f"no place is judged; give {A}, {B} or {TIE} for some ids")
        return paired_tests(votes, names)


def compare_taggers(
    first: Tagger,
    second: Tagger,
    documents: Texts,
    graph: GraphLike | None = None,
    *,
    labels: Sequence[str] = (),
    sections: Iterable[str] = (),
    sample: int | None = None,
    gold: bool = False,
    threshold: float | None = THRESHOLD,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    """Tag the documents with both, and list all the places where they disagree, or a random `sample` of so many.

    `labels` keeps or merges the types of both taggers and of the documents, as in `select_labels`.
    With `gold` the documents' mentions can judge, and the graph hides what `Tagger.score` has it hide.
    Whole papers are tagged. Only their `sections` are compared: by default all, or with `gold` the labelled ones.
    """
    if not (isinstance(first, Tagger) and isinstance(second, Tagger)):
        raise OptionError("only taggers can be compared; get each from Tagger.load")
    if sample is not None and index(sample) < 1:
        raise OptionError(f"sample is {sample}; give 1 or more")
    given, parts = gathered(as_documents(documents)), chosen_parts(sections)
    if not any(document.text.strip() for document in given):
        raise OptionError("the input holds no text; give some for the taggers to read")
    types = sorted({mention.label for document in given for mention in document.mentions})
    shared = SharedLabels.of(first.labels, second.labels, types, labels)
    if gold:
        _check_gold(given, types, shared, (first, second))
        only_chosen(given, parts)  # refuses sections without mentions
    compared = LabelledParts.of(given, parts if parts or gold else PARTS)
    if not compared.excerpts(given):
        raise OptionError(f"the input has no text in the section {' or '.join(parts)}; give another --section, or none")
    compared.warn(stacklevel=2)
    texts = [document.with_mentions(()) for document in given]
    tagged: list[list[Document]] = [[], []]
    for tagger, own in zip((first, second), tagged, strict=True):
        for document in tagger.tag(texts, graph, threshold=threshold, hide_later=gold, threads=threads):
            progress("Tagging", sum(map(len, tagged)) / (2 * len(texts)))
            own.append(document)
    found = (
        [renamed(document.mentions, names) for document in compared.kept(own)]
        for own, names in zip(tagged, shared, strict=False)
    )
    places = blinded(texts, *found)
    if not gold:
        return Comparison(places, sample, None)
    truths = {id(text): renamed(item.mentions, shared.gold) for text, item in zip(texts, given, strict=True)}
    return Comparison(places, sample, {place.id: _judged(place, truths[id(place.document)]) for place, _ in places})


def _check_gold(documents: list[Document], types: list[str], shared: SharedLabels, taggers: Iterable[Tagger]) -> None:
    if not types:
        raise OptionError("no document has a mention to judge by; give a labelled corpus")
    if not shared.gold:
        found = sorted({*shared.first, *shared.second})
        raise OptionError(
            f"the taggers find {abridged(found)}, but the corpus has {abridged(types)}; "
            f"match them as in --label 'Name={','.join([*found[:2], types[0]])}'"
        )
    warn_if_seen(Tokens.of(documents), pl.concat(tagger.fingerprints for tagger in taggers))


def _judged(place: Place, truth: set[Mention]) -> str:
    def merit(reading: Reading) -> int:
        """A right name is one miss less, and a wrong one an error more."""
        return sum(1 if mention in truth else -1 for mention in reading)

    return {1: A, -1: B, 0: TIE}[int(np.sign(merit(place.a) - merit(place.b)))]
