"""Threads that stay up between the many short steps of training."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


class Team(Protocol):
    def __call__(self, work: Callable[[Any], Result], parts: Sequence[Any], /) -> list[Result]:
        """`work` on each part, with the results in the parts' order."""


@contextmanager
def team_of(threads: int) -> Iterator[Team]:
    # BLAS' own threads would make sums depend on how many there are.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:

        def together(work: Callable[[Any], Result], parts: Sequence[Any]) -> list[Result]:
            results: dict[int, Result] = {}
            waiting = iter(range(len(parts)))

            def take() -> None:
                for place in waiting:
                    results[place] = work(parts[place])

            others = [pool.submit(take) for _ in range(min(threads, len(parts)) - 1)]
            take()
            for other in others:
                other.result()
            return [results[place] for place in range(len(parts))]

        yield together


def even_parts(costs_so_far: NDArray[np.integer], cost: int) -> list[slice]:
    """Runs of rows of about this cost. They depend on the data alone, so any team gets the same sums."""
    cuts = np.searchsorted(costs_so_far, np.arange(0, costs_so_far[-1], cost))
    return [slice(*ends) for ends in pairwise(np.unique([0, *cuts, len(costs_so_far) - 1]).tolist())]
