"""citewalk's own trainer."""

from collections.abc import Callable

import numpy as np

from citewalk.ner.crf.objective import Likelihood, Problem, Vector
from citewalk.ner.crf.optimiser import Optimum, Prior, Stop, minimise
from citewalk.ner.crf.team import team_of


def solve(problem: Problem, prior: Prior, stop: Stop, threads: int, report: Callable[[float], None]) -> Optimum:
    """The same weights, bit for bit, for any number of threads."""
    with team_of(threads) as team:
        return minimise(Likelihood(problem, team), prior, curvature(problem.counts), team, stop, report)


def curvature(counts: Vector) -> Vector:
    # Most occurrences of a frequent feature are easy, and add little curvature. The root took the fewest steps.
    return (0.1 * np.sqrt(counts)).astype(np.float32)
