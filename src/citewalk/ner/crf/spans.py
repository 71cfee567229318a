"""Between spans of tokens and their tags. Tag 0 is outside any name, and each label has four more."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.ner.crf.design import Table
from citewalk.ner.crf.kernels import kernel
from citewalk.ner.crf.objective import Moves, Vector
from citewalk.text.codes import Ids
from citewalk.text.tokens import Offsets

_BEGIN, _INSIDE, _END, _SINGLE = range(1, 5)
_NEGLIGIBLE = 5e-5


class Spans(NamedTuple):
    """Each covers the tokens from `firsts` up to `stops`."""

    firsts: Offsets
    stops: Offsets
    labels: Offsets
    chances: NDArray[np.float64]

    @classmethod
    def none(cls) -> "Spans":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    def where(self, chosen: NDArray[Any]) -> "Spans":
        return Spans._make(column[chosen] for column in self)

    def are_among(self, others: "Spans") -> NDArray[np.bool_]:
        """For each, whether one of the others, which must not overlap, has the same ends and label."""
        truths = np.full((2, 1 + max(self.firsts.max(initial=0), others.firsts.max(initial=0))), -1)
        truths[:, others.firsts] = others.stops, others.labels
        return np.asarray((truths[:, self.firsts] == (self.stops, self.labels)).all(axis=0))


def united(several: Sequence[Spans]) -> Spans:
    return Spans._make(map(np.concatenate, zip(*several, strict=True)))


def tag_names(labels: Sequence[str]) -> list[str]:
    return ["O", *(f"{part}-{label}" for label in labels for part in "BIES")]


def tags_of(spans: Spans, token_count: int) -> Ids:
    """The spans must not overlap."""
    tags, bases = np.zeros(token_count + 1, np.int32), 4 * spans.labels
    tags[spans.firsts] += bases + _INSIDE
    tags[spans.stops] -= bases + _INSIDE
    tags = np.cumsum(tags[:-1], dtype=np.int32)
    tags[spans.firsts] = bases + _BEGIN
    tags[spans.stops - 1] = bases + np.where(spans.stops - spans.firsts == 1, _SINGLE, _END)
    return tags


def runs(firsts: Offsets, stops: Offsets) -> tuple[Offsets, Offsets]:
    """All the numbers in these ranges, and the range that each is from."""
    lengths = stops - firsts
    owners = np.repeat(np.arange(len(firsts)), lengths)
    return np.arange(len(owners)) + (stops - np.cumsum(lengths))[owners], owners


def without_overlaps(spans: Spans, merit: NDArray[Any]) -> Spans:
    """In the order of the text. Of two that overlap, the one with more merit stays, or else the earlier one."""
    ranked = spans.where(np.argsort(-merit, kind="stable"))
    kept = ranked.where(_first_come(ranked.firsts, ranked.stops))
    return kept.where(np.argsort(kept.firsts))


@kernel
def _first_come(firsts: Offsets, stops: Offsets) -> NDArray[np.bool_]:
    taken, kept = np.zeros(stops.max() if len(stops) else 0, np.bool_), np.zeros(len(firsts), np.bool_)
    for span in range(len(firsts)):
        if not taken[firsts[span] : stops[span]].any():
            taken[firsts[span] : stops[span]] = kept[span] = True
    return kept


class Decoder:
    """Considers only the tag sequences that spell whole spans."""

    def __init__(self, transitions: Vector) -> None:
        tags = np.arange(len(transitions))
        parts, labels = np.where(tags, (tags - 1) % 4 + 1, 0), (tags - 1) // 4
        self._goes_on, self._follows = np.isin(parts, (_BEGIN, _INSIDE)), np.isin(parts, (_INSIDE, _END))
        is_legal = np.where(self._goes_on[:, None], self._follows & (labels == labels[:, None]), ~self._follows)
        self._transitions = np.where(is_legal, transitions, -np.inf)
        self._moves = Moves(self._transitions)

    def _fenced(self, bounds: Offsets, scores: Table) -> Table:
        scores[np.ix_(bounds[:-1], self._follows)] = scores[np.ix_(bounds[1:] - 1, self._goes_on)] = -np.inf
        return scores

    def candidates(self, bounds: Offsets, scores: Table, least_chance: float) -> Spans:
        """Every span with at least this chance of being a name, with just these ends and this label."""
        odds, ahead, behind, _ = self._moves.marginals(bounds, self._fenced(bounds, scores))
        found = _candidates(bounds, odds, self._moves.onward, ahead, behind, least_chance)
        firsts, stops, labels = found[:, :3].T.astype(np.int64, order="C")
        return Spans(firsts, stops, labels, found[:, 3].clip(max=1))

    def best_spans(self, bounds: Offsets, scores: Table) -> Spans:
        """Those of each sentence's likeliest sequence of tags."""
        tags = _viterbi(bounds, self._fenced(bounds, scores), self._transitions)
        firsts, stops = (
            np.flatnonzero((tags > 0) & ~self._follows[tags]),
            np.flatnonzero((tags > 0) & ~self._goes_on[tags]) + 1,
        )
        best = Spans(firsts, stops, (tags[firsts] - 1).astype(np.int64) // 4, np.zeros(len(firsts)))
        if len(firsts):
            found = self.candidates(bounds, scores, _NEGLIGIBLE)
            places = np.minimum(np.searchsorted(firsts, found.firsts), len(firsts) - 1)
            is_best = np.equal(found[:3], best.where(places)[:3]).all(axis=0)
            best.chances[places[is_best]] = found.chances[is_best]
        return best


@kernel
def _candidates(bounds: Offsets, odds: Any, moves: Any, ahead: Any, behind: Any, least: float) -> Any:
    found = [(0.0, 0.0, 0.0, 0.0)][:0]
    for sentence in range(len(bounds) - 1):
        for first in range(bounds[sentence], bounds[sentence + 1]):
            for label in range(len(moves) // 4):
                inside, end, single = 4 * label + _INSIDE, 4 * label + _END, 4 * label + _SINGLE
                whole = np.float64(ahead[first, single] * behind[first, single])
                if whole >= least:
                    found.append((first + 0.0, first + 1.0, label + 0.0, whole))
                last, tag = first, 4 * label + _BEGIN
                so_far = np.float64(ahead[first, tag])
                while last + 1 < bounds[sentence + 1] and so_far * behind[last, tag] >= least:
                    last += 1
                    whole = so_far * moves[tag, end] * odds[last, end] * behind[last, end]
                    if whole >= least:
                        found.append((first + 0.0, last + 1.0, label + 0.0, whole))
                    so_far, tag = so_far * moves[tag, inside] * odds[last, inside], inside
    return np.array(found) if found else np.empty((0, 4))


@kernel
def _viterbi(bounds: Offsets, scores: Table, transitions: Any) -> Ids:
    count = len(transitions)
    tags, sources = np.empty(len(scores), np.int32), np.zeros((len(scores), count), np.int32)
    best = np.empty((2, count))
    for sentence in range(len(bounds) - 1):
        first, last = bounds[sentence], bounds[sentence + 1] - 1
        best[first % 2] = scores[first, :count]
        for token in range(first + 1, last + 1):
            for tag in range(count):
                highest = -np.inf
                for source in range(count):
                    reached = best[1 - token % 2, source] + transitions[source, tag]
                    if reached > highest:
                        highest, sources[token, tag] = reached, source
                best[token % 2, tag] = highest + scores[token, tag]
        tags[last] = best[last % 2].argmax()
        for token in range(last, first, -1):
            tags[token - 1] = sources[token, tags[token]]
    return tags
