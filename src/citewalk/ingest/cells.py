"""Cells as a spreadsheet leaves them: numbers in its own spelling, and gene names that it took for dates."""

import re

_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?|{_MONTH}[- ]0\d|{_MONTH} \d\d?, \d{{4}}"
    r"|(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"'?([0-9]+|[1-9][0-9]{0,2}([,.'\u2019 \xa0\u202f])[0-9]{3}(?:\2[0-9]{3})*)(?:[.,]00?)?")
ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+?\d+", re.IGNORECASE)
_DAY_NUMBERS = range(32_874, 54_789)  # 1990 to 2049, as spreadsheets count days
_MOST_DIGITS = 18


def whole_number(cell: str) -> int | None:
    """From `1234567`, `1234567.0` or `1,234,567`, but not from `1.23E+06`, which has lost digits."""
    if len(cell) > _MOST_DIGITS:
        return None
    if cell.isascii() and cell.isdigit():
        return int(cell)
    match = _WHOLE.fullmatch(cell)
    return int(re.sub(r"\D", "", match[1])) if match else None


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_day_number(cell: str) -> bool:
    """What a date shows once its format is cleared. Only a column of names tells it from an id."""
    return (whole_number(cell) or 0) in _DAY_NUMBERS


def turned_to_date(name: str) -> str:
    return f"a spreadsheet has turned a gene name into the date {name!r}; type it again in a column formatted as text"
