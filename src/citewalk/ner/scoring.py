"""Precision, recall and F1 of found mentions against gold ones. docs/corpora.md gives each scheme's rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, get_args

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.errors import OptionError
from citewalk.text.document import Document, Mention
from citewalk.text.tokens import Offsets, Tokens

Scheme = Literal["token", "exact", "overlap", "bc2gm"]
SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
ALL = "all"

Counts = NDArray[np.int64]
"""On the last axis: correct found, all found, gold recalled, all gold."""
_Mask = NDArray[np.bool_]
_Spans = NDArray[np.int64]
"""Distinct rows of start and end, in order, counted through all the documents as `Tokens` counts."""


def counts(gold: Sequence[Document], found: Sequence[Document], scheme: str) -> Counts:
    """A row for each document. `found` holds the same texts as `gold`, in the same order."""
    if scheme not in SCHEMES:
        raise OptionError(f"there is no scoring scheme {scheme!r}; choose from {', '.join(SCHEMES)}")
    comparison = _Comparison(gold, found)
    return sum(comparison.by_label(scheme), np.zeros((len(gold), 4), np.int64))


def precision_recall_f1(counts: NDArray[np.int64] | NDArray[np.float64]) -> NDArray[np.float64]:
    """Turns the last axis' four counts into these three shares. A share of nothing is 0."""
    correct, found, recalled, gold = np.moveaxis(np.asarray(counts, np.float64), -1, 0)
    precision, recall = _share(correct, found), _share(recalled, gold)
    return np.stack([precision, recall, _share(2 * precision * recall, precision + recall)], axis=-1)


def score(gold: Sequence[Document], found: Sequence[Document]) -> pl.DataFrame:
    """For each scheme a row `all`, and then a row for each label if there are several."""
    comparison = _Comparison(gold, found)
    has_alternatives = any(document.alternatives for document in gold)
    rows = []
    for scheme in SCHEMES:
        if scheme == "bc2gm" and not has_alternatives:
            continue
        totals = [label_counts.sum(axis=0) for label_counts in comparison.by_label(scheme)]
        named = [(ALL, sum(totals, np.zeros(4, np.int64)))]
        if len(totals) > 1:
            named += zip(comparison.labels, totals, strict=True)
        rows += [(scheme, label, *precision_recall_f1(total), total[3], total[1]) for label, total in named]
    shares = dict.fromkeys(("precision", "recall", "f1"), pl.Float64)
    schema = {"scheme": pl.String, "label": pl.String, **shares, "gold": pl.Int64, "found": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _share(part: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)
    return shares


class _Comparison:
    def __init__(self, gold: Sequence[Document], found: Sequence[Document]) -> None:
        if len(gold) != len(found) or any(one.text != other.text for one, other in zip(gold, found, strict=True)):
            raise OptionError("the found and the gold documents differ; give the same texts in the same order")
        self._documents = gold
        self._origins = list(accumulate((len(document.text) + 1 for document in gold), initial=0))
        self._gold = self._spans([document.mentions for document in gold])
        self._found = self._spans([document.mentions for document in found])
        self._alternatives = self._spans([document.alternatives for document in gold])
        self.labels = sorted(self._gold.keys() | self._found.keys())

    def _spans(self, mentions: list[Sequence[Mention]]) -> dict[str, _Spans]:
        spans = defaultdict(set)
        for origin, own in zip(self._origins, mentions, strict=False):
            for mention in own:
                spans[mention.label].add((origin + mention.start, origin + mention.end))
        return {label: np.array(sorted(pairs), np.int64) for label, pairs in spans.items()}

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens.of(self._documents)

    def by_label(self, scheme: str) -> Iterator[Counts]:
        none = np.zeros((0, 2), np.int64)
        for label in self.labels:
            gold, found = self._gold.get(label, none), self._found.get(label, none)
            if scheme == "token":
                gold, found = self._tokens_in(gold), self._tokens_in(found)
            matched = _overlaps if scheme == "overlap" else _is_among
            is_correct, is_recalled = matched(found, gold), matched(gold, found)
            if scheme == "bc2gm":
                alternatives = self._alternatives.get(label, none)
                is_alternative = _is_among(found, alternatives)
                is_recalled |= _overlaps(gold, found[is_alternative])
                # The official precision counts true positives by gold mention, and not by found one.
                hits, misses = gold[is_recalled], found[~(is_correct | is_alternative)]
                yield self._tally(hits, np.concatenate([hits, misses]), hits, gold)
            else:
                yield self._tally(found[is_correct], found, gold[is_recalled], gold)

    def _tokens_in(self, spans: _Spans) -> _Spans:
        tokens = np.column_stack([self._tokens.starts, self._tokens.ends])
        covered: _Spans = tokens[_overlaps(tokens, spans)]
        return covered

    def _tally(self, *columns: _Spans) -> Counts:
        owners: Iterator[Offsets] = (np.searchsorted(self._origins, spans[:, 0], "right") - 1 for spans in columns)
        return np.column_stack([np.bincount(owner, minlength=len(self._documents)) for owner in owners])


def _is_among(spans: _Spans, others: _Spans) -> _Mask:
    def keys(pairs: _Spans) -> NDArray[np.int64]:
        packed: NDArray[np.int64] = pairs[:, 0] * width + pairs[:, 1] - pairs[:, 0]
        return packed

    width = 1 + max(np.diff(pairs).max(initial=0) for pairs in (spans, others))
    return np.isin(keys(spans), keys(others))


def _overlaps(spans: _Spans, others: _Spans) -> _Mask:
    """Whether each span shares a character with any of the others."""
    furthest_ends = np.append(0, np.maximum.accumulate(others[:, 1]))
    overlaps: _Mask = furthest_ends[np.searchsorted(others[:, 0], spans[:, 1])] > spans[:, 0]
    return overlaps
