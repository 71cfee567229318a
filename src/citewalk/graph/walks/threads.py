"""Blocks of numerical work shared among threads."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from citewalk.errors import OptionError
from citewalk.progress import Progress, no_progress

if TYPE_CHECKING:
    from citewalk.graph.walks.ranking import Keys, Wanted

Result = TypeVar("Result")

_MOST_BY_DEFAULT = 8  # each has its own copy of the results


@dataclass(frozen=True)
class Workers:
    threads: int | None = None
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        if self.threads is not None and not 1 <= self.threads <= 256:
            raise OptionError(f"threads is {self.threads}; give 1 to 256")

    @property
    def count(self) -> int:
        return self.threads or min(_cores(), _MOST_BY_DEFAULT)

    def share(self, work: Callable[[Iterator[int]], Result], blocks: range, stage: str = "Ranking") -> list[Result]:
        """Call `work` once in each thread, on iterators that together give every block once."""
        if len(blocks) <= 1:
            return [work(iter(blocks))]
        waiting: SimpleQueue[int] = SimpleQueue()
        for block in blocks:
            waiting.put(block)

        def take() -> Iterator[int]:
            try:
                while True:
                    yield waiting.get_nowait()
            except Empty:
                return

        from threadpoolctl import threadpool_limits

        # glibc keeps freed memory up to twice the largest block that it has seen freed. Without this one, each
        # block of queries would hand its arrays back to the system, and fault them in again: a quarter of the time.
        np.empty(31 * 2**20, np.uint8)
        count = min(self.count, len(blocks))
        # BLAS would start threads of its own inside each of ours.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(count) as pool:
            futures = [pool.submit(work, take()) for _ in range(count)]
            try:
                while wait(futures, timeout=0.2).not_done:
                    self.progress(stage, 1 - waiting.qsize() / len(blocks))
            finally:
                list(take())  # after an interrupt, leave the threads nothing more to do
            return [future.result() for future in futures]

    def in_order(self, jobs: Iterator[Callable[[], Result]]) -> Iterator[Result]:
        """The results of an endless stream of jobs, of which only a few are taken ahead."""
        firsts = list(islice(jobs, 2 if self.count > 1 else 0))
        if len(firsts) < 2:
            yield from (job() for job in chain(firsts, jobs))
            return
        running: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(self.count) as pool:
            for job in chain(firsts, jobs):
                running.append(pool.submit(job))
                if len(running) > self.count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def in_blocks(self, rank: Callable[[slice], "Keys"], wanted: "Wanted", size: int) -> "Keys":
        """Rank `size` queries at a time."""
        best = np.empty((len(wanted), wanted.top), np.int64)

        def work(firsts: Iterator[int]) -> None:
            for first in firsts:
                best[first : first + size] = rank(slice(first, first + size))

        self.share(work, range(0, len(best), size))
        return best


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
