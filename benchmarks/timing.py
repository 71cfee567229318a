"""Clocks, and Markdown tables for their readings."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

# A child's peak memory starts from its parent's, so a small process does the starting and measuring.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
with open(sys.argv[1], "w") as output:
    subprocess.run(sys.argv[2:], stdout=output, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def process(scratch: Path, commands: Iterable[list[object]]) -> tuple[float, str]:
    """The median seconds of some whole `citewalk` processes, and that with their peak memory as text."""
    program = [sys.executable, "-c", MEASURE, scratch / "output", Path(sys.executable).with_name("citewalk")]
    runs = [subprocess.check_output(list(map(str, program + command))).split() for command in commands]
    wall = median(float(run[0]) for run in runs)
    megabytes = max(int(run[1]) for run in runs) / (2**20 if sys.platform == "darwin" else 2**10)
    return wall, f"{wall:.2f} s, {megabytes:,.0f} MB"


def calls(work: Callable[[str], Iterable[object]], names: list[str]) -> str:
    """The median and the slowest of a call for each name. The first fills the caches, and does not count."""
    times = [seconds(lambda name=name: list(work(name))) for name in names][1:]
    return f"{median(times) * 1e3:.1f} ms, slowest of {len(times)} {max(times) * 1e3:.1f} ms"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
