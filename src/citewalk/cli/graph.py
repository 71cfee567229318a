"""Commands that load, count and query the graph."""

from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli.messages import note
from citewalk.cli.options import Db, Format, Output, opened, parameters


def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False, help="Files, folders or archives.")],
    db: Db = None,
    replace: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="Retire what earlier files of this source said, as for a new release. `citewalk sources` names them.",
        ),
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --replace, spare this earlier table or ontology.")
    ] = None,
    taxon: Annotated[
        list[int] | None, typer.Option(metavar="N", min=1, help="Keep only this organism's genes and links.")
    ] = None,
    linked_only: Annotated[
        bool, typer.Option("--linked-only", help="Keep only papers that are linked to a gene or are loaded already.")
    ] = False,
    form: Output = Format.TABLE,
) -> None:
    """Load papers, genes, links and GO from files of many formats, in any order."""
    from citewalk.cli.output import write_frames

    with opened(db) as graph:
        report = graph.ingest(paths, replace=replace or (), keep=keep or (), taxa=taxon or (), linked_only=linked_only)
    for line in report.notes:
        note(line)
    write_frames([report.to_frame()], form)


def stats(db: Db = None, form: Output = Format.TABLE) -> None:
    """Count the graph's nodes and edges."""
    from citewalk.cli.output import write_rows

    with opened(db) as graph:
        counts = graph.stats()
    write_rows(citewalk.Rows(["item", "count"], [list(row) for row in counts.items()]), form)


def sources(db: Db = None, form: Output = Format.TABLE) -> None:
    """List the files that the graph was loaded from, with their checksums."""
    from citewalk.cli.output import write_rows

    with opened(db) as graph:
        files = graph.sources()
    write_rows(files, form)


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
