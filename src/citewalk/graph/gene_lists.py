"""Find the genes in a list or table as someone has saved it."""

import csv
import re
from collections.abc import Callable, Mapping
from functools import cache

from citewalk.ingest.records import FormatError

_SEPARATORS = ("\n", "\t", ",", ";", "|")  # no line holds the first, so it keeps a name such as ARG5,6 whole
_NAME_OR_DATE = re.compile(r"[A-Za-z]{2,}[\w,:'-]*\d[\w,-]*|\d[\w/.-]*[/-]\w+")
_DATE = re.compile(r"\d{1,4}[/.-]\w{1,3}([/.-]\d{1,4})?( [\d:]+)?|[A-Za-z]{3}[ -]\d\d")
_SHOWN = 8
MOST_LINES = 200_000

Matches = Callable[[str], list[int]]


def gene_names(lines: list[str], matches: Matches) -> list[str]:
    """The cells that are meant as genes, known or not: those of the columns that mostly hold genes."""
    if len(lines) > MOST_LINES:
        raise FormatError(None, f"a list of genes may have {MOST_LINES:,} lines at most")
    genes_of = cache(matches)

    def known(rows: list[list[str]]) -> int:
        return sum(bool(genes_of(cell)) for row in rows for cell in row)

    try:
        tables = [[_cells(line, separator) for line in lines] for separator in _SEPARATORS]
    except csv.Error as error:
        raise FormatError(None, f"{error}; give one gene a line") from None
    rows = max(tables, key=known)
    if not known(rows):
        rows = [line.split() for line in lines]
    if not known(rows):
        raise FormatError(None, "no gene of the graph is named here; give symbols, systematic names or ids, one a line")
    first = next(place for place, row in enumerate(rows) if known([row]))
    width = max(map(len, rows))
    heading, body = ([row + [""] * (width - len(row)) for row in part] for part in (rows[:first], rows[first:]))
    columns = [
        place
        for place in range(width)
        if 2 * known([[row[place] for row in body]]) >= sum(bool(r[place]) for r in body)
    ]
    columns = [place for place in columns if any(row[place] for row in body)]
    if heading and all(heading[-1][place] for place in columns):
        _check_columns_agree([[row[place] for place in columns] for row in (heading[-1], *body)], genes_of)
    # A mistyped first gene is no heading, and in a row or two of genes it does not make a column of its own.
    doubtful = [row[place] for row in heading for place in columns]
    doubtful += [cell for row in body for cell in row] if len(body) <= 2 and not heading else []
    named = [name for row in body for name in _names_in([row[place] for place in columns], bool(heading), genes_of)]
    return list(dict.fromkeys(named + list(filter(_NAME_OR_DATE.fullmatch, doubtful))))


def _cells(line: str, separator: str) -> list[str]:
    cells = (
        [line.strip('"')] if separator == "\n" else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    )
    return [cell.strip() for cell in cells]


def _names_in(cells: list[str], is_one_gene: bool, genes_of: Matches) -> list[str]:
    """Where a row names one gene in several ways, one sure name is enough."""
    sure = [cell for cell in cells if len(genes_of(cell)) == 1]
    return sure if is_one_gene and sure else list(filter(None, cells))


def _check_columns_agree(rows: list[list[str]], genes_of: Matches) -> None:
    titles, *body = rows
    differing = sum(len({genes[0] for genes in map(genes_of, row) if len(genes) == 1}) > 1 for row in body)
    if 2 * differing > len(body):
        named = " and ".join(map(repr, titles))
        raise FormatError(None, f"the columns {named} name different genes; keep only the one that you mean")


def describe_unknown(match_counts: Mapping[str, int]) -> str:
    def described(typed: str, count: int) -> str:
        if count:
            return f"{typed!r} (an alias of {count} genes)"
        return f"{typed[:40]!r} ({'a spreadsheet may have made a date of it' if _DATE.fullmatch(typed) else 'unknown'})"

    shown = [described(*item) for item in list(match_counts.items())[:_SHOWN]]
    return ", ".join(shown) + (f" and {len(match_counts) - _SHOWN:,} more" if len(match_counts) > _SHOWN else "")
