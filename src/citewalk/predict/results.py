"""Recommendations as users get them: with names and ids, never row numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
import polars as pl

from citewalk.errors import NameLookupError
from citewalk.graph.walks.ranking import Keys, unpack
from citewalk.predict.reasons import Contribution, Path

Reasons = tuple[list[Path], list[Contribution]]

_ROWS_A_FRAME = 250_000
_REASON_COLUMNS = {
    "paths": pl.List(pl.Struct({"text": pl.String, "nodes": pl.List(pl.String), "strength": pl.Float32})),
    "contributions": pl.List(pl.Struct({"source": pl.String, "share": pl.Float32})),
}


class Recommendation(NamedTuple):
    query: str
    """The query as it was typed."""
    rank: int
    gene_id: str
    symbol: str
    score: float
    """Compares within one query only."""
    systematic_name: str | None
    matched: str
    """The names of the nodes that the query was taken to mean."""
    description: str | None
    paths: Sequence[Path] = ()
    """With `explain`: the strongest ways from the query to the gene."""
    contributions: Sequence[Contribution] = ()
    """With `explain`: the main parts of the score."""


class Failure(NamedTuple):
    """A query of a batch that could not be answered."""

    query: str
    error: NameLookupError


@dataclass(frozen=True, eq=False)
class Recommendations:
    """The answers to some queries, in their order and best first. Iterates as `Recommendation`s."""

    _queries: pl.DataFrame  # `query` and `matched`
    _genes: pl.DataFrame
    _keys: Keys
    _reasons: list[Reasons] | None
    failures: list[Failure]
    model: str
    """The model that answered."""

    def __len__(self) -> int:
        return int(np.count_nonzero(self._keys))

    def __iter__(self) -> Iterator[Recommendation]:
        rows = (row for frame in self._plain_frames() for row in frame.iter_rows())
        reasons = repeat(()) if self._reasons is None else self._reasons
        return (Recommendation(*row, *more) for row, more in zip(rows, reasons, strict=False))

    def __repr__(self) -> str:
        return f"<Recommendations: {len(self):,} genes for {self.answered:,} queries, {len(self.failures):,} failures>"

    @property
    def answered(self) -> int:
        """How many queries were understood."""
        return len(self._queries)

    @property
    def without_genes(self) -> list[str]:
        """The queries that were understood, but for which no gene has a score."""
        return self._queries["query"].filter(pl.Series(np.count_nonzero(self._keys, axis=1) == 0)).to_list()

    def to_frame(self) -> pl.DataFrame:
        return pl.concat(self.frames())

    def frames(self) -> Iterator[pl.DataFrame]:
        """The same table in pieces, for results too large to hold with their text. At least one."""
        if self._reasons is None:
            return self._plain_frames()
        rows = [[[item._asdict() for item in items] for items in reasons] for reasons in self._reasons]
        return iter([pl.concat(self._plain_frames()).hstack(pl.DataFrame(rows, _REASON_COLUMNS, orient="row"))])

    def _plain_frames(self) -> Iterator[pl.DataFrame]:
        step = max(_ROWS_A_FRAME // max(self._keys.shape[1], 1), 1)
        for first in range(0, max(self.answered, 1), step):
            keys = self._keys[first : first + step]
            queries, places = np.nonzero(keys)
            genes, scores = unpack(keys[queries, places])
            yield (
                self._genes.select("symbol", "systematic_name", "description", gene_id="id")[genes]
                .hstack(self._queries[queries + first])
                .with_columns(rank=pl.Series(places + 1), score=pl.Series(scores))
                .select(name for name in Recommendation._fields if name not in _REASON_COLUMNS)
            )
