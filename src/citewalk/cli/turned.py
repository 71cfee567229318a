"""The `experts` and `papers` commands."""

from enum import StrEnum
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import note, printable
from citewalk.cli.options import Before, Db, Format, Output, opened, weighted

_GENES_SHOWN = 4


class ListFormat(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"
    RIS = "ris"
    BIBTEX = "bibtex"


def experts(
    gene: Annotated[list[str], typer.Argument(metavar="GENE...", help="NAME=2 gives a weight.")],
    top: Annotated[int, typer.Option(help="How many authors.")] = 20,
    before: Before = None,
    without_coauthors_of: Annotated[
        list[str] | None, typer.Option(metavar="AUTHOR", help="Leave out this author and their recent coauthors.")
    ] = None,
    years: Annotated[int, typer.Option(help="How recent, counted back from that author's latest paper.")] = 5,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Rank the authors who know some genes best, such as for finding reviewers."""
    with opened(db) as graph:
        found = graph.experts(
            weighted(gene), top=top, before=before, without_coauthors_of=without_coauthors_of or (), years=years
        )
    _write([expert._asdict() for expert in found], citewalk.Expert._fields, "Experts on", form)


def papers(
    name: Annotated[
        list[str], typer.Argument(metavar="GENE_OR_AUTHOR...", help="PMIDs work too. NAME=2 gives a weight.")
    ],
    top: Annotated[int, typer.Option(help="How many papers.")] = 20,
    before: Before = None,
    db: Db = None,
    form: Annotated[
        ListFormat, typer.Option("--format", case_sensitive=False, help="How to write the result.")
    ] = ListFormat.TABLE,
) -> None:
    """Make a reading list for genes or authors."""
    with opened(db) as graph:
        found = graph.papers(weighted(name), top=top, before=before)
    if form in (ListFormat.RIS, ListFormat.BIBTEX):
        write = citewalk.to_ris if form is ListFormat.RIS else citewalk.to_bibtex
        print(write(found), end="", flush=True)
        if untitled := sum(not reading.reference.title for reading in found):
            note(f"{untitled:,} of these papers have no title in the graph; load their full PubMed records to add it")
        return
    rows = [
        reading._asdict() | reading.reference._asdict() | {"authors": [a.printed for a in reading.reference.authors]}
        for reading in found
    ]
    columns = ("query", "rank", "paper_id", "score", "year", "authors", "genes", "title")
    if form is ListFormat.TABLE:
        for row in rows:
            row["authors"] = " et al.".join([*row["authors"][:1], *[""] * (len(row["authors"]) > 1)])
            more = len(row["genes"]) - _GENES_SHOWN
            row["genes"] = " ".join(row["genes"][:_GENES_SHOWN]) + (f" +{more}" if more > 0 else "")
    more_columns = () if form is ListFormat.TABLE else ("journal", "pmid", "doi")
    _write(rows, (*columns, *more_columns), "Papers for", Format(form))


def _write(rows: list[dict[str, Any]], columns: tuple[str, ...], title: str, form: Format) -> None:
    import polars as pl

    from citewalk.cli.output import write_frames

    table = pl.DataFrame({name: [row[name] for row in rows] for name in columns}).cast({"score": pl.Float32})
    if not rows:
        note("nothing is linked to this query; try other names, or leave out less")
    elif form is Format.TABLE:
        print(f"{title} {printable(rows[0]['query'])}")
        table = table.drop("query")
    write_frames([table], form)
