"""An Excel workbook's sheets as tab-separated text, so that no reader needs to know of workbooks."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citewalk.ingest.records import FormatError

MOST_CELLS = 10_000_000
MOST_BYTES = 256 << 20
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
OLD_OFFICE = "this is an .xls or .doc file, or has a password; save it as .xlsx without one, or as plain text"

_OTHER_DOCUMENTS = {
    "word/document.xml": "this is a Word file; save it as plain text, or copy its table into a spreadsheet",
    "ppt/presentation.xml": "this is a PowerPoint file; save its text as plain text",
    "xl/workbook.bin": "this is a binary workbook (.xlsb); save it as .xlsx or CSV",
    "META-INF/manifest.xml": "this is an OpenDocument file; save it as .xlsx, CSV or plain text",
}
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>]")
_USE_OF_SHARED = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")
_TOO_LARGE = f"this workbook unpacks to over {MOST_BYTES >> 20} MB; save the sheet that you need as CSV"


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """It raises FormatError for the other documents that are zip archives."""
    names = set(archive.namelist())
    if cause := next((cause for name, cause in _OTHER_DOCUMENTS.items() if name in names), None):
        raise FormatError(None, cause)
    return "[Content_Types].xml" in names


def sheets(path: Path, archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    """Each visible sheet that is not empty, by name. A row keeps its number as its line's."""
    import python_calamine as calamine

    _check_size(archive)
    try:
        with path.open("rb") as raw, calamine.CalamineWorkbook.from_filelike(raw) as book:
            for about in book.sheets_metadata:
                if about.visible != calamine.SheetVisibleEnum.Visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                text = _as_text(sheet.to_python(preserve_errors=True))
                if text.strip() and sheet.start:
                    yield about.name, ("\n" * sheet.start[0] + text).encode()
    except calamine.CalamineError as error:
        raise FormatError(None, f"this workbook cannot be read ({error}); save it again as .xlsx or CSV") from None


def _check_size(archive: zipfile.ZipFile) -> None:
    """The library holds a sheet's whole rectangle, with a copy of a shared text for each cell that uses it."""
    parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    if sum(part.file_size for part in parts) > MOST_BYTES:
        raise FormatError(None, _TOO_LARGE)
    try:
        contents = {part.filename: archive.read(part) for part in parts}
    except RuntimeError:
        raise FormatError(None, "this workbook has a password or a rare compression; save it again as .xlsx") from None
    shared = b"".join(data for name, data in contents.items() if name.lower().endswith("sharedstrings.xml"))
    lengths = list(map(len, _SHARED_TEXT.split(shared)[1:]))
    cells = text_bytes = 0
    for data in contents.values():
        if filled := _FILLED_CELL.findall(data):
            last_row = max(int(row) for _, row in filled)
            last_column = max({column.upper() for column, _ in filled}, key=lambda column: (len(column), column))
            cells += last_row * sum((letter - 64) * 26**place for place, letter in enumerate(last_column[:-5:-1]))
            if cells > MOST_CELLS:
                cause = f"the sheets span over {MOST_CELLS:,} cells, one up to {last_column[:4].decode()}{last_row}"
                raise FormatError(None, f"{cause}; clear any stray cell, or save the sheet as CSV")
        text_bytes += sum(lengths[used] for used in map(int, _USE_OF_SHARED.findall(data)) if used < len(lengths))
        if text_bytes > MOST_BYTES:
            raise FormatError(None, _TOO_LARGE)


def _as_text(rows: list[list[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in rows:
        cells = [cell if type(cell) is str else _shown(cell) for cell in row]
        writer.writerow(cells if any(cells) else ())
    return text.getvalue()


def _shown(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error such as #REF! has a value
