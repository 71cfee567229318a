"""Judgments as people type them, and the list that they save them in."""

import codecs
import io
import json
import re
from collections.abc import Container, Iterator
from pathlib import Path

from citewalk.errors import OptionError
from citewalk.ingest import files
from citewalk.ingest.headed import LONGEST_HEADER, Header, plain, rows_below
from citewalk.ingest.records import FormatError
from citewalk.ingest.rows import split_row
from citewalk.ingest.sources import Opened
from citewalk.studies.disagreements.places import ID

A, B, TIE = "a", "b", "tie"
COLUMN = "judgment"
_MEANINGS = {A: A, B: B, TIE: TIE, "both": TIE, "neither": TIE, "": None, "?": None}
_SEARCHED_LINES = 50
_OPENS_AS_JSON = re.compile(r'\s*\[?\s*\{\s*"')

Row = tuple[int | None, str, str]
"""A line's number, its id and its judgment."""


def understood(place: str, typed: object, known: Container[str]) -> str | None:
    """`a`, `b` or `tie`, or None for a place that is not judged."""
    if place not in known:
        raise OptionError(
            f"no place has the id {place!r:.60}; give the models, inputs, --label, --section and --threshold that the "
            "list was made with, and leave its ids as they are"
        )
    word = "" if typed is None else str(typed).strip().casefold()
    if word not in _MEANINGS:
        raise OptionError(f"the judgment of {place} is {typed!r:.60}; write {A}, {B} or {TIE}, or leave it empty")
    return _MEANINGS[word]


def read_judgments(path: Path, known: Container[str]) -> dict[str, str]:
    judgments: dict[str, str] = {}
    with files.opened(path) as (stream, _):
        text = _decoded(stream.read())
        for line, cell, typed in _json_rows(text) if _OPENS_AS_JSON.match(text) else _table_rows(text):
            place = cell.strip().casefold()
            if not (typed or ID.fullmatch(place)):
                continue  # an empty row, or a remark
            try:
                judgment = understood(place, typed, known)
            except OptionError as error:
                raise FormatError(line, str(error)) from None
            if judgment and judgments.setdefault(place, judgment) != judgment:
                raise FormatError(line, f"{place} is judged both {judgments[place]} and {judgment}; keep one row")
        if not judgments:
            raise FormatError(None, f"no place is judged; write {A}, {B} or {TIE} in the column {COLUMN}")
    return judgments


def _decoded(data: bytes) -> str:
    # Ids and judgments are ASCII, so it does not matter which code page the other cells are in.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def _table_rows(text: str) -> Iterator[Row]:
    header = _header(text)
    for line, cells in rows_below(Opened("", io.BytesIO(text.encode()), lambda: 0.0), header):
        row = dict(zip(header.keys, cells, strict=False))
        if plain(row.get("id", "")) != "id":  # lists may be pasted together, each with its header
            yield line, row.get("id", ""), row.get(COLUMN, "")


def _header(text: str) -> Header:
    for number, line in enumerate(re.split(r"\r\n?|\n", text, maxsplit=_SEARCHED_LINES)[:_SEARCHED_LINES], 1):
        for separator in "\t,;|":
            keys = list(map(_column, split_row(line[:LONGEST_HEADER], separator)))
            if {"id", COLUMN} <= set(keys):
                if keys.count("id") + keys.count(COLUMN) > 2:
                    raise FormatError(number, f"two columns are named id, or two {COLUMN}; keep one of each")
                return Header(number, separator, keys)
    raise FormatError(
        None, f"no row names the columns id and {COLUMN}; save the list with --format csv, and keep those two"
    )


def _json_rows(text: str) -> Iterator[Row]:
    is_array = text.lstrip().startswith("[")
    try:
        items = json.loads(text) if is_array else [json.loads(line) for line in text.split("\n") if line.strip()]
        rows = [{_column(key): "" if value is None else str(value) for key, value in item.items()} for item in items]
    except (ValueError, AttributeError, RecursionError) as error:
        raise FormatError(None, f"this is no JSON list of places ({error}); mend it, or use --format csv") from None
    return ((None, row.get("id", ""), row.get(COLUMN, "")) for row in rows)


def _column(heading: str) -> str:
    return plain(heading).replace("judgement", COLUMN).removesuffix("s")
