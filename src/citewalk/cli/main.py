"""The `citewalk` program."""

import atexit
import gc
import io
import sys
import warnings
from typing import Annotated

import typer

from citewalk.cli import authors, demo, evaluate, fetch, graph, ner, recommend, turned
from citewalk.cli.messages import note
from citewalk.errors import CitewalkError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    graph.ingest,
    graph.stats,
    graph.sources,
    graph.query,
    recommend.recommend,
    turned.experts,
    turned.papers,
    authors.authors,
    recommend.train,
    evaluate.evaluate,
    graph.refresh,
    graph.restore,
):
    app.command()(command)
app.add_typer(fetch.app, name="fetch")
app.add_typer(ner.app, name="ner")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"citewalk {version('citewalk')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn an organism's literature into a graph, and predict which genes an author will write about next."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit with its status."""
    atexit.register(gc.freeze)  # Python's last search for garbage takes a tenth of a second
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *place, **more: note(f"warning: {message}")
        try:
            app(arguments, prog_name="citewalk")
        except OSError as error:
            note(f"error: {error}; check free space and permissions")
            sys.exit(1)
        except CitewalkError as error:
            note(f"error: {error}")
            sys.exit(1)
