"""Time citewalk beside its peers on the yeast network, and print the tables of docs/benchmarks.md."""

import argparse
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from statistics import median

import citewalk
from benchmarks.accuracy import TOP, accuracy_at_20, new_genes
from benchmarks.peers import Network, walkers

BATCH = 2_000
PEER_QUERIES = {"igraph": 100, "scikit-network": 100, "NetworkX": 5}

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
    return wall, f"{wall:.2f} s, {megabytes:.0f} MB"


def agreement(found: dict[int, Iterable[int]], exact: dict[int, set[int]]) -> str:
    shared = sum(len(exact[author].intersection(genes)) for author, genes in found.items())
    return f"{shared / sum(len(exact[author]) for author in found):.2%}"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def compare_walks(db: Path, names: dict[str, str], sample: list[str]) -> float:
    """Returns the fastest peer's seconds a query."""
    graph = citewalk.open(db)
    network = Network.of(graph)
    nodes = [network.number[author] for author in sample]
    exact = {
        node: set(network.top_genes(node, scores, TOP))
        for first in range(0, len(nodes), 50)
        for node, scores in zip(nodes[first : first + 50], network.exact(nodes[first : first + 50]), strict=True)
    }
    header(
        "`full` walks", "Queries timed", "ms a query", "Top 20 shared with the exact answer", "Against the fastest peer"
    )
    peers = {}
    for name, walk in walkers(network).items():
        walk(nodes[0])
        start = time.perf_counter()
        scores = {node: walk(node) for node in nodes[: PEER_QUERIES[name]]}
        peers[name] = (time.perf_counter() - start) / len(scores)
        found = {node: network.top_genes(node, scores[node], TOP) for node in scores}
        row(f"{name} {version(name)}", len(scores), f"{peers[name] * 1e3:,.1f}", agreement(found, exact), "")

    def ours(label: str, count: int, answer: Callable[[], citewalk.Recommendations]) -> None:
        found = defaultdict(list, {node: [] for node in nodes})
        node_of = {names[author]: node for author, node in zip(sample, nodes, strict=True)}
        for gene in answer():
            if gene.query in node_of:
                found[node_of[gene.query]].append(network.number[gene.gene_id])
        each = median(seconds(lambda: answer().to_frame()) for _ in range(5)) / count
        row(label, f"{count:,}", f"{each * 1e3:.3f}", agreement(found, exact), f"{min(peers.values()) / each:.0f}x")

    typed = [names[author] for author in sample]
    ours("citewalk", BATCH, lambda: graph.recommend_each(typed))
    ours("citewalk, one thread", BATCH, lambda: graph.recommend_each(typed, threads=1))
    ours("citewalk, newly opened graph", BATCH, lambda: citewalk.open(db).recommend_each(typed))
    ours("citewalk, every author", len(names), graph.recommend_each)
    return min(peers.values())


def time_commands(scratch: Path, files: list[Path], seed: int) -> Path:
    db = scratch / "graph0"
    _, load = process(scratch, (["ingest", *files, "--db", scratch / f"graph{run}"] for run in range(3)))
    graph = citewalk.open(db)
    names = dict(graph.query("MATCH (a:Author) RETURN a.id, a.name ORDER BY a.id").rows)
    sample = random.Random(seed).sample(list(names), BATCH)
    typed = [names[author] for author in sample]
    _, first = process(scratch, (["recommend", typed[0], "--db", scratch / f"graph{run}"] for run in range(3)))
    peer = compare_walks(db, names, sample)
    (scratch / "authors").write_text("\n".join(typed))

    header("Work", "Measured", "Against the fastest peer, extrapolated")
    row("`ingest` of the five files", load, "")
    row("`recommend` for one author, building the snapshot", first, "")
    row("`recommend` for one author", process(scratch, (["recommend", name, "--db", db] for name in typed[:9]))[1], "")
    times = [seconds(lambda name=name: list(graph.recommend(name))) for name in typed[:201]][1:]
    row(
        "`Graph.recommend` for one author",
        f"{median(times) * 1e3:.1f} ms, slowest of 200 {max(times) * 1e3:.1f} ms",
        "",
    )
    for label, count, options in (
        ("`recommend --authors` for 2,000, as TSV", BATCH, ["--authors", scratch / "authors", "--format", "tsv"]),
        ("`recommend --all` as TSV", len(names), ["--all", "--format", "tsv"]),
        ("`recommend --all` as a table", len(names), ["--all"]),
    ):
        wall, text = process(scratch, [["recommend", *options, "--db", db]] * 3)
        row(label, text, f"{peer * count / wall:.0f}x")
    return db


def report_accuracy(db: Path, year: int) -> None:
    graph = citewalk.open(db)
    answers = new_genes(graph, year)
    header(f"Model ({len(answers):,} authors in {year})", "P", "R", "F1", "MAP")
    for model in citewalk.MODELS:
        row(f"`{model}`", *(f"{value:.2f}" for value in accuracy_at_20(graph, model, year, answers).values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the five gzipped yeast files")
    parser.add_argument("--seed", type=int, default=2009, help="picks the authors")
    parser.add_argument("--year", type=int, help="also report every model's accuracy on this year")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*.gz"))
    if not files:
        parser.error(f"{arguments.folder} holds no .gz files")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        db = time_commands(Path(scratch), files, arguments.seed)
        if arguments.year:
            report_accuracy(db, arguments.year)


if __name__ == "__main__":
    main()
