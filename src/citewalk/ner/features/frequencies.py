"""Structural frequency features: how a word is spread over its paper (Arnold 2009, chapter 4)."""

from collections.abc import Iterator
from functools import reduce
from itertools import permutations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from citewalk.ner.crf.spans import runs
from citewalk.ner.features.templates import Family, Template, Values, position
from citewalk.ner.features.words import Words
from citewalk.ner.structure import ABSTRACT, PARTS, Structure
from citewalk.text.codes import CodeIndex, Ids, codes_of, followed_by

Floats = NDArray[np.float64]

COUNTS_ONLY = "counts"
"""As the setting `freq`: the thesis' twelve statistics, without the counts of a word's neighbours."""

_COUNT_STEPS = np.array([1, 2, 3, 4, 8, 16, 32, 64])
_LOG_STEPS = np.arange(-4, -0.9, 0.5)
_STATISTIC_STRENGTH = 0.15
_NEIGHBOUR_STRENGTH = 1.4


class Counts(NamedTuple):
    """A row for each word of each paper, in any letter case."""

    structure: Structure
    rows: Ids  # of each token
    firsts: Ids  # each row's first token
    times: NDArray[np.int64]  # rows by parts

    @classmethod
    def of(cls, words: Words) -> Self:
        structure = Structure(words.tokens)
        index = CodeIndex(followed_by(codes_of(words.lower)[words.tokens.word_ids], structure.papers.astype(np.uint64)))
        times = np.bincount(index.ids * len(PARTS) + structure.parts, minlength=len(index) * len(PARTS))
        return cls(structure, index.ids, index.firsts, times.reshape(-1, len(PARTS)))

    @property
    def papers(self) -> Ids:
        return self.structure.papers[self.firsts]

    def statistics(self, times: NDArray[np.int64] | None = None) -> dict[str, Floats]:
        """Table 4.2's columns, with all six conditions. What is undefined is not a number.

        `times` stands in for the words' own counts, and leaves the totals as they are.
        """
        papers, times = self.papers, self.times if times is None else times
        sizes = self.structure.sizes[papers]
        found = {f"times.{part}": np.where(sizes[:, at] > 0, times[:, at], np.nan) for at, part in enumerate(PARTS)}
        with np.errstate(divide="ignore", invalid="ignore"):
            found |= {f"logShare.{part}": np.log10(times[:, at] / sizes[:, at]) for at, part in enumerate(PARTS)}
            for at, given in permutations(range(len(PARTS)), 2):
                totals = np.bincount(papers, self.times[:, at] * (self.times[:, given] > 0))[papers]
                is_defined = (times[:, given] > 0) & (sizes[:, at] > 0)
                shares = np.where(is_defined, times[:, at] / np.maximum(totals, 1), np.nan)
                found[f"logShare.{PARTS[at]}|{PARTS[given]}"] = np.log10(shares)
        return found


def frequency_families(words: Words, with_neighbours: bool) -> list[Family]:
    counts = Counts.of(words)
    return [*_statistics(words, counts), *([_neighbours(words, counts)] if with_neighbours else [])]


def _statistics(words: Words, counts: Counts) -> Iterator[Family]:
    """A feature for each step that a statistic reaches, on the token and on one to each side."""
    # Abstracts cannot teach what it means to be absent from the abstract, and snippets would teach "no name".
    times = counts.times.copy()
    times[:, ABSTRACT] = times[:, ABSTRACT].clip(min=1)
    is_structured = counts.structure.has_full_text[counts.papers]
    columns = {name: np.where(is_structured, column, np.nan) for name, column in counts.statistics(times).items()}
    steps = {name: _COUNT_STEPS if name.startswith("times") else _LOG_STEPS for name in columns}
    levels = {name: np.searchsorted(steps[name], np.nan_to_num(columns[name], nan=-9), "right") for name in columns}
    # Thousands of words reach the same steps, and share a row.
    profiles = CodeIndex(reduce(followed_by, (level.astype(np.uint64) for level in levels.values())))
    templates = []
    for name, level in levels.items():
        reached, rows = runs(np.zeros(len(profiles), np.int64), level[profiles.firsts])
        values = Values.of([f"{step:g}" for step in steps[name]]).at(reached)
        templates.append(Template(f"inPaper.{name}.atLeast", values, rows, _STATISTIC_STRENGTH))
    for offset in (-1, 0, 1):
        rows = np.where(words.at(offset) == len(words) - 1, len(profiles), np.roll(profiles.ids[counts.rows], -offset))
        named = [template._replace(name=f"{position(offset)}.{template.name}") for template in templates]
        yield Family(named, rows.astype(np.int32), len(profiles) + 1)


def _neighbours(words: Words, counts: Counts) -> Family:
    """How often each word stands beside this one anywhere in the paper, as roots of shares."""
    totals = counts.times.sum(axis=1)
    repeated = np.flatnonzero(words.tokens_like(r"^\w") & (totals > 1)[counts.rows])
    rows, lower, templates = counts.rows[repeated], Values.of(words.lower), []
    for offset in (-2, -1, 1, 2):
        values = lower.at(words.at(offset)[repeated])
        pairs = CodeIndex(followed_by(values.codes, rows.astype(np.uint64)))
        # Their squares sum to one, so a word of a bare abstract weighs as much as one of a long paper.
        strengths = _NEIGHBOUR_STRENGTH * np.sqrt(np.bincount(pairs.ids) / totals[rows[pairs.firsts]])
        name = f"Paper.{position(offset)}.lowerCase.isWord"
        templates.append(Template(name, values.at(pairs.firsts), rows[pairs.firsts], strengths))
    return Family(templates, counts.rows, len(totals))
