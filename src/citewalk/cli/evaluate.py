"""The `evaluate` command."""

import re
from typing import Annotated

import typer

import citewalk
from citewalk.cli.options import Db, Format, Output, Threads, named_files, opened
from citewalk.cli.study import Out, show


def evaluate(
    year: Annotated[
        list[str], typer.Option("--year", metavar="YEAR", help="The year to predict. Repeat it, or give 2003-2006.")
    ],
    out: Out,
    top: Annotated[int, typer.Option("--top", "-k", help="How many genes of each ranking count.")] = 20,
    model: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only these models. Default: all.")] = None,
    run: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]FILE", help="Add your own ranker, as a TREC run.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the bootstrap and the uniform baseline.")] = 2009,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Measure how well each model predicts a year from the earlier ones, and write a report."""
    years, runs = _years(year), named_files(run)
    with opened(db) as graph:
        evaluation = graph.evaluate(
            years, out=out, top=top, models=model or citewalk.MODELS, rankers=runs, seed=seed, threads=threads
        )
    show(evaluation, f"Means at {top}, in percent", out, form)


def _years(entries: list[str]) -> list[int]:
    years: list[int] = []
    for entry in ",".join(entries).split(","):
        found = re.fullmatch(r"\s*(\d{4})\s*(?:(?:-|\u2013|:|\.\.)\s*(\d{4})\s*)?", entry)
        if not found or (found[2] or found[1]) < found[1]:
            raise citewalk.OptionError(f"{entry!r} is no year or span of years; write 2006 or 2003-2006")
        years += range(int(found[1]), int(found[2] or found[1]) + 1)
    return years
