"""Recommendations on standard output, with their reasons in the shape that each format allows."""

from collections.abc import Iterable
from itertools import chain

import polars as pl

from citewalk.cli.messages import printable
from citewalk.cli.options import Format
from citewalk.cli.output import aligned_lines, write_frames


def write_recommendations(frames: Iterable[pl.DataFrame], form: Format) -> None:
    frames = iter(frames)
    first = next(frames)
    if "paths" not in first.columns or form is Format.JSON:
        write_frames(chain([first], frames), form)
        return
    item = pl.element().struct
    share = (item["share"] * 100).round().cast(pl.Int8)
    table = pl.concat([first, *frames]).with_columns(
        pl.col("paths").list.eval(item["text"]),
        pl.col("contributions").list.eval(pl.format("{} {}%", item["source"], share)),
    )
    if form is not Format.TABLE:
        write_frames([table], form)
        return
    header, *lines = aligned_lines(table.drop("paths", "contributions"))
    print(header, end="")
    for line, paths, contributions in zip(lines, table["paths"], table["contributions"], strict=True):
        reasons = [*(f"- {path}" for path in paths), f"Score from: {'; '.join(contributions)}"]
        print(line + "".join(f"      {printable(reason)}\n" for reason in reasons), flush=True)
