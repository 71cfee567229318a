"""The `ner link` command."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay, note, printable
from citewalk.cli.options import Db, Format, Output

if TYPE_CHECKING:
    import polars as pl

_PAPERS_A_FRAME = 1_000
_IN_A_TABLE = ("status", "gene_id", "symbol", "confidence", "name", "notes", "evidence")


def link(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", readable=False, help="Text, JSON Lines, PubMed XML, JATS or a corpus."),
    ] = None,
    paper: Annotated[list[str] | None, typer.Option(metavar="PMID", help="Also link this paper of the graph.")] = None,
    model: Annotated[
        Path | None,
        typer.Option("--model", metavar="MODEL", readable=False, help="A tagger from `ner train`. None is needed."),
    ] = None,
    min_confidence: Annotated[float, typer.Option(help="Leave out the genes below this.")] = 0.25,
    suggestions: Annotated[int, typer.Option(help="How many genes to suggest that the text does not name.")] = 5,
    hide_later: Annotated[
        bool, typer.Option("--hide-later", help="Walk only the years before each paper, as for scoring.")
    ] = False,
    walks: Annotated[bool, typer.Option(help="Let the authors and the other genes weigh in.")] = True,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Give the genes of each paper, by id, with a confidence and the sentence that names them."""
    from citewalk.cli.output import write_frames

    if not inputs and not paper:
        raise citewalk.OptionError("there is nothing to link; give files, or papers of the graph with --paper")
    with closing(ProgressDisplay()) as progress, citewalk.open(db, progress=progress) as graph:
        tagger = citewalk.Tagger.load(model) if model else None
        documents = chain(graph.documents(paper) if paper else (), citewalk.read_documents(inputs or (), progress))
        papers = graph.link(
            documents,
            tagger,
            min_confidence=min_confidence,
            suggestions=suggestions,
            hide_later=hide_later,
            use_walks=walks,
        )
        first = next(papers, None)
        if sys.stdout.isatty():
            progress.mute()
        if first is None:
            note("the input holds no documents")
        papers = chain([first] if first else [], papers)
        if form is Format.TABLE:
            for one in papers:
                _write_table(one)
        else:
            write_frames(_frames(papers), form)


def _named(paper: "citewalk.LinkedPaper") -> list[tuple[str, "citewalk.LinkedGene"]]:
    lists = {"found": paper.genes, "doubtful": paper.doubtful, "other species": paper.other_species}
    return [(status, gene) for status, genes in lists.items() for gene in genes]


def _alternatives(gene: "citewalk.LinkedGene") -> list[str]:
    return [f"{other.symbol} ({other.gene_id}, {other.share:.2f})" for other in gene.alternatives]


def _rows(paper: "citewalk.LinkedPaper") -> Iterator[dict[str, Any]]:
    """Suggestions have a column of their own, so that `gene_id` holds only genes that the text names."""
    shared = {
        "document": paper.document,
        "suggested": [f"{gene.symbol} ({gene.gene_id})" for gene in paper.suggested],
        "unknown_names": paper.unknown_names,
    }
    for status, gene in _named(paper):
        shown = {"status": status, "confidence": round(gene.confidence, 3), "alternatives": _alternatives(gene)}
        yield gene._asdict() | shown | shared
    if not _named(paper):
        yield {"status": "no genes"} | shared


def _frames(papers: Iterable["citewalk.LinkedPaper"]) -> Iterator["pl.DataFrame"]:
    """At least one, for the header."""
    import polars as pl

    texts = pl.List(pl.String)
    columns = {
        **dict.fromkeys(("document", "status", "gene_id", "symbol"), pl.String()),
        "confidence": pl.Float64(),
        **dict.fromkeys(("name", "matched"), pl.String()),
        **dict.fromkeys(("mentions", "start", "end"), pl.Int64()),
        "evidence": pl.String(),
        **dict.fromkeys(("alternatives", "species", "suggested", "unknown_names"), texts),
    }
    while True:
        batch = list(islice(papers, _PAPERS_A_FRAME))
        yield pl.from_dicts([row for paper in batch for row in _rows(paper)], columns)
        if len(batch) < _PAPERS_A_FRAME:
            return


def _write_table(paper: "citewalk.LinkedPaper") -> None:
    import polars as pl

    from citewalk.cli.output import aligned_lines

    rows = []
    for status, gene in _named(paper):
        notes = [*gene.species, *(f"or {other.symbol} {other.share:.2f}" for other in gene.alternatives)]
        shown = {"status": status, "confidence": f"{gene.confidence:.2f}", "notes": ", ".join(notes)}
        rows.append(gene._asdict() | shown)
    print(printable(f"Genes of {paper.document}{'' if rows else ': none'}"))
    if rows:
        print("".join(aligned_lines(pl.from_dicts(rows, dict.fromkeys(_IN_A_TABLE, pl.String)))), end="")
    if paper.unknown_names:
        print(printable(f"Tagged, but not in the graph: {', '.join(paper.unknown_names)}"))
    if paper.suggested:
        print(
            printable(f"Not in the text, suggested by the graph: {', '.join(gene.symbol for gene in paper.suggested)}")
        )
    print(flush=True)
