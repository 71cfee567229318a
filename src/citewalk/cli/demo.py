"""The `demo` command: the whole job on the invented sample."""

import tempfile
from typing import Annotated

import typer

from citewalk import demo as sample
from citewalk.cli import graph, recommend, turned
from citewalk.cli.options import opened


def demo(
    db: Annotated[
        str | None,
        typer.Option(metavar="PATH_OR_URI", help="Keep the demo's graph here. CITEWALK_DB is not used."),
    ] = None,
) -> None:
    """Run the whole job offline, on a small invented sample."""
    with tempfile.TemporaryDirectory(prefix="citewalk-demo-") as scratch:
        place = db or scratch
        with opened(place) as target:
            sample.check_holds_no_real_data(target)
        print("Every author, paper, gene and GO term in this demo is invented.")
        _show(f"ingest {sample.FOLDER}")
        graph.ingest([sample.FOLDER], db=place)
        _show(f'query author-genes --param "author={sample.AUTHOR}"')
        graph.query("author-genes", [f"author={sample.AUTHOR}"], db=place)
        _show(f'recommend "{sample.AUTHOR}" --model full --top 3 --explain')
        recommend.recommend([sample.AUTHOR], model="full", top=3, explain=True, db=place)
        _show(f"experts {sample.NEXT_GENE} --top 3")
        turned.experts([sample.NEXT_GENE], top=3, db=place)
    if db:
        print(f"\nThe graph is kept. To go on, add --db {db} to any command.")
    else:
        print("\nTo keep this graph and try your own commands on it, run: citewalk demo --db demo-graph")


def _show(command: str) -> None:
    print(f"\n$ citewalk {command}", flush=True)
