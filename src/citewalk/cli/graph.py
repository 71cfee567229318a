"""Commands that load, count and query the graph."""

from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli.messages import note
from citewalk.cli.options import Db, Format, Output, opened, parameters


def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False, help="Files or folders.")],
    db: Db = None,
    replace: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="Retire what earlier files of this source said: pubmed, sgd-features, sgd-literature, go or gaf.",
        ),
    ] = None,
    form: Output = Format.TABLE,
) -> None:
    """Load PubMed XML, SGD tables, OBO and GAF files, plain or gzipped, in any order."""
    from citewalk.cli.output import write_frames

    with opened(db) as graph:
        report = graph.ingest(paths, replace=replace or ())
    for line in report.notes:
        note(line)
    write_frames([report.to_frame()], form)


def stats(db: Db = None, form: Output = Format.TABLE) -> None:
    """Count the graph's nodes and edges."""
    from citewalk.cli.output import write_rows

    with opened(db) as graph:
        counts = graph.stats()
    write_rows(citewalk.Rows(["item", "count"], [list(row) for row in counts.items()]), form)


def query(
    text: Annotated[
        str | None, typer.Argument(metavar="[NAME_OR_CYPHER]", help="Leave it out to list the named queries.")
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="KEY=VALUE", help="A value for $KEY.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let the statement change the graph.")] = False,
    list_queries: Annotated[bool, typer.Option("--list", help="List the named queries.")] = False,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Run a named query or Cypher, read-only unless --write."""
    from citewalk.cli.output import write_rows

    if text is None or list_queries:
        listing = [
            [named.name, " ".join(map(str, named.parameters)), named.description]
            for named in citewalk.named_queries().values()
        ]
        answer = citewalk.Rows(["name", "parameters", "description"], listing)
    else:
        with opened(db) as graph:
            answer = graph.query(text, parameters(param), write=write)
    write_rows(answer, form)


def refresh(db: Db = None) -> None:
    """Take note of changes that other Neo4j clients have made."""
    with opened(db) as graph:
        graph.refresh()
    note("Recommendations now reflect the graph as it is.")


def restore(db: Db = None) -> None:
    """Bring back what was loaded and then deleted or changed with Cypher."""
    with opened(db) as graph:
        graph.restore()
    note("Everything that was loaded is in the graph again.")
