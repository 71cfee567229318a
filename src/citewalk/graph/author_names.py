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

        parts = [_words(part) for part in re.split("[,;\t]", typed)]
        suffixes = {word.lower() for part in parts for word in part} & _SUFFIXES
        parts = [kept for part in parts if (kept := [w for w in part if w.lower() not in _SUFFIXES | _TITLES])]
        if len(parts) == 2:
            yield self._matches(parts[0], parts[1], suffixes)
        elif len(parts) == 1:
            words = parts[0]
            cuts = range(1, len(words))
            usual = [row for cut in cuts for row in self._matches(words[cut:], words[:cut], suffixes)]
            surname_first = [row for cut in cuts for row in self._matches(words[:cut], words[cut:], suffixes)]
            # `David Botstein` may be a Botstein David, but only one who has published as much is a rival.
            most = self._paper_counts[usual].max(initial=0)
            yield usual + [row for row in surname_first if self._paper_counts[row] >= most]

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

    def _matches(self, surname: list[str], given: list[str], suffixes: set[str]) -> list[int]:
        given = [piece for word in given for piece in word.split("-") if piece]
        initials = "".join(word[0] if _is_forename(word) else word for word in given).lower()
        forename = given[0].lower() if given and _is_forename(given[0]) else None
        possible, confirmed = [], []
        for row in self._by_surname.get(_surname_key(surname), []):
            author = self._authors.row(row, named=True)
            printed = fold(author["initials"] or "")
            # People leave out middle names when they spell a forename, but not when they type initials.
            fits = printed.startswith(initials) if forename else printed == initials
            if not fits or not suffixes <= set(author["folded"].split()):
                continue
            known = {re.split("[- ]", fold(name))[0] for name in author["forenames"] or []}
            if forename in known:
                confirmed.append(row)
            elif forename is None or all(len(name) <= 1 or name == printed for name in known):
                possible.append(row)
        return confirmed or possible


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9][A-Za-z0-9'-]*", anyascii(text))


def _surname_key(words: list[str]) -> str:
    return re.sub(_NOT_ALPHANUMERIC, "", "".join(words).lower())


def _is_forename(word: str) -> bool:
    """`David`, `ann` and `Li` are forenames; `D`, `gr` and `JAB` are initials."""
    return len(word) > 3 or (len(word) == 3 and not word.isupper()) or (len(word) == 2 and word.istitle())
