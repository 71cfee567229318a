"""A dictionary as someone has saved it: a list, or a table of names and their synonyms."""

import csv
import os
from pathlib import Path

from citewalk.ingest import files, text
from citewalk.ingest.records import FormatError

_TABLE_SHARE = 0.7  # of the lines have the separator. In a plain list a comma is part of a name, as in ADE5,7.


def read_dictionary(path: str | os.PathLike[str]) -> list[str]:
    """Each line is an entry, or in a table each cell that has a letter."""
    with files.opened(Path(path)) as (stream, _):
        lines = text.read_list(stream)
        separator = "\t"
        if not any("\t" in line for line in lines):
            separator = next((s for s in ";,|" if sum(s in line for line in lines) > _TABLE_SHARE * len(lines)), "\t")
        try:
            rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        except csv.Error as error:
            raise FormatError(None, f"{error}; give one entry a line") from None
        entries = [cell.strip() for row in rows for cell in row if any(map(str.isalpha, cell))]
        if not entries:
            raise FormatError(None, "this dictionary is empty; give one word or phrase a line")
    return list(dict.fromkeys(entries))
