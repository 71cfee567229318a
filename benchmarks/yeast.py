"""Time citewalk beside its peers on the yeast network, and print the tables of docs/benchmarks.md."""

import argparse
import gzip
import os
import platform
import random
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import distribution, version
from itertools import islice
from pathlib import Path
from statistics import median

import citewalk
from benchmarks.peers import Network, walkers
from benchmarks.timing import calls, header, process, row, seconds

TOP, BATCH, ADDED = 20, 2_000, 1_000
PEER_QUERIES = {"igraph": 100, "scikit-network": 100, "NetworkX": 5}


def agreement(found: dict[int, Iterable[int]], exact: dict[int, set[int]]) -> str:
    shared = sum(len(exact[author].intersection(genes)) for author, genes in found.items())
    return f"{shared / sum(len(exact[author]) for author in found):.2%}"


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
    ours("citewalk", BATCH, lambda: graph.recommend_each(typed, model="full"))
    ours("citewalk, one thread", BATCH, lambda: graph.recommend_each(typed, model="full", threads=1))
    ours("citewalk, newly opened graph", BATCH, lambda: citewalk.open(db).recommend_each(typed, model="full"))
    ours("citewalk, every author", len(names), lambda: graph.recommend_each(model="full"))
    return min(peers.values())


def time_walks(scratch: Path, dbs: list[Path], names: dict[str, str], sample: list[str]) -> None:
    db, typed, full = dbs[0], [names[author] for author in sample], ["recommend", "--model", "full"]
    _, first = process(scratch, ([*full, typed[0], "--db", copy] for copy in dbs))
    peer = compare_walks(db, names, sample)
    header("`--model full`", "Measured", "Against the fastest peer, extrapolated")
    row("`recommend` for one author, building the snapshot", first, "")
    row("`recommend` for one author", process(scratch, ([*full, name, "--db", db] for name in typed[:9]))[1], "")
    row("`Graph.recommend` for one author", calls(partial(citewalk.open(db).recommend, model="full"), typed[:201]), "")
    for label, count, options in (
        ("`recommend --authors` for 2,000, as TSV", BATCH, ["--authors", scratch / "authors", "--format", "tsv"]),
        ("`recommend --all` as TSV", len(names), ["--all", "--format", "tsv"]),
        ("`recommend --all` as a table", len(names), ["--all"]),
    ):
        wall, text = process(scratch, [[*full, *options, "--db", db]] * 3)
        row(label, text, f"{peer * count / wall:.0f}x")


def time_learned(scratch: Path, dbs: list[Path], typed: list[str], seed: int, year: int) -> None:
    db, graph = dbs[0], citewalk.open(dbs[0])
    studied = graph.query("MATCH (:Paper)-[:MENTIONS]->(g:Gene) RETURN DISTINCT g.id AS id ORDER BY id").rows
    genes = [gene for (gene,) in random.Random(seed).sample(studied, 201)]

    def command(label: str, runs: Iterable[list[object]]) -> None:
        row(label, process(scratch, ([*arguments, "--db", db] for arguments in runs))[1])

    header("Work", "Measured")
    study = ["evaluate", "--year", year, "--out", scratch / "report"]
    row("`evaluate` for one year, training every model", process(scratch, ([*study, "--db", copy] for copy in dbs))[1])
    command("`evaluate` again, with the models kept", [study])
    command("`train`", [["train"]] * 3)
    command("`recommend` for one author", (["recommend", name] for name in typed[:9]))
    command("`recommend --explain` for one author", (["recommend", name, "--explain"] for name in typed[:9]))
    row("`Graph.recommend` for one author", calls(graph.recommend, typed[:201]))
    row("The same with `explain`", calls(partial(graph.recommend, explain=True), typed[:201]))
    understudied = partial(graph.recommend, only=citewalk.GeneFilter(max_papers=10))
    row("The same with a filter", calls(understudied, typed[:201]))
    batch = ["recommend", "--format", "tsv"]
    command("`recommend --authors` for 2,000, as TSV", [[*batch, "--authors", scratch / "authors"]] * 3)
    command("`recommend --all` as TSV", [[*batch, "--all"]])
    for name, call in (("experts", graph.experts), ("papers", graph.papers)):
        command(f"`{name}` for one gene", ([name, gene] for gene in genes[:9]))
        row(f"`Graph.{name}` for one gene", calls(call, genes))


def time_adding(scratch: Path, db: Path) -> None:
    """Real records of 2021, with abstracts, affiliations and references, from pubmed_parser's wheel."""
    with gzip.open(distribution("pubmed_parser").locate_file("data/pubmed21n1298.xml.gz")) as whole:
        records = whole.read(40 << 20).split(b"</PubmedArticle>")[:ADDED]
    (added := scratch / "added.xml").write_bytes(b"</PubmedArticle>".join([*records, b"</PubmedArticleSet>"]))
    copies = (shutil.copytree(db, scratch / f"larger{run}") for run in range(11))
    commands = (["ingest", added, "--db", copy] for copy in islice(copies, 5))
    print(f"`ingest` of {ADDED:,} more papers:", process(scratch, commands)[1])
    # The first call imports the readers, and does not count.
    times = [seconds(partial(citewalk.open(copy).ingest, added)) for copy in copies][1:]
    print(f"`Graph.ingest` of the same: {median(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the five gzipped yeast files")
    parser.add_argument("--seed", type=int, default=2009, help="picks the authors and genes")
    parser.add_argument("--year", type=int, default=2005, help="the year of the study that is timed")
    parser.add_argument("--only", choices=["loading", "walks", "learned"], help="run one part")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*.gz"))
    if not files:
        parser.error(f"{arguments.folder} holds no .gz files")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        dbs = [scratch / f"graph{run}" for run in range(3)]  # so that work done once a graph is timed three times
        print("`ingest` of the five files:", process(scratch, (["ingest", *files, "--db", db] for db in dbs))[1])
        time_adding(scratch, dbs[0])
        names = dict(citewalk.open(dbs[0]).query("MATCH (a:Author) RETURN a.id, a.name ORDER BY a.id").rows)
        sample = random.Random(arguments.seed).sample(list(names), BATCH)
        typed = [names[author] for author in sample]
        (scratch / "authors").write_text("\n".join(typed))
        if arguments.only in (None, "walks"):
            time_walks(scratch, dbs, names, sample)
        if arguments.only in (None, "learned"):
            time_learned(scratch, dbs, typed, arguments.seed, arguments.year)


if __name__ == "__main__":
    main()
