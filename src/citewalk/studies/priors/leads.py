"""One arm's lead over another, as a mean over whole learning curves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from citewalk.graph.walks.chain import Floats
from citewalk.studies import statistics
from citewalk.studies.priors.plan import Line

Pair = tuple[Line, Line]


class Lead(NamedTuple):
    difference: float
    low: float
    high: float
    sizes_won: int
    sizes: int
    """The points of the curves."""

    def __str__(self) -> str:
        return "{} ({} to {})".format(*map(statistics.points, self[:3]))


@dataclass(frozen=True, eq=False)
class Curves:
    f1: Mapping[Line, Mapping[int, Floats]]
    """By percent of the training papers: the F1, and then the F1 in each draw of the target's papers."""
    papers: Mapping[str, int]
    """By target: how many it has."""

    def lead(self, pairs: Iterable[Pair], least_percent: int = 0) -> Lead:
        """Each point counts alike. A target's curves share their draws, so the interval allows for their overlap."""
        gaps = np.stack(
            [
                statistics.gaps_between(scores, self.f1[other][percent])
                for line, other in pairs
                for percent, scores in self.f1[line].items()
                if percent >= least_percent
            ]
        )
        means = gaps.mean(axis=0)
        low, high = statistics.interval(means[np.newaxis, 1:])[:, 0].tolist()
        return Lead(float(means[0]), low, high, int(np.sum(gaps[:, 0] > 0)), len(gaps))
