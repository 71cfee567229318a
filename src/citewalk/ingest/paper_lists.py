"""Find the papers in a list or table as someone has saved it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citewalk.errors import abridged
from citewalk.ingest.cells import whole_number
from citewalk.ingest.headed import Header, Row, check_width, plain, split_lines
from citewalk.ingest.lists import Lines, best_of, splittings, under_header
from citewalk.ingest.paper_cells import entries_in, paper_key, typed_paper, why_no_paper
from citewalk.ingest.records import FormatError

_KINDS = {"PMID": ("pmid", "a PMID"), "PMC": ("pmcid", "a PMC id"), "DOI": ("doi", "a DOI")}
_OTHER_NUMBERS = re.compile(r"(ncbi|entrez)?gene(id)?s?|entrez(id)?|isbn|year|tax(on)?(id)?")
# 1,234,567 is one number, since nobody lists PMID 1 with 234 and 567.
_GROUPED = re.compile(r"(?<![\w./-])(?<!\d,)(?:\d\d?(?:,\d{3}){2}|\d{1,3}(?:,\d{3})?,0\d\d(?:,\d{3})?)(?!,?\d)")
_PERHAPS_GROUPED = re.compile(r'"?\d{1,3},\d{3}"?[\s,;]*')
_DECIMAL_COMMA = re.compile(r"(?<=\b\d),(?=\d+[Ee]\+\d)")
_WORD = re.compile(r"(?<![^\s(])[^\W\d_]{2,}(?![^\s,;:.)])")
_LABELS = re.compile(r"(?i)\b(PMID|PMCID|PubMed( ID)?|DOI|and)s?\b")
_IN_WORDS = re.compile(r"(?i)^\d{7,9}(?=:? +[^\W\d])|\bPMID[-: ]*\d+|\bPMC\d+")
_YEARS = range(1900, 2100)
_SMALL = 10_000


class Rejected(NamedTuple):
    line: int
    typed: str
    cause: str

    def __str__(self) -> str:
        return f"line {self.line} ({f'{self.typed[:40]!r} is ' if self.typed else ''}{self.cause})"


class Listed(NamedTuple):
    papers: list[str]
    """Written as a Paper's id is, each once, in the file's order."""
    rejected: list[Rejected]


def papers_listed(lines: Lines, kinds: tuple[str, ...]) -> Listed:
    """`kinds` are those of PMID, PMC and DOI that are wanted, the preferred first."""
    header, lines = under_header(lines, _key)
    lines = _ungrouped(lines)
    if header and len(list(filter(None, header.keys))) > 1:
        found = list(_in_columns(header, lines, kinds))
    else:
        if header and "other" in header.keys:
            raise FormatError(header.line, "by its heading this is no list of papers; give a column PMID")
        found = list(_in_list(lines, "pmcid" if header and "pmcid" in header.keys else "pmid", kinds))
    papers = list(dict.fromkeys(item for item in found if isinstance(item, str)))
    rejected = [item for item in found if isinstance(item, Rejected)]
    if not papers:
        why = f": {abridged(list(map(str, rejected)), 3)}" if rejected else ""
        raise FormatError(None, f"no paper is listed{why}; give {_KINDS[kinds[0]][1]} on each line")
    return Listed(papers, rejected)


def _key(heading: str) -> str | None:
    return "other" if _OTHER_NUMBERS.fullmatch(plain(heading)) else paper_key(heading)


def _ungrouped(lines: Lines) -> Lines:
    """Without the commas inside numbers, which would pass for a list's."""
    lines = [(number, _DECIMAL_COMMA.sub(".", line)) for number, line in lines]
    joined = [(number, _GROUPED.sub(lambda digits: digits[0].replace(",", ""), line)) for number, line in lines]
    for number, line in lines if joined == lines else ():
        if _PERHAPS_GROUPED.fullmatch(line) and '"' not in line:
            raise FormatError(number, f"{line.strip()!r} may be one PMID or two; give one a line, without commas")
    return [(n, line.replace(",", "") if _PERHAPS_GROUPED.fullmatch(line) else line) for n, line in joined]


def _in_columns(header: Header, lines: Lines, kinds: tuple[str, ...]) -> Iterator[str | Rejected]:
    columns = header.columns(*(_KINDS[kind][0] for kind in kinds)) or header.columns("paper")
    if not columns:
        raise FormatError(header.line, f"this table has no column {_KINDS[kinds[0]][0].upper()}; name one so")
    for row in split_lines(lines, header.separator):
        check_width(row, header)
        column = next((column for column in columns if row.cell(column)), None)
        if column is None:
            yield Rejected(row.line, "", f"it lacks {_KINDS[kinds[0]][1]}")
        elif _key(row.cell(column)) != header.keys[column]:
            yield from _in_cell(row.line, row.cell(column), header.keys[column], kinds)


