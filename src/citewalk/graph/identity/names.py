"""How well two printed names fit one person."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from citewalk.graph.folding import fold
from citewalk.graph.identity.forenames import Forenames, forenames_of

PRINTED = ("key", "last_name", "initials", "suffix", "forenames")
"""The columns that make a `Name`."""
TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_PARTICLES = {"van", "von", "der", "den", "del", "dos", "das", "ben", "bin", "abu", "della", "saint", "los", "las"}
_LETTERS = re.compile("[a-z0-9]+")


class Surname(NamedTuple):
    wholes: frozenset[str]
    """Without spaces and hyphens. Müller is both `muller` and `mueller`, but Xue is never `xu`."""
    keys: frozenset[str]
    """Those, and the parts of a compound."""

    def overlaps(self, other: "Surname") -> bool:
        """Whether one is the other, or a part of it."""
        return not (self.wholes.isdisjoint(other.keys) and other.wholes.isdisjoint(self.keys))


@lru_cache(1 << 17)
def surname_of(printed: str) -> Surname:
    if printed.isascii() and printed.isalpha():
        whole = frozenset([printed.lower()])
        return Surname(whole, whole)
    spellings = {printed, unicodedata.normalize("NFC", printed).lower().translate(TWO_LETTERS)}
    parts = [_LETTERS.findall(fold(spelling).replace("'", "")) for spelling in spellings]
    wholes = frozenset(map("".join, parts))
    return Surname(wholes, wholes | {word for words in parts for word in words if len(word) > 2} - _PARTICLES)


class Fit(IntEnum):
    NONE = 0
    INITIALS = 1
    """Another spelling, with no forenames to confirm it: `Fink G` and `Fink GR`."""
    PART = 2
    """The same forename, with a part of the surname or a suffix left out."""
    WHOLE = 3
    """The same last name and initials, or the same surname and forename."""


class Name:
    """One way in which a name is printed."""

    __slots__ = ("forenames", "initials", "key", "suffix", "surname")

    def __init__(
        self, key: str, last_name: str, initials: str | None, suffix: str | None, forenames: str | None
    ) -> None:
        self.key, self.surname = key, surname_of(last_name)
        self.initials, self.suffix = _folded(initials), _folded(suffix)
        self.forenames: Forenames = forenames_of(forenames, initials)

    def contradicts(self, other: "Name") -> bool:
        """Whether the forenames, initials or suffixes cannot be one person's."""
        if self.key != other.key and not (
            _extends(self.initials, other.initials) and _extends(self.suffix, other.suffix)
        ):
            return True
        return not self.forenames.agree(other.forenames)

    def fit(self, other: "Name") -> Fit:
        if self.contradicts(other):
            return Fit.NONE
        if self.key == other.key:
            return Fit.WHOLE
        if not self.surname.overlaps(other.surname):
            return Fit.NONE
        if self.forenames.readings.isdisjoint(other.forenames.readings):
            return Fit.INITIALS
        is_whole = self.suffix == other.suffix and not self.surname.wholes.isdisjoint(other.surname.wholes)
        return Fit.WHOLE if is_whole else Fit.PART

    def resembles(self, other: "Name", loosely: bool) -> bool:
        """Whether a shared ORCID is more likely the person's own than a publisher's slip."""
        if self.key != other.key and self.surname.keys.isdisjoint(other.surname.keys):
            # The surname was taken for a forename, or begins elsewhere.
            return self._has_surname_of(other) and other._has_surname_of(self)
        if self.forenames.words and other.forenames.words:
            return self.forenames.are_near(other.forenames) if loosely else self.forenames.resemble(other.forenames)
        return self.initials[:1] in other.initials or other.initials[:1] in self.initials

    def _has_surname_of(self, other: "Name") -> bool:
        return not other.surname.keys.isdisjoint([*self.forenames.words, "".join(self.forenames.words)])


@lru_cache(1 << 12)
def _folded(text: str | None) -> str:
    return "".join(_LETTERS.findall(fold(text or "")))


def first_initial(initials: str | None) -> str:
    return _folded(initials)[:1]


def _extends(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
