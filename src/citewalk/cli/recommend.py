"""The `recommend` and `train` commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import note, printable
from citewalk.cli.options import Before, Db, Format, Output, Threads, opened, weighted
from citewalk.errors import abridged

_NAMED_IN_A_NOTE = 5


def recommend(
    author: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AUTHOR]...", help="Several make one joint query. NAME=2 gives a weight."),
    ] = None,
    authors: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="A query for each author in this list or table.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="A query for each author in the graph.")] = False,
    gene: Annotated[list[str] | None, typer.Option("--gene", metavar="GENE", help="Add a gene to the query.")] = None,
    paper: Annotated[list[str] | None, typer.Option(metavar="PMID", help="Add a paper to the query.")] = None,
    text: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="Add the genes that this draft names.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: learned, or full with a walk's options. A wrong name lists all."),
    ] = None,
    top: Annotated[int, typer.Option(help="How many genes for each query.")] = 20,
    before: Before = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Give each gene's paths and the parts of its score.")
    ] = False,
    term: Annotated[
        list[str] | None, typer.Option("--term", "--go", metavar="GO_TERM", help="Only genes under this GO term.")
    ] = None,
    candidates: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="Only the genes in this list or table.")
    ] = None,
    max_papers: Annotated[int | None, typer.Option(metavar="N", help="Only genes with N papers or fewer.")] = None,
    newcomer: Annotated[
        bool, typer.Option("--newcomer", help="For someone with no papers. AUTHOR, if given, is the lab they join.")
    ] = False,
    include_known: Annotated[
        bool,
        typer.Option("--include-known", help="Keep the query's genes and those its authors wrote about."),
    ] = False,
    include_retracted: Annotated[
        bool, typer.Option("--include-retracted", help="Count retracted papers like any other.")
    ] = False,
    describe: Annotated[
        bool,
        typer.Option("--describe", help="Add genes' descriptions, which a table of one query always has."),
    ] = False,
    restart: Annotated[float, typer.Option(help="The chance of going back to the query at each step.")] = 0.5,
    steps: Annotated[int | None, typer.Option(help="Stop after this many steps, not at convergence.")] = None,
    tolerance: Annotated[float, typer.Option(help="The largest error of any score.")] = 1e-6,
    weight: Annotated[
        list[str] | None, typer.Option(metavar="EDGE=W", help="Weigh an edge type, as in cites=2.")
    ] = None,
    half_life: Annotated[
        float | None, typer.Option(metavar="YEARS", help="Halve an edge's weight for each such span of age.")
    ] = None,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Rank the genes that an author is likely to write about next."""
    if sum([bool(author), authors is not None, everyone]) > 1:
        raise citewalk.OptionError("give authors by name, or --authors FILE, or --all, but only one of these")
    is_batch = everyone or authors is not None
    settings: dict[str, Any] = {
        "genes": weighted(gene),
        "papers": weighted(paper),
        "model": model,
        "top": top,
        "before": before,
        "include_known": include_known,
        "include_retracted": include_retracted,
        "newcomer": newcomer,
        "explain": explain,
        "walk": citewalk.WalkOptions(restart, steps, tolerance, weighted(weight), half_life),
    }
    with opened(db) as graph:
        if text:
            named = graph.draft_genes(citewalk.read_documents([text]), before=before)
            note(f"genes of {text} in the query: {', '.join(named) or 'none'}")
            settings["genes"] = named | settings["genes"]
        screened = graph.read_genes(candidates) if candidates else None
        settings["only"] = citewalk.GeneFilter(term or (), screened, max_papers)
        if is_batch:
            names = graph.read_authors(authors) if authors else None
            result = graph.recommend_each(names, threads=threads, **settings)
        else:
            result = graph.recommend(weighted(author), **settings)
    for failure in result.failures:
        note(f"skipped: {failure.error}")
    if not result.answered:
        raise citewalk.UnknownNameError("no author to recommend for was found; check the list, --db and --before")
    _write(result, form, describe, is_batch)
    if empty := result.without_genes:
        remedy = "another --model" if settings["only"] == citewalk.GeneFilter() else "wider filters"
        note(f"no new gene has a score for {abridged(empty, _NAMED_IN_A_NOTE)}; try --include-known or {remedy}")
    if result.failures:
        note(f"answered {result.answered:,} of {result.answered + len(result.failures):,} authors")


def _write(result: "citewalk.Recommendations", form: Format, describe: bool, is_batch: bool) -> None:
    from citewalk.cli.reasons import write_recommendations

    hidden = [] if describe else ["description"]
    if form is Format.TABLE and not is_batch and len(result):
        # The same in every row, so they stand once, and leave room for the descriptions.
        print(f"Genes for {printable(next(iter(result)).matched)}")
        hidden = ["query", "matched"]
    write_recommendations((frame.drop(hidden) for frame in result.frames()), form)


def train(
    model: Annotated[str, typer.Option(metavar="NAME", help="learned, rp3beta, ease or pra.")] = "learned",
    before: Before = None,
    threads: Threads = None,
    db: Db = None,
) -> None:
    """Train a model on the graph's complete years. `recommend` does so by itself when it has to."""
    with opened(db) as graph:
        trained = graph.train(model, before=before, threads=threads)
    settings = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in trained.settings.items())
    print(printable(f"Trained {trained.name} on the years up to {trained.through} ({settings}): {trained.path}"))
