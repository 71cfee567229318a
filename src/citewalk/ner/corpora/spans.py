"""Check the mentions that a file states against its text."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from pathlib import Path

from citewalk.errors import InputFileError
from citewalk.text.document import Mention

UNTYPED = "ENTITY"
"""The label of a mention whose file gives none."""
Span = tuple[int, int]

_REACH = 10
_ENOUGH_TO_JUDGE = 500
_CONFIDENCE = re.compile(r"0|1|[01]\.\d+|\d(\.\d+)?e-\d+")


def in_order(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=itemgetter(0, 1, 2))


def confidence_in(cell: str | None) -> float | None:
    return float(cell) if cell and _CONFIDENCE.fullmatch(cell) else None


def identifier_in(cell: str | None) -> str | None:
    """BC5CDR writes -1 for a mention that has none."""
    cell = (cell or "").strip()
    return None if cell in ("", "-", "-1", "None") else cell


def fits(text: str, pieces: Sequence[Span], quoted: str | None) -> bool:
    """Whether the pieces lie in the text and read as quoted, apart from white space."""
    if not all(0 <= start < end <= len(text) for start, end in pieces):
        return False
    found = "".join(text[start:end] for start, end in pieces)
    return not quoted or found == quoted or "".join(found.split()) == "".join(quoted.split())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


class OffsetCheck:
    """Mends or drops the odd mention with bad offsets, and refuses a file in which most are bad."""

    def __init__(self) -> None:
        self._mended = self._dropped = 0
        self._first: InputFileError | None = None
        self.begin(Path())

    def begin(self, path: Path) -> None:
        self._path, self._checked, self._bad = path, 0, 0
        self._first_in_file: InputFileError | None = None

    def span(self, text: str, start: int, end: int, quoted: str | None, line: int | None) -> Span | None:
        if 0 <= start < end <= len(text) and text[start:end] == quoted:
            self._checked += 1
            return start, end
        return self.enclosing(text, [(start, end)], quoted, line)

    def enclosing(self, text: str, pieces: Sequence[Span], quoted: str | None, line: int | None) -> Span | None:
        """A discontinuous mention runs from its first piece to its last."""
        self._checked += 1
        start, end = min(start for start, _ in pieces), max(end for _, end in pieces)
        if fits(text, pieces, quoted) or (len(pieces) > 1 and fits(text, [(start, end)], quoted)):
            return start, end
        self._bad += 1
        if self._first_in_file is None:
            found = f"give {text[start:end][:60]!r}, not {quoted!r}"
            fault = found if 0 <= start < end <= len(text) else f"are no span of a text of {len(text):,} characters"
            self._first_in_file = InputFileError(self._path, line, f"the offsets {start} to {end} {fault}")
            self._first = self._first or self._first_in_file
        if self._checked >= _ENOUGH_TO_JUDGE:
            self.judge()
        for place in sorted(range(max(start - _REACH, 0), start + _REACH + 1), key=lambda place: abs(place - start)):
            if quoted and text.startswith(quoted, place):
                self._mended += 1
                return place, place + len(quoted)
        if quoted and 0 <= start < end <= len(text) and _letters(text[start:end]) == _letters(quoted):
            self._mended += 1
            return start, end
        self._dropped += 1
        return None

    def judge(self) -> None:
        if (first := self._first_in_file) and 2 * self._bad > self._checked:
            share = f"{self._bad:,} of {self._checked:,} mentions are misplaced"
            remedy = "count characters from 0, with the end exclusive, in the text as it was labelled"
            raise InputFileError(first.path, first.line, f"{first.cause}, and {share}; {remedy}")

    def summary(self) -> str | None:
        if self._first is None:
            return None
        return (
            f"mentions with bad offsets: {self._mended + self._dropped:,}, of which {self._mended:,} were matched to "
            f"the text nearby and {self._dropped:,} left out (first in {self._first})"
        )
