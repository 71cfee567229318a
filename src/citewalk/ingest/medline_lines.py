"""The lines of a MEDLINE file, gathered into records of tagged values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from citewalk.ingest.records import FormatError, Skip
from citewalk.ingest.text import numbered_lines

MOST_LINES = 200_000

_TAGGED = re.compile(r"\ufeff?([A-Z]{2,4}) {0,2}-(?:\s|$|(?<=PMID-))")
_PROSE = ("TI", "BTI", "TT", "AB", "OAB", "AD", "COIS", "CI")


class Entry(NamedTuple):
    line: int
    fields: list[tuple[str, str]]


@dataclass
class _Open:
    line: int
    fields: list[tuple[str, list[str]]] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)

    def is_ended_by(self, tag: str, after_gap: bool) -> bool:
        """Blank lines alone do not tell: mail drops them, and badly converted line ends put one after each line."""
        if tag == "PMID":
            return self.tags != {"PMC"}  # with which PMC's records open
        if tag == "PMC":
            return after_gap or "PMC" in self.tags or "SO" in self.tags
        return after_gap and "SO" in self.tags

    def closed(self) -> Entry:
        return Entry(self.line, [(tag, " ".join(filter(None, pieces))) for tag, pieces in self.fields])


def entries(stream: BinaryIO) -> Iterator[Entry | Skip]:
    record: _Open | None = None
    has_closing_lines = False
    last_number, last_step, last_line = 0, 1, ""
    for number, line in numbered_lines(stream):
        if line.isspace():
            continue
        step = number - last_number
        after_gap = step > last_step
        last_number, last_step, last_line = number, step, line
        tagged = _TAGGED.match(line)
        if tagged and (record or tagged[1] in ("PMID", "PMC")):
            if record and record.is_ended_by(tagged[1], after_gap):
                has_closing_lines = has_closing_lines or "SO" in record.tags
                yield record.closed()
                record = None
            record = record or _Open(number)
            record.tags.add(tagged[1])
            record.fields.append((tagged[1], [line[tagged.end() :].strip()]))
        # A line break within an abstract or an address leaves the next line without its indent.
        elif record and (line[0] in " \t" or record.fields[-1][0] in _PROSE):
            record.fields[-1][1].append(line.strip())
        else:
            yield Skip("lines", "the line has no MEDLINE tag", number)
        if record and number - record.line > MOST_LINES:
            raise FormatError(record.line, f"this record has over {MOST_LINES:,} lines; mend or remove it")
    if record:
        if _is_cut_off(record, has_closing_lines, last_line):
            cause = "the last record lacks its closing SO line, so the file was cut off; download it again"
            raise FormatError(last_number, cause)
        yield record.closed()


def _is_cut_off(record: _Open, has_closing_lines: bool, last_line: str) -> bool:
    """An article ends with SO and a book with its id. Records that other programs wrote may have neither."""
    if "SO" in record.tags or last_line.rstrip().endswith("[bookaccession]"):
        return False
    is_export = not record.tags.isdisjoint(("OWN", "STAT"))
    ends_within_line = not last_line.endswith("\n")
    return (has_closing_lines and "BTI" not in record.tags) or (is_export and ends_within_line)
