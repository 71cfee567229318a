"""How features are described before any has a number.

A feature's name is a path in a tree, as in the thesis: a template such as `LeftToken.1.lowerCase.isWord`, and a value
such as `professor`. Values travel as codes, and are spelled out only for the features that a model keeps.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.text.codes import Codes, Ids, codes_of, followed_by

Places = NDArray[np.integer]


class Values(NamedTuple):
    """A column of strings. Only `beside` may put a space in one."""

    codes: Codes
    spell: Callable[[Places], pl.Series]

    @classmethod
    def of(cls, strings: pl.Series | Sequence[str]) -> "Values":
        series = pl.Series(strings, dtype=pl.String)
        return cls(codes_of(series), series.gather)

    @classmethod
    def parsed(cls, spelled: pl.Series) -> "Values":
        """From strings that `spell` gave."""
        parts = spelled.str.split(" ")
        lengths, codes = parts.list.len().to_numpy(), codes_of(parts.list.first())
        for place in range(1, lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > place)
            codes[longer] = followed_by(codes[longer], codes_of(parts.gather(longer).list.get(place)))
        return cls(codes, spelled.gather)

    def at(self, places: Places) -> "Values":
        return Values(self.codes.take(places), lambda asked: self.spell(places[asked]))

    def beside(self, other: "Values") -> "Values":
        """Pairs. `other` must not hold pairs itself."""
        return Values(followed_by(self.codes, other.codes), lambda asked: self.spell(asked) + " " + other.spell(asked))


class Template(NamedTuple):
    name: str
    values: Values
    rows: Places | None = None  # the row that has each value; None for one value a row
    strengths: NDArray[np.floating] | float = 1.0


class Family(NamedTuple):
    """Templates over the same rows, which are the tokens themselves or something that tokens share."""

    templates: Sequence[Template]
    row_of_token: Ids | None = None
    row_count: int = 0


def position(offset: int) -> str:
    return f"{'Left' if offset < 0 else 'Right'}Token.{abs(offset)}" if offset else "CurrentToken"
