"""Results on standard output, as an aligned table, TSV, CSV or JSON."""

import json
import math
import shutil
import sys
from collections.abc import Iterable
from typing import Any

import polars as pl

import citewalk
from citewalk.cli.messages import CONTROL_CHARACTERS
from citewalk.cli.options import Format
from citewalk.spreadsheets import delimited

_NARROWEST_LAST_COLUMN = 24
_SCORE_DIGITS = 4


def write_frames(frames: Iterable[pl.DataFrame], form: Format) -> None:
    """The pieces of one table, each written as it comes."""
    separator = "["
    for index, frame in enumerate(frames):
        if form is Format.TABLE:
            text = "".join(aligned_lines(_flat(frame))[0 if index == 0 else 1 :])
        elif form is Format.JSON:
            text = separator + frame.write_json()[1:-1] if len(frame) else ""
            separator = "," if text else separator
        else:
            text = delimited(_flat(frame), "," if form is Format.CSV else "\t", header=index == 0)
        sys.stdout.write(text)
    if form is Format.JSON:
        print("[]" if separator == "[" else "]")
    sys.stdout.flush()  # a full disk must fail here, where it is reported, and not at exit


def in_percent(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns((pl.col(pl.Float64) * 100).cast(pl.Decimal(5, 2)))


def write_rows(answer: "citewalk.Rows", form: Format) -> None:
    """A Cypher answer, whose columns may hold anything."""
    if form is Format.JSON:
        print(_json(list(answer)), flush=True)
    elif answer.columns:
        columns = {name: _column([row[i] for row in answer.rows]) for i, name in enumerate(answer.columns)}
        write_frames([pl.DataFrame(columns)], form)


def _json(value: Any) -> str:
    def finite(item: Any) -> Any:
        if isinstance(item, list):
            return [finite(inner) for inner in item]
        if isinstance(item, dict):
            return {str(key): finite(inner) for key, inner in item.items()}
        return None if isinstance(item, float) and not math.isfinite(item) else item

    return json.dumps(finite(value), ensure_ascii=False, default=str)


def _column(values: list[Any]) -> pl.Series:
    kinds = {type(value) for value in values if value is not None}
    if kinds in ({int}, {float}):
        return pl.Series(values, dtype=pl.Int128 if kinds == {int} else pl.Float64)
    texts = [_json(v) if isinstance(v, list | dict | bool) else None if v is None else str(v) for v in values]
    return pl.Series(texts, dtype=pl.String)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.selectors.list().cast(pl.List(pl.String)).list.join("; "))


def aligned_lines(frame: pl.DataFrame) -> list[str]:
    """The header and each row."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    cells: list[pl.Series] = []
    for column in frame.iter_columns():
        values = column.round_sig_figs(_SCORE_DIGITS) if column.dtype == pl.Float32 else column
        text = pl.concat([pl.Series([column.name]), values.cast(pl.String).fill_null("")])
        text = text.str.replace_all(CONTROL_CHARACTERS, " ")
        width = int(text.str.len_chars().sort()[-1])
        if column.dtype.is_integer() or column.dtype.is_decimal():
            text = text.str.pad_start(width)
        elif len(cells) < frame.width - 1:
            text = text.str.pad_end(width)
        elif width > room and frame.width > 1:
            kept = max(room, _NARROWEST_LAST_COLUMN)
            text = text.zip_with(text.str.len_chars() <= kept, text.str.head(kept - 1) + "…")
        cells.append(text.alias(column.name))
        room -= width + 2
    lines = pl.select(pl.concat_str(cells, separator="  ").str.strip_chars_end() + "\n").to_series()
    return lines.to_list()
