"""Find the authors in a list or table as someone has saved it."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cache
from itertools import dropwhile

from citewalk.ingest.headed import Header, Row, check_width, plain, split_lines
from citewalk.ingest.identifiers import orcid_in
from citewalk.ingest.lists import Lines, best_of, splittings, under_header

_HEADINGS = {
    "author": r"(co)?authors?(name|list)?s?|fullnames?",
    "name": r"names?|(lab)?members?|researchers?|scientists?|person|people|pi|investigators?|query",
    "last": r"(author)?((last|family)(name)?|surname)s?",
    "first": r"(author)?((first|given)(name)?|forename)s?",
    "initials": r"initials",
    "id": r"orcid(id)?|authorid",
}
_INITIALS = r"(?:[^\W\d_a-z][-. ]{0,2}){1,3}"
_PUBMED_NAME = re.compile(
    rf"(?:[^\W\d_][\w'\u2019-]+ ){{0,3}}[^\W\d_][\w'\u2019-]+,? {_INITIALS}(?: (?:Jr|Sr|\d\w\w)\.?)?"
)
_TITLE_WORD = re.compile(
    r"(?i)[\d:(]|\b(list|labs?|authors?|members|names|people|team|staff|export(ed)?|table|report|sheet|my|our|of|for)\b"
)
_MOST_WORDS = 5
_LONGEST_NAME = 300

IsAuthor = Callable[[str], bool]


def authors_listed(lines: Lines, is_known: IsAuthor = lambda name: False) -> list[str]:
    """A line that names one author stays as it is. What may be a mistyped name is kept, to be reported as unknown."""
    is_author = cache(lambda name: 0 < len(name) < _LONGEST_NAME and (_has_form(name) or is_known(name)))
    header, below = under_header(lines, _key)
    if header and not any(is_author(line.strip()) for number, line in lines[: -len(below) - 1]):
        lines = below
        if len(list(filter(None, header.keys))) > 1:
            return list(_in_columns(header, lines, is_author))
    return _in_list([(number, line) for number, line in lines if not _key(line)], is_author)


def _has_form(name: str) -> bool:
    return bool(_PUBMED_NAME.fullmatch(name) and not _TITLE_WORD.search(name.rsplit(maxsplit=1)[0])) or (
        " " not in name and "," not in name and orcid_in(name) is not None
    )


def _key(heading: str) -> str | None:
    name = plain(heading)
    return next((key for key, pattern in _HEADINGS.items() if re.fullmatch(pattern, name)), None)


def _in_columns(header: Header, lines: Lines, is_author: IsAuthor) -> Iterator[str]:
    lasts = header.columns("last")
    # Beside a surname, `name` is the forename.
    given = header.columns("first", "initials", "name")
    columns = header.columns("author") or lasts or header.columns("name") or header.columns("id", "first")
    for row in split_lines(lines, header.separator):
        check_width(row, header)
        cell = row.cell(columns[0]) if columns else ""
        if cell and _key(cell) == header.keys[columns[0]]:
            continue
        if cell and columns == lasts:
            yield ", ".join(filter(None, (cell, row.first_of(given))))
        elif cell := cell or row.first_of(header.columns("id")):
            # PubMed's export has a whole byline in a cell, and ends it with a full stop.
            byline = cell.removesuffix(".") if re.search(r"[A-Z], \w\w", cell) else cell
            yield from _in_list([(row.line, " ".join(byline.split()))], is_author, has_titles=False)


def _in_list(lines: Lines, is_author: IsAuthor, has_titles: bool = True) -> list[str]:
    def named(row: Row) -> int:
        return sum(is_author(entry) for _, entry in _entries(row, is_author))

    rows = best_of(splittings(lines), named)
    if has_titles and any(map(named, rows)):
        rows = list(dropwhile(lambda row: not named(row) and _is_title(row), rows))
    # Where most rows have a surname and a forename in two columns, an unknown author has too.
    paired = Counter(at for row in rows for at, entry in _entries(row, is_author) if entry not in row.cells[at])
    pairs = {column for column, count in paired.items() if count > max(1, len(rows) / 2)}
    entries = [list(_entries(row, is_author, pairs)) for row in rows]
    filled = Counter(column for row in entries for column, _ in row)
    with_names = {column for row in entries for column, entry in row if is_author(entry)}
    # A column that most rows fill, but never with a name, holds something else, such as addresses.
    others = {column for column, count in filled.items() if with_names and count > max(1, len(rows) / 2)} - with_names
    typed = dict(lines)
    names = []
    for row, found in zip(rows, entries, strict=True):
        kept = [entry for column, entry in found if column not in others]
        line = typed[row.line].strip(" \t\n,;")
        is_whole_line = len(found) == 1 or not (named(row) or others or len(with_names) > 1)
        names += [line] if is_whole_line and not re.search('["\t]', line) else kept
    return names


def _entries(row: Row, is_author: IsAuthor, pairs: Container[int] = ()) -> Iterator[tuple[int, str]]:
    """The cells with their columns, but a surname and a forename side by side as one."""
    cells = [cell.strip(",; ") for cell in row.cells]
    column = 0
    while column < len(cells):
        cell, following = cells[column], cells[column + 1] if column + 1 < len(cells) else ""
        joined = f"{cell}, {following}"
        may_be_one = cell and following and not (is_author(cell) and is_author(following))
        if may_be_one and (column in pairs or is_author(joined)):
            yield column, joined
            column += 1
        elif cell:
            yield column, cell
        column += 1


def _is_title(row: Row) -> bool:
    text = " ".join(row.cells)
    return bool(_TITLE_WORD.search(text)) or len(text.split()) > _MOST_WORDS
