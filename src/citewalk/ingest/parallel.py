"""Files of literature on every core. This process reads too, so the others' start costs it nothing."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path

from citewalk.errors import CitewalkError, InputFileError
from citewalk.ingest.reader import Report, format_of, read_file
from citewalk.ingest.reading import Gathering, Reading
from citewalk.ingest.records import Selection
from citewalk.ingest.sources import File

JOB_BYTES = 32 << 20  # of XML, which takes about as long to read as a process takes to start
_USUAL_COMPRESSION = 6
_MOST_PROCESSES = 8
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_Job = list[tuple[File, Report]]
_Fault = tuple[Path, int | None, str]


def read_all(files: Sequence[tuple[File, Report]], selection: Selection) -> list[Reading]:
    """The same readings in the same order, however many cores there are. The files must lie on disk."""
    jobs = _jobs(files)
    work = sorted(map(_job_bytes, jobs))
    helpers = min(len(jobs), _cores(), 1 + sum(work[:-1]) // JOB_BYTES) - 1 if len(jobs) > 1 else 0
    if not helpers:
        return [_read(job, selection) for job in jobs]
    try:
        with _executor(helpers) as executor:
            return _Team(executor, helpers, jobs, selection).readings()
    except BrokenExecutor:
        raise CitewalkError("a process that read files was stopped; free some memory, or load fewer at once") from None


def _jobs(files: Sequence[tuple[File, Report]]) -> list[_Job]:
    jobs: list[_Job] = []
    room = 0
    for entry in files:
        if (size := _job_bytes([entry])) > room:
            jobs.append([])
            room = JOB_BYTES
        jobs[-1].append(entry)
        room -= size
    return jobs


def _job_bytes(job: _Job) -> int:
    return sum(file.size * (_USUAL_COMPRESSION if file.path.suffix == ".gz" else 1) for file, _ in job)


def _read(job: _Job, selection: Selection) -> Reading:
    gathering = Gathering(selection)
    for file, report in job:
        read_file(file, format_of, gathering, report)
    return gathering.flushed()


def _read_elsewhere(files: list[File], selection: Selection) -> Reading | _Fault:
    try:
        return _read([(file, lambda _: None) for file in files], selection)
    except InputFileError as error:  # which pickle cannot rebuild
        return error.path, error.line, error.cause


class _Team:
    """Whoever is free takes the largest job left. The helpers are tended between this process' own records."""

    def __init__(self, executor: Executor, helpers: int, jobs: list[_Job], selection: Selection) -> None:
        self._executor, self._helpers, self._jobs, self._selection = executor, helpers, jobs, selection
        self._left = deque(sorted(range(len(jobs)), key=lambda number: -_job_bytes(jobs[number])))
        self._running: dict[int, Future[Reading | _Fault]] = {}
        self._done: dict[int, Reading] = {}

    def readings(self) -> list[Reading]:
        while self._left:
            number = self._left.popleft()
            job: _Job = [(file, partial(self._tend, report)) for file, report in self._jobs[number]]
            self._done[number] = _read(job, self._selection)
        for number in list(self._running):
            self._collect(number)
        return [self._done[number] for number in sorted(self._done)]

    def _tend(self, report: Report, share: float) -> None:
        report(share)
        for number in [number for number, future in self._running.items() if future.done()]:
            self._collect(number)
        while self._left and len(self._running) < self._helpers:
            number = self._left.popleft()
            files = [file for file, _ in self._jobs[number]]
            with _ctrl_c_held():
                self._running[number] = self._executor.submit(_read_elsewhere, files, self._selection)

    def _collect(self, number: int) -> None:
        result = self._running.pop(number).result()
        if not isinstance(result, Reading):
            raise InputFileError(*result)
        self._done[number] = result
        for _, report in self._jobs[number]:
            report(1.0)


def _cores() -> int:
    """Within the CPU affinity and a container's quota."""
    from joblib import cpu_count

    # Another pool's worker may not have processes of its own.
    return 1 if multiprocessing.current_process().daemon else min(int(cpu_count()), _MOST_PROCESSES)


@contextmanager
def _executor(workers: int) -> Iterator[Executor]:
    # Unlike the standard library's pool, loky's works in notebooks and in scripts without a `__main__` guard.
    from joblib.externals.loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(workers, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        yield executor
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Processes started meanwhile never see it, so they print no traceback. This one stops them."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # loky would start it later, and that lifts the hold
    held = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


def _follow(parent: int) -> None:
    """Leave when the parent does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # where a launcher may stand between the two
        threading.Thread(target=watch, daemon=True).start()
