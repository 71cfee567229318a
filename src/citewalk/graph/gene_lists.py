"""Find the genes in a list or table as someone has saved it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from citewalk.errors import abridged
from citewalk.graph.lookup import Lookup
from citewalk.ingest.cells import is_date, is_day_number
from citewalk.ingest.headed import Row as Saved
from citewalk.ingest.lists import Lines, best_of, splittings
from citewalk.ingest.records import FormatError

_MUTATION = re.compile(r"(?:(?<=.)[Δδ∆].*|::.*|(?<=\d)-(?:\d+|ts))$|^[Δδ∆]")
_NAME = re.compile(r"[A-Za-z]{2}[^\s\d]*\d\S*")
_GLOSSED = re.compile(r"(\S+) ?[(\[](.*)[)\]]")
_SHORT_DATE = re.compile(r"\d\d?[/-]\d\d?|[A-Za-z]{3}[ -]\d\d")
_NUMBER = re.compile(r"[-+\u2212<>]?[\d.,]+(?:[eE][-+]?\d+)?%?")
MOST_LINES = 200_000

Row = list[str]
Matches = Callable[[str], list[int]]


def genes_meant(lookup: Lookup, typed: str) -> list[int]:
    """Screens name a gene by its mutant, such as atg1Δ, cdc28-4 or rad52::KanMX, or twice, as ACT1 (YFL039C)."""
    short = typed.strip()[:100]
    genes = lookup.matches("genes", typed) or lookup.matches("genes", _MUTATION.sub("", short))
    if genes or not (glossed := _GLOSSED.fullmatch(short)):
        return genes
    named, gloss = (genes_meant(lookup, part) for part in glossed.groups())
    if not (named or _NAME.fullmatch(glossed[1])):  # a title, such as `Suppressors (CDC28)`
        return []
    return [gene for gene in named if gene in gloss] or named + gloss


def gene_names(lines: Lines, lookup: Lookup) -> list[str]:
    """The cells that are meant as genes, known or not."""
    genes_of = cache(lambda typed: genes_meant(lookup, typed))
    rows = _rows(lines, genes_of)
    first = next(place for place, row in enumerate(rows) if _known(row, genes_of))
    cells = [cell for row in rows[first:] for cell in row if cell]
    has_header = first and len(list(filter(None, rows[first - 1]))) > 1
    filled = [list(filter(None, row)) for row in rows[first:]]
    with_notes = sum(
        len(row) > 1 and not all(genes_of(cell) or _is_name_or_date(cell) for cell in row) for row in filled
    )
    is_plain_list = not has_header and 2 * with_notes < len(filled)
    # A whole column of day numbers holds measurements or ids.
    if is_plain_list and 3 * sum(map(is_day_number, cells)) <= max(len(cells), 3):
        # A mistyped first gene is no title.
        names = [cell for row in rows[:first] for cell in row if _may_be_entry(cell, genes_of)] + cells
    else:
        names = _in_table(rows, genes_of)
    return list(dict.fromkeys(names))


def _may_be_date(cell: str) -> bool:
    return is_date(cell) or is_day_number(cell) or _SHORT_DATE.fullmatch(cell) is not None


def _is_name_or_date(cell: str) -> bool:
    return _NAME.fullmatch(cell) is not None or _may_be_date(cell)


def _may_be_entry(cell: str, genes_of: Matches) -> bool:
    """Rather than a title. One that is no gene is then named in a warning."""
    return _is_name_or_date(cell) or any(map(genes_of, re.split(r"[\s/,;:]", cell, maxsplit=1)[:1]))


def _known(cells: Row, genes_of: Matches) -> int:
    return sum(bool(genes_of(cell)) for cell in cells)


def _rows(lines: Lines, genes_of: Matches) -> list[Row]:
    """Split in the way that finds most genes."""

    def known(row: Saved) -> int:
        return _known(row.cells, genes_of)

    def spaced(row: Saved) -> Saved:
        """Spaces part a line of genes and numbers, but not a title or a note that names a gene."""
        data = sum(bool(genes_of(word) or _NUMBER.fullmatch(word)) for word in row.cells)
        return row if 3 * data > 2 * len(row.cells) else Saved(row.line, [" ".join(row.cells)])

    words = [Saved(number, line.split()) for number, line in [*lines, (0, "")]]
    rows = best_of([*splittings(lines), list(map(spaced, words))], known)
    if not any(map(known, rows)) and not any(map(known, rows := words[:-1])):
        dates = {word: 0 for row in words for word in row.cells if _may_be_date(word)}
        cause = f"no gene of the graph is named here{f', only {describe_unknown(dates)}' if dates else ''}"
        raise FormatError(None, f"{cause}; give symbols, systematic names or ids, one a line")
    return [row.cells for row in rows]


def _in_table(rows: list[Row], genes_of: Matches) -> list[str]:
    """From the column with most genes, and any with over half as many."""
    counts: Counter[int] = Counter(place for row in rows for place, cell in enumerate(row) if genes_of(cell))
    columns = [place for place, count in counts.most_common() if 2 * count > max(counts.values())]
    picked = [[row[place] if place < len(row) else "" for place in columns] for row in rows]
    if len(rows) == 1:
        return [cell for cell in rows[0] if genes_of(cell) or _is_name_or_date(cell)]

    # Titles and headers may name genes too, but they lack the numbers that the data has.
    with_genes = [place for place, row in enumerate(picked) if _known(row, genes_of)]
    surely_data = next((place for place in with_genes if any(map(_NUMBER.fullmatch, rows[place]))), with_genes[0])
    measured = [column for column, cell in enumerate(rows[surely_data]) if _NUMBER.fullmatch(cell)]

    def is_measured(row: Row) -> bool:
        """A mistyped first gene has the numbers that a header lacks."""
        return bool(measured) and all(_NUMBER.fullmatch("".join(row[column : column + 1])) for column in measured)

    worded = [
        place
        for place, row in enumerate(picked[:surely_data])
        if any(row)
        and not is_measured(rows[place])
        and not any(genes_of(cell) or _is_name_or_date(cell) for cell in row)
        and (measured or not any(_may_be_entry(cell, genes_of) for cell in row))
    ]
    body = picked[worded[-1] + 1 :] if worded else picked
    differing = sum(len(_one_name_each(row, genes_of)) > 1 for row in body)
    if 2 * differing > len(body):
        titles = map(repr, picked[worded[-1]]) if worded else (str(place + 1) for place in columns)
        raise FormatError(None, f"the columns {' and '.join(titles)} name different genes; keep the one that you mean")
    return [name for row in body for name in _one_name_each(row, genes_of) or row if name]


def _one_name_each(row: Row, genes_of: Matches) -> Row:
    """Where a row names a gene in several ways, the first sure name is enough."""
    names: dict[int, str] = {}
    for cell in row:
        if len(genes := genes_of(cell)) == 1:
            names.setdefault(genes[0], cell)
    return list(names.values())


def describe_unknown(match_counts: Mapping[str, int]) -> str:
    def described(typed: str, count: int) -> str:
        if count:
            return f"{typed!r} (an alias of {count} genes)"
        return f"{typed[:40]!r} ({'a spreadsheet may have made a date of it' if _may_be_date(typed) else 'unknown'})"

    return abridged([described(*item) for item in match_counts.items()])
