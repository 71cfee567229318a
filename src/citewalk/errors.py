"""Everything that citewalk raises or warns about. Each message gives the cause and the remedy."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class CitewalkError(Exception):
    """Base of all errors that a user can cause or mend."""


class CitewalkWarning(UserWarning):
    """Base of all warnings, so that callers can silence them or make them fatal."""


class OptionError(CitewalkError, ValueError):
    """An option has a value that makes no sense."""


class StoreError(CitewalkError):
    """The database is missing, unreachable or cannot be written."""


class QueryError(CitewalkError):
    """A Cypher query was refused, by citewalk or by the database."""


class FetchError(CitewalkError):
    """A service is out of reach or answers wrongly. What has arrived is kept for the next try."""


class InputFileError(CitewalkError):
    """A file cannot be read. Nothing was loaded."""

    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}" if line else f"{path}: {cause}")
        self.path, self.line, self.cause = path, line, cause


class TooLittleHistoryError(CitewalkError):
    """A model cannot be trained, for want of earlier years with enough papers."""

    def __init__(self) -> None:
        super().__init__(
            "the graph has too little history to train on; load more years of papers with their genes, "
            "or choose a walk such as --model full"
        )


class Candidate(NamedTuple):
    """Something that a typed name may have meant."""

    id: str
    name: str
    detail: str

    def __str__(self) -> str:
        return f"{self.name} ({self.detail})"


class NameLookupError(CitewalkError, LookupError):
    """A typed name does not lead to exactly one usable node."""

    def __init__(self, message: str, candidates: Sequence[Candidate] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)


class UnknownNameError(NameLookupError):
    """Nothing has this name; `candidates` holds the nearest."""


class AmbiguousNameError(NameLookupError):
    """Several nodes have this name; `candidates` holds them."""


def abridged(names: Sequence[str], shown: int = 8) -> str:
    """A list short enough for a message."""
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")
