"""Reading whole PubMed files, against pubmed_parser.

    python -m benchmarks.parsing [FOLDER] [--repeats 3]

Without a folder it takes the two files that ship in pubmed_parser's wheel. Each run is a new process, pinned to its
cores (which needs Linux), and the two programs take turns. The clock runs from the paths to the last record, or to
citewalk's finished tables, and includes the start of citewalk's other processes.
"""

import argparse
import importlib.metadata
import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.timing import header, row, seconds

SELECTED = frozenset(range(0, 40_000_000, 300))  # about as many PMIDs as are linked to yeast genes


class Run(NamedTuple):
    seconds: float
    papers: int
    megabytes: float
    """The peak of the largest process."""


def run_here(program: str, paths: list[Path]) -> Run:
    counts = []
    if program == "peer":
        from pubmed_parser import parse_medline_xml

        def work() -> None:
            for path in paths:
                counts.append(sum(1 for _ in parse_medline_xml(str(path), author_list=True, reference_list=True)))
    else:
        from citewalk.ingest.files import read_files

        def work() -> None:
            reading = read_files(paths, wanted_papers=(lambda _: SELECTED) if program == "selection" else None)
            counts.extend(map(len, reading.batches["papers"]))

    taken = seconds(work)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return Run(taken, sum(counts), peak / 2**10)


def run(program: str, paths: list[Path], cores: int) -> Run:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = [sys.executable, "-m", "benchmarks.parsing", "--run", program, *paths]
    return Run(*json.loads(subprocess.check_output(command, preexec_fn=lambda: os.sched_setaffinity(0, allowed))))


def compare(name: str, paths: list[Path], core_counts: list[int], repeats: int) -> None:
    programs = [("peer", 1), *(("citewalk", cores) for cores in core_counts)]
    turns = [[run(program, paths, cores) for program, cores in programs] for _ in range(repeats)]
    peer, *ours = (Run(*map(median, zip(*runs, strict=True))) for runs in zip(*turns, strict=True))
    for cores, own in zip(core_counts, ours, strict=True):
        times = f"{peer.seconds:.2f} s", f"{own.seconds:.2f} s", f"{peer.seconds / own.seconds:.1f}x"
        row(name, f"{own.papers:,.0f}", cores, *times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--run", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        print(json.dumps(run_here(options.run[0], list(map(Path, options.run[1:])))))
        return
    try:
        peer = importlib.metadata.distribution("pubmed_parser")
    except importlib.metadata.PackageNotFoundError:
        parser.error("pubmed_parser is not installed; install citewalk's `benchmark` extra")
    folder = options.folder or Path(peer.locate_file("data"))
    if not (paths := sorted(folder.glob("*.xml.gz"))):
        parser.error(f"{folder} holds no .xml.gz file")
    core_counts = [1, 2][: len(os.sched_getaffinity(0))]

    header("Files", "Papers", "Cores", f"pubmed_parser {peer.version}, one core", "citewalk", "Speed-up")
    for path in paths:
        compare(path.name, [path], [1], options.repeats)
    compare(f"all {len(paths)}", paths, core_counts, options.repeats)
    compare(f"all {len(paths)}, twice", paths * 2, core_counts[-1:], options.repeats)

    header("Files", "Kept", "Papers", "Cores", "Time", "Peak memory of a process")
    largest = max(paths, key=lambda path: path.stat().st_size)
    for program, copies in (("citewalk", 1), ("selection", 1), ("selection", 4), ("selection", 16)):
        own = run(program, [largest] * copies, core_counts[-1])
        kept = f"{len(SELECTED):,} PMIDs" if program == "selection" else "all"
        measures = f"{own.seconds:.2f} s", f"{own.megabytes:,.0f} MB"
        row(f"{copies} x {largest.name}", kept, f"{own.papers:,}", core_counts[-1], *measures)


if __name__ == "__main__":
    main()
