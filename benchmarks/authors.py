"""Hide the ORCIDs of real papers, resolve their authors, score against the ORCIDs, and print docs/authors.md's tables.

The halves follow from a hash of the surname. The rules were tuned on the development half alone.
"""

import argparse
import hashlib
import random
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import polars as pl

from benchmarks.timing import header, row
from citewalk.errors import InputFileError
from citewalk.graph.authors import resolve_authors
from citewalk.graph.folding import fold_column
from citewalk.graph.identity.evidence import with_orcid
from citewalk.graph.papers import Papers, current_papers
from citewalk.ingest.files import read_files
from citewalk.ingest.records import Byline, Correction, Deletion, Paper
from citewalk.ingest.tables import to_table

NO_CORRECTIONS = to_table(Correction, [], "")
HALVES = ("development", "test")


def read_papers(paths: list[Path]) -> Papers:
    """Files that are no literature, or are refused, are passed over."""
    records, deletions = [to_table(Paper, [], "")], [to_table(Deletion, [], "")]
    for file in (file for path in paths for file in (sorted(path.rglob("*.*")) if path.is_dir() else [path])):
        try:
            batches = read_files([file]).batches
        except InputFileError:
            continue
        records += batches["papers"]
        deletions += batches["deletions"]
    return current_papers(pl.concat(records), pl.concat(deletions))


def as_papers(table: pl.DataFrame) -> Papers:
    return Papers(table, table.select(alias="id", node="id"), table["id"].clear())


def labelled(papers: Papers) -> pl.DataFrame:
    """Each authorship whose ORCID no coauthor has too, with its half and each method's author."""
    hidden = pl.col("authors").list.eval(pl.element().struct.with_fields(orcid=pl.lit(None, pl.String)))
    blind = resolve_authors(as_papers(papers.table.with_columns(hidden)), NO_CORRECTIONS)[1]
    rows = with_orcid(resolve_authors(papers, NO_CORRECTIONS)[1].with_columns(blind=blind["src"]))
    print(f"{len(papers.table):,} papers, {len(blind):,} authorships, {len(rows):,} with an ORCID,", end=" ")
    print(f"{(~rows['is_trusted']).sum():,} of them shared with a coauthor and left out")
    halves = [HALVES[hashlib.sha256(name.encode()).digest()[0] % 2] for name in fold_column(rows["last_name"])]
    forename = fold_column(rows["forenames"]).str.extract(r"^(\S+)").fill_null("")
    return rows.with_columns(half=pl.Series(halves), with_forename=pl.col("key") + forename).filter("is_trusted")


def pairs(rows: pl.DataFrame, *columns: str) -> int:
    sizes = rows.group_by(columns).len()["len"].cast(pl.Int64)
    return int((sizes * (sizes - 1) // 2).sum())


def scores(rows: pl.DataFrame, author: str) -> Iterator[str]:
    """Pairwise, then B-cubed: precision, recall and F1, in percent."""
    right, both = pairs(rows, author, "orcid"), pl.len().over(author, "orcid")
    pairwise = right / pairs(rows, author), right / pairs(rows, "orcid")
    cubed = rows.select(p=(both / pl.len().over(author)).mean(), r=(both / pl.len().over("orcid")).mean()).row(0)
    for precision, recall in (pairwise, cubed):
        yield from (
            f"{100 * value:.1f}" for value in (precision, recall, 2 * precision * recall / (precision + recall))
        )


def accuracy(papers: Papers, halves: list[str]) -> None:
    everything = labelled(papers)
    for half in halves:
        rows = everything.filter(half=half)
        print(
            f"\n{half}: {len(rows):,} authorships, {rows['orcid'].n_unique():,} ORCIDs, {pairs(rows, 'orcid'):,} pairs"
        )
        header("Method", "Pairs: precision", "recall", "F1", "B-cubed: precision", "recall", "F1")
        row("Last name and initials", *scores(rows, "holder"))
        row("Those and the first forename", *scores(rows, "with_forename"))
        row("citewalk", *scores(rows, "blind"))


def generated(seed: int = 6) -> Papers:
    """600,000 authorships of 30 years, with 20,000 by some `Wang Y` and ten bylines of 3,000."""
    rng = random.Random(seed)
    words = ["".join(parts).title() for parts in product(*[["ba", "ke", "lin", "mo", "ru", "sta", "ti", "von"]] * 5)]
    forenames = rng.sample(words, 2_000)

    def member(place: str, last_name: str, forename: str) -> Byline:
        orcid = f"0000-0000-{rng.randrange(10**4):04}-{rng.randrange(10**4):04}" if rng.random() < 0.3 else None
        return Byline(last_name, forename[0], None, forename, orcid, [place], False)

    labs = []
    for _ in range(10_000):
        place = "Department of {}, {} University, {}".format(*rng.sample(words, 3))
        people = [member(place, rng.choice(words), rng.choice(forenames)) for _ in range(9)]
        labs.append([member(place, "Wang", rng.choice(["Yan", "Yong", "Yi", "Ying", "Y"])), *people])
    bylines = [rng.sample([lab[1] for lab in labs[:4_000]], 3_000) for _ in range(10)]
    for number in range(95_000):
        wang, *people = rng.choice(labs)
        bylines.append([wang, *rng.sample(people, 5)] if number < 20_000 else rng.sample(people, 6))
    columns = {"id": [f"PMID:{pmid}" for pmid in range(len(bylines))], "pmid": range(len(bylines))}
    authors = to_table(Byline, [author for byline in bylines for author in byline], "").drop("source")
    papers = pl.Series([pmid for pmid, byline in enumerate(bylines) for _ in byline])
    lists = authors.group_by(papers, maintain_order=True).agg(authors=pl.struct(pl.all()))["authors"]
    return as_papers(pl.DataFrame({**columns, "year": [rng.randrange(1995, 2025) for _ in bylines], "authors": lists}))


def speed(cases: dict[str, Papers]) -> None:
    header("Papers", "Authorships", "Authors", "CPU seconds")
    for name, papers in cases.items():
        start = time.process_time()
        authors, wrote, _ = resolve_authors(papers, NO_CORRECTIONS)
        row(name, f"{len(wrote):,}", f"{len(authors):,}", f"{time.process_time() - start:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="files and folders of papers with ORCIDs")
    parser.add_argument("--half", choices=HALVES, action="append", help="score this half")
    parser.add_argument("--yeast", type=Path, help="time the resolver, also on this network without evidence")
    arguments = parser.parse_args()
    papers = read_papers(arguments.paths)
    if arguments.yeast:
        yeast, recent = read_papers([arguments.yeast]), papers.table.filter(year=2021).sort("id").head(1_000)
        more = as_papers(pl.concat([yeast.table, recent]))
        speed({"Yeast": yeast, "Yeast and 1,000 of 2021": more, "The files": papers, "Generated": generated()})
    if arguments.half:
        accuracy(papers, arguments.half)


if __name__ == "__main__":
    main()
