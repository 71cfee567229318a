"""Match a person's name, as someone types it, with names as PubMed prints them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from citewalk.graph.folding import fold, fold_column

_SUFFIXES = {"jr", "sr", "2nd", "3rd", "4th", "ii", "iii"}
_TITLES = {"dr", "prof", "professor"}
_NOT_ALPHANUMERIC = "[^a-z0-9]"

_Match = tuple[int, bool]  # an author's row, and whether the reading is sure


class AuthorNames:
    def __init__(self, authors: pl.DataFrame, paper_counts: NDArray[np.int32]) -> None:
        self._authors, self._paper_counts = authors, paper_counts
        order = authors["folded"].arg_sort()
        self._sorted_rows, self._sorted_names = order.to_numpy(), authors["folded"][order].to_list()

    def readings(self, typed: str) -> Iterator[list[int]]:
        """The rows that match each way to read the name, from the most literal way to the least."""
        folded = fold(typed.strip('";'))
        first, last = bisect_left(self._sorted_names, folded), bisect_right(self._sorted_names, folded)
        yield sorted(self._sorted_rows[first:last].tolist())

        parts = [words for part in re.split("[,;\t]", typed) if (words := _words(part))]
        case_tells = not (typed.islower() or typed.isupper())
        yield self._choose(self._splits(parts, set(), case_tells))
        # Only now, because `JR` and `DR` are also initials.
        suffixes = {word.lower() for part in parts for word in part} & _SUFFIXES
        bare = [kept for part in parts if (kept := [w for w in part if w.lower() not in _SUFFIXES | _TITLES])]
        yield self._choose(self._splits(bare, suffixes, case_tells))

    def _splits(self, parts: list[list[str]], suffixes: set[str], case_tells: bool) -> Iterator[_Match]:
        if len(parts) == 2:
            yield from self._matches(parts[0], parts[1], suffixes, case_tells, usual_order=True)
        elif len(parts) == 1:
            (words,) = parts
            for cut in range(1, len(words)):
                yield from self._matches(words[cut:], words[:cut], suffixes, case_tells, usual_order=True)
                yield from self._matches(words[:cut], words[cut:], suffixes, case_tells, usual_order=False)

    def _choose(self, matches: Iterator[_Match]) -> list[int]:
        """The sure matches, with the doubtful ones who have published as much as rivals."""
        found = list(matches)
        sure = [row for row, is_sure in found if is_sure]
        if not sure:
            return []
        most = self._paper_counts[sure].max()
        return sure + [row for row, is_sure in found if not is_sure and self._paper_counts[row] >= most]

    def same_surname(self, typed: str) -> list[int]:
        """Authors whose surname is the whole name, or its start or end."""
        words = _words(typed)
        cuts = range(len(words))
        surnames = [words[cut:] for cut in cuts] + [words[:cut] for cut in reversed(cuts)]
        keys = (key for key in map(_surname_key, surnames) if len(key) > 1)
        return list(dict.fromkeys(row for key in keys for row in self._by_surname.get(key, [])))

    @cached_property
    def _by_surname(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        keys = fold_column(self._authors["last_name"]).str.replace_all(_NOT_ALPHANUMERIC, "")
        for row, key in enumerate(keys.to_list()):
            rows[key].append(row)
        return rows

    def _matches(
        self, surname: list[str], given: list[str], suffixes: set[str], case_tells: bool, usual_order: bool
    ) -> list[_Match]:
        given = [piece for word in given for piece in word.split("-") if piece]
        first = given[0].lower()
        as_initials = None if case_tells and _is_forename(given[0], True) else "".join(given).lower()
        # People leave out middle names when they spell a forename, but not when they type initials.
        abridged = first[0] + "".join(word[0] if _is_forename(word, case_tells) else word for word in given[1:]).lower()
        # `Martin Luther` is hardly a Luther Martin, and the `da` of `smith, da` may be initials.
        is_plain = usual_order and (case_tells or len(first) > 2)
        by_initials, confirmed, possible = [], [], []
        for row in self._by_surname.get(_surname_key(surname), []):
            author = self._authors.row(row, named=True)
            printed = fold(author["initials"] or "")
            if not suffixes <= set(author["folded"].split()):
                continue
            if printed == as_initials:
                by_initials.append((row, True))
            elif _is_forename(given[0], case_tells) and printed.startswith(abridged):
                known = {re.split("[- ]", fold(name))[0] for name in author["forenames"] or []}
                if first in known:
                    confirmed.append((row, True))
                elif all(len(name) <= 1 or name == printed for name in known):
                    possible.append((row, is_plain))
        return by_initials + (confirmed or possible)


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9][A-Za-z0-9'-]*", anyascii(text))


def _surname_key(words: list[str]) -> str:
    return re.sub(_NOT_ALPHANUMERIC, "", "".join(words).lower())


def _is_forename(word: str, case_tells: bool) -> bool:
    """Whether it may be one: `David`, `ann` and `Li` may, but not `D`, `gr` or the `JAB` of `Smith JAB`."""
    if len(word) == 1 or (case_tells and len(word) <= 3 and word.isupper()):
        return False
    return len(word) > 3 or re.search("[aeiouy]", word.lower()) is not None