def _in_list(lines: Lines, key: str, kinds: tuple[str, ...]) -> Iterator[str | Rejected]:
    rows = best_of(splittings(lines), lambda row: sum(bool(typed_paper(cell)) for cell in row.cells if cell))
    rows = [row for row in rows if not _is_heading(row)]
    first = next((place for place, row in enumerate(rows) if not _is_title(row, rows[-1])), 0)
    rows = rows[first:]
    columns = _columns_of_ids(rows)
    for row in rows:
        cells = row.cells if columns is None else [cell for cell in map(row.cell, columns) if cell][:1]
        if not cells:
            yield Rejected(row.line, "", f"it lacks {_KINDS[kinds[0]][1]}")
        elif columns is None and _is_citation(cells):
            cells = [" ".join(cells)]
        for cell in filter(None, cells):
            if whole_number(cell) in _YEARS and any(map(_is_in_words, cells)):
                yield Rejected(row.line, cell, "a year")
            else:
                yield from _in_cell(row.line, cell, key, kinds)


def _is_citation(cells: list[str]) -> bool:
    """Words with a labelled id, whose commas and semicolons part nothing."""
    has_bare_id = any(cell.isdigit() and not _is_small(cell) for cell in cells)
    return not has_bare_id and any(map(_is_in_words, cells)) and _IN_WORDS.search(" ".join(cells)) is not None


def _is_heading(row: Row) -> bool:
    return not row.cells[0][-1:].isdigit() and all(paper_key(cell) for cell in row.cells if cell)


def _is_in_words(cell: str) -> bool:
    return not cell.isdigit() and _WORD.search(_LABELS.sub("", cell)) is not None and not typed_paper(cell)


def _is_title(row: Row, last: Row) -> bool:
    """Words, perhaps with a year or a count. A year alone is one too, above larger numbers."""
    numbers = [whole_number(cell) or 0 for cell in row.cells if cell]
    if len(numbers) == 1 and numbers[0] in _YEARS:
        return any((whole_number(cell) or 0) > 100 * _SMALL for cell in last.cells)
    text = " ".join(row.cells)
    has_id = _IN_WORDS.search(text) or any(typed_paper(cell) and not _is_small(cell) for cell in row.cells if cell)
    is_data = whole_number(row.cells[0]) not in (None, *_YEARS) or "isbn" in text.lower()
    return _WORD.search(text) is not None and not (has_id or is_data)


def _is_small(cell: str) -> bool:
    return 0 < (whole_number(cell) or 0) < _SMALL


def _columns_of_ids(rows: list[Row]) -> list[int] | None:
    """In a table without known headings, where the papers are. None if the rows are just a list."""
    filled = [list(filter(None, cells)) for cells in _columns(rows)]
    full = {place: cells for place, cells in enumerate(filled) if 2 * len(cells) > len(rows)}
    if len(rows) < 2 or len(full) < 2:
        return None
    with_ids = [place for place, cells in full.items() if 2 * sum(map(bool, map(typed_paper, cells))) >= len(cells)]
    # Years, counts and row numbers are small.
    likely = [place for place in with_ids if not all(map(_is_small, full[place]))]
    likely = likely or [place for place in with_ids if not all(whole_number(cell) in _YEARS for cell in full[place])]
    if not likely or likely == list(full):
        return None
    numeric = [place for place in likely if whole_number(full[place][0])]
    if len(numeric) > 1:
        cause = f"columns {numeric[0] + 1} and {numeric[1] + 1} both look like PMIDs"
        raise FormatError(rows[0].line, f"{cause}; put the heading PMID above the one that you mean")
    return sorted(likely, key=lambda place: place not in numeric)


def _columns(rows: list[Row]) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in range(max((len(row.cells) for row in rows), default=0))]
    for row in rows:
        for column, cell in zip(columns, row.cells, strict=False):
            column.append(cell)
    return columns


def _in_cell(line: int, cell: str, key: str, kinds: tuple[str, ...]) -> Iterator[str | Rejected]:
    cell = cell.partition(" #")[0].strip()
    if _is_in_words(cell):
        # Among words, only a label or the first place tells an id from a year or a page.
        labelled = _IN_WORDS.findall(cell)
        entries = [entry for entry in labelled if typed_paper(entry).startswith(kinds)] or labelled or [cell]
    else:
        entries = entries_in(cell.replace(" and ", " "))
    for entry in entries:
        paper = typed_paper(entry, key)
        kind = paper.partition(":")[0]
        if kind in kinds:
            yield paper
        else:
            cause = f"{_KINDS[kind][1]}, not {_KINDS[kinds[0]][1]}" if paper else why_no_paper(entry)
            yield Rejected(line, entry, cause)
