"""64-bit codes that stand in for strings and their sequences, and a table to look them up in.

Codes last for one process and are never stored.
"""

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

Codes = NDArray[np.uint64]
Ids = NDArray[np.int32]

ABSENT = -1
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def codes_of(strings: pl.Series) -> Codes:
    return strings.hash().to_numpy(writable=True)  # Numba would compile again for a read-only array


@njit(cache=True, nogil=True)
def followed_by(firsts: Codes, seconds: Codes) -> Codes:
    """The codes of sequences, each grown by one item."""
    grown: Codes = (firsts ^ (firsts >> np.uint64(29))) * MULTIPLIER + seconds
    return grown


class CodeIndex:
    """Numbers the distinct codes in the order in which they first appear."""

    def __init__(self, codes: Codes) -> None:
        self._table, self.ids, self.firsts = _number(codes)
        self._distinct = codes[self.firsts]

    def __len__(self) -> int:
        return len(self.firsts)

    def find(self, codes: Codes, first: int = 0) -> Ids:
        """Each code's number counted from `first`, or ABSENT."""
        ids: Ids = _find(self._table, self._distinct, codes, first)
        return ids


@njit(cache=True, nogil=True, inline="always")
def _place(table: Ids, distinct: Codes, code: np.uint64) -> np.uint64:
    last = np.uint64(len(table) - 1)
    place = (code * MULTIPLIER >> np.uint64(32)) & last
    while table[place] != ABSENT and distinct[table[place]] != code:
        place = (place + np.uint64(1)) & last
    return place


@njit(cache=True, nogil=True)
def _number(codes: Codes) -> tuple[Ids, Ids, Ids]:
    ids, firsts, distinct = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32), np.empty_like(codes)
    table, count, row = np.full(1024, ABSENT, np.int32), 0, 0
    while True:
        while row < len(codes) and 3 * count < len(table):
            place = _place(table, distinct, codes[row])
            if table[place] == ABSENT:
                table[place], firsts[count], distinct[count] = count, row, codes[row]
                count += 1
            ids[row] = table[place]
            row += 1
        if row == len(codes):
            return table, ids, firsts[:count].copy()
        table = np.full(4 * len(table), ABSENT, np.int32)
        for known in range(count):
            table[_place(table, distinct, distinct[known])] = known


@njit(cache=True, nogil=True)
def _find(table: Ids, distinct: Codes, codes: Codes, first: int) -> Ids:
    ids = np.empty(len(codes), np.int32)
    for row in range(len(codes)):
        found = table[_place(table, distinct, codes[row])]
        ids[row] = ABSENT if found == ABSENT else first + found
    return ids
