"""A dictionary as someone has saved it: a list, or a table of names and their synonyms."""

import csv
import os
import re
import warnings
from pathlib import Path

from citewalk.errors import CitewalkWarning
from citewalk.ingest import files, text
from citewalk.ingest.records import FormatError
from citewalk.ingest.rows import split_bars, split_row

_DECLARED = re.compile(r'"?sep=([,;|]?)["\t,;]*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')


def read_dictionary(path: str | os.PathLike[str]) -> list[str]:
    """Each cell or synonym that has a letter. Tabs and `|` always part them; commas or semicolons only in a `.csv`."""
    path = Path(path)
    with files.opened(path) as (stream, _):
        lines = text.read_list(stream)
        if lines and (declared := _DECLARED.fullmatch(lines[0])):
            lines, separator = lines[1:], declared[1] or "\t"
        else:
            separator = _separator(path, lines)
        try:
            cells = [cell for line in lines for part in line.split("\t") for cell in split_row(part, separator)]
        except csv.Error as error:
            raise FormatError(None, f"{error}; give one entry a line") from None
        entries = [entry for cell in cells for entry in split_bars(cell) if any(map(str.isalpha, entry))]
        if not entries:
            raise FormatError(None, "this dictionary is empty; give one word or phrase a line")
    return list(dict.fromkeys(entries))


def _separator(path: Path, lines: list[str]) -> str:
    """The content cannot tell `ADE5,7` from `CDC28,CDK1`, so the file's name does."""
    commas, semicolons = ([line for line in lines if mark in _QUOTED.sub("", line)] for mark in ",;")
    marked = max(commas, semicolons, key=len)
    if path.name.lower().removesuffix(".gz").endswith(".csv"):
        if marked and 2 * sum("\t" in line for line in lines) > len(lines):
            cause = f"most lines have tabs, so {marked[0][:60]!r} may be cut in a name"
            raise FormatError(None, f"{cause}; name the file .tsv, or add a first line `sep=,` or `sep=;`")
        if commas and semicolons:
            cause = f"either the comma in {commas[0][:60]!r} or the semicolon in {semicolons[0][:60]!r} may part cells"
            raise FormatError(None, f"{cause}; say which with a first line `sep=,` or `sep=;`")
        return ";" if semicolons else ","
    if 2 * len(marked) > len(lines) > 1:
        cause = f"most lines have commas or semicolons, as in {marked[0][:60]!r}, which are kept as part of a name"
        warnings.warn(f"{path}: {cause}; if they part names, name the file .csv", CitewalkWarning, stacklevel=3)
    return "\t"
