"""Find the genes in a list or table as someone has saved it."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from citewalk.errors import abridged
from citewalk.graph.lookup import Lookup
from citewalk.ingest.records import FormatError

_SEPARATORS = "\t,;|"  # a tie goes to the first, which keeps a name such as ARG5,6 whole
_MUTATION = re.compile(r"(?:(?<=.)[Δδ∆].*|::.*|(?<=\d)-(?:\d+|ts))$|^[Δδ∆]")
_NAME_OR_DATE = re.compile(r"[A-Za-z]{2}\S*\d\S*|\d[\w/.-]*[/-]\w+")
_NUMBER = re.compile(r"[-+\u2212<>]?[\d.,]+(?:[eE][-+]?\d+)?%?")
_DATE = re.compile(r"\d{1,4}[/.-]\w{1,3}([/.-]\d{1,4})?( [\d:]+)?|[A-Za-z]{3}[ -]\d\d")
MOST_LINES = 200_000

Row = list[str]
Matches = Callable[[str], list[int]]


def genes_meant(lookup: Lookup, typed: str) -> list[int]:
    """Screens name a gene by its mutant, such as atg1Δ, cdc28-4 or rad52::KanMX."""
    return lookup.matches("genes", typed) or lookup.matches("genes", _MUTATION.sub("", typed.strip()[:100]))


def gene_names(lines: list[str], lookup: Lookup) -> list[str]:
    """The cells that are meant as genes, known or not."""
    if len(lines) > MOST_LINES:
        raise FormatError(None, f"a list of genes may have {MOST_LINES:,} lines at most")
    genes_of = cache(lambda typed: genes_meant(lookup, typed))
    rows = _rows(lines, genes_of)
    first = next(place for place, row in enumerate(rows) if _known(row, genes_of))
    cells = [cell for row in rows[first:] for cell in row if cell]
    has_header = first and len(list(filter(None, rows[first - 1]))) > 1
    is_plain_list = not has_header and all(genes_of(cell) or _NAME_OR_DATE.fullmatch(cell) for cell in cells)
    if is_plain_list:
        # A mistyped first gene is no title.
        names = [*filter(_NAME_OR_DATE.fullmatch, (cell for row in rows[:first] for cell in row)), *cells]
    else:
        names = _in_table(rows, genes_of)
    return list(dict.fromkeys(names))


def _known(cells: Row, genes_of: Matches) -> int:
    return sum(bool(genes_of(cell)) for cell in cells)


def _rows(lines: list[str], genes_of: Matches) -> list[Row]:
    """Split in the way that finds most genes."""

    def known(rows: list[Row]) -> int:
        return sum(_known(row, genes_of) for row in rows)

    try:
        tables = [_table(lines, separator) for separator in _SEPARATORS]
    except csv.Error as error:
        raise FormatError(None, f"{error}; give one gene a line") from None
    # Spaces part a line of genes and numbers, but not a title or a note that names a gene.
    words = [line.split() for line in [*lines, ""]]
    data = [sum(bool(genes_of(word) or _NUMBER.fullmatch(word)) for word in row) for row in words]
    tables.append([row if 3 * n > 2 * len(row) else [" ".join(row)] for row, n in zip(words, data, strict=True)])
    rows = max(tables, key=known)
    if not known(rows) and not known(rows := words):
        raise FormatError(None, "no gene of the graph is named here; give symbols, systematic names or ids, one a line")
    if any(rows.pop()):
        raise FormatError(None, "a quotation mark is never closed; remove it")
    return rows


def _table(lines: list[str], separator: str) -> list[Row]:
    """It ends with an empty row, unless a quote was left open."""
    reader = csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in reader]


def _in_table(rows: list[Row], genes_of: Matches) -> list[str]:
    """From the column with most genes, and any with over half as many."""
    counts: Counter[int] = Counter(place for row in rows for place, cell in enumerate(row) if genes_of(cell))
    columns = [place for place, count in counts.most_common() if 2 * count > max(counts.values())]
    picked = [[row[place] if place < len(row) else "" for place in columns] for row in rows]
    if len(rows) == 1:
        return [cell for cell in rows[0] if genes_of(cell) or _NAME_OR_DATE.fullmatch(cell)]

    # Titles and headers may name genes too, but they lack the numbers that the data has.
    with_genes = [place for place, row in enumerate(picked) if _known(row, genes_of)]
    surely_data = next((place for place in with_genes if any(map(_NUMBER.fullmatch, rows[place]))), with_genes[0])
    worded = [
        place
        for place, row in enumerate(picked[:surely_data])
        if any(row) and not any(genes_of(cell) or _NAME_OR_DATE.fullmatch(cell) for cell in row)
    ]
    body = picked[worded[-1] + 1 :] if worded else picked
    differing = sum(len({genes[0] for genes in map(genes_of, row) if len(genes) == 1}) > 1 for row in body)
    if 2 * differing > len(body):
        titles = map(repr, picked[worded[-1]]) if worded else (str(place + 1) for place in columns)
        raise FormatError(None, f"the columns {' and '.join(titles)} name different genes; keep the one that you mean")
    # Where a row names one gene in several ways, the first sure name is enough.
    sure = ([cell for cell in row if len(genes_of(cell)) == 1][:1] or row for row in body)
    return [name for row in sure for name in row if name]


def describe_unknown(match_counts: Mapping[str, int]) -> str:
    def described(typed: str, count: int) -> str:
        if count:
            return f"{typed!r} (an alias of {count} genes)"
        return f"{typed[:40]!r} ({'a spreadsheet may have made a date of it' if _DATE.fullmatch(typed) else 'unknown'})"

    return abridged([described(*item) for item in match_counts.items()])
