"""Options that several commands share, and the reading of their values."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"


Db = Annotated[
    str | None,
    typer.Option(
        metavar="PATH_OR_URI",
        help="A folder, or Neo4j's bolt:// or neo4j:// address (with NEO4J_PASSWORD in the environment). "
        "Default: CITEWALK_DB, or else ./citewalk-db.",
    ),
]
Output = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to write the result.")]
Before = Annotated[int | None, typer.Option(metavar="YEAR", help="Use only what is dated earlier.")]
Threads = Annotated[int | None, typer.Option(help="For long work. Default: one a core, up to 8.")]
Model = Annotated[Path, typer.Argument(metavar="MODEL", readable=False, help="A model from `ner train`.")]
Threshold = Annotated[float, typer.Option(help="The least confidence of a mention. Lower finds more.")]
Corpora = Annotated[
    list[Path] | None,
    typer.Argument(metavar="CORPUS...", readable=False, help="Labelled files, folders or archives."),
]
Labels = Annotated[
    list[str] | None,
    typer.Option("--label", metavar="TYPE", help="Keep only this type of mention. NEW=OLD1,OLD2 merges types."),
]
Sections = Annotated[
    list[str] | None,
    typer.Option(
        "--section",
        metavar="abstract|caption|body",
        parser=str.lower,
        help="Tag whole papers, and count only this part.",
    ),
]
SourceLabels = Annotated[
    list[str] | None, typer.Option("--source-label", metavar="TYPE", help="As --label, for the source corpus.")
]


@contextmanager
def opened(db: str | None) -> Iterator["citewalk.Graph"]:
    with closing(ProgressDisplay()) as progress, citewalk.open(db, progress=progress) as graph:
        yield graph


def weighted(entries: list[str] | None) -> dict[str, float]:
    """`NAME` or `NAME=WEIGHT` entries. A name given twice gets both weights."""
    weights: dict[str, float] = {}
    for entry in entries or []:
        name, equals, weight = entry.rpartition("=")
        if not equals:
            name, weight = entry, "1"
        try:
            weights[name] = weights.get(name, 0.0) + float(weight)
        except ValueError:
            raise citewalk.OptionError(f"{weight!r} in {entry!r} is not a number; write NAME=2.5") from None
    return weights


def named_files(entries: list[str] | None) -> dict[str, Path]:
    """`FILE` or `NAME=FILE` entries."""
    files = {}
    for entry in entries or []:
        name, _, path = entry.partition("=")
        if not path or Path(entry).exists():
            name, path = Path(entry).stem, entry
        if name in files:
            raise citewalk.OptionError(f"two files are named {name!r}; name each, as in NAME=FILE")
        files[name] = Path(path)
    return files


def parameters(entries: list[str] | None) -> dict[str, Any]:
    """`KEY=VALUE` entries. A value that is valid JSON is read as such, and any other is text."""
    values = {}
    for entry in entries or []:
        key, equals, value = entry.partition("=")
        if not equals:
            raise citewalk.OptionError(f"{entry!r} has no value; write --param KEY=VALUE")
        try:
            # NaN and Infinity are no JSON, and may well be names.
            values[key.strip()] = json.loads(value, parse_constant=str)
        except ValueError:
            values[key.strip()] = value
    return values
