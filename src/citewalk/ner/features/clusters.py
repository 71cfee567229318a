"""Word clusters from unlabelled text, so that a rare word can borrow from those used like it.

A word's vector is the truncated SVD of its positive pointwise mutual information with its neighbours.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array, hstack

from citewalk.ner.features.templates import Template, Values
from citewalk.ner.features.words import Property, Words
from citewalk.text.codes import ABSENT, CodeIndex, Ids, codes_of

_SIZES = (32, 128, 512, 1500)
_DIMENSIONS = 50
_MOST_WORDS, _CONTEXT_WORDS = 200_000, 5_000
_SIDES = ((-1,), (1,), (-3, -2), (2, 3))
_WORDS_A_CLUSTER = 4  # at least
_STRENGTH = 0.7
_BRANCH = "inCluster"


class Clusters:
    def __init__(self, table: pl.DataFrame) -> None:
        self.table = table
        """The column `word`, and one of cluster numbers for each clustering. A word may be missing from some."""

    @classmethod
    def learn(cls, words: Words) -> "Clusters":
        # scikit-learn takes a second to import, which tagging should not pay.
        from sklearn.cluster import MiniBatchKMeans
        from threadpoolctl import threadpool_limits

        names, rows = _commonest(_key(words), words, _MOST_WORDS)
        columns = {"word": names}
        if sizes := [size for size in _SIZES if size * _WORDS_A_CLUSTER <= len(names)]:
            with threadpool_limits(1):  # sums must not depend on the number of cores
                vectors = _vectors(words, rows[words.tokens.word_ids], len(names))
                for size in sizes:
                    means = MiniBatchKMeans(size, init="random", n_init=1, batch_size=4096, random_state=0)
                    columns[str(size)] = pl.Series(means.fit_predict(vectors), dtype=pl.UInt16)
        return cls(pl.DataFrame(columns))

    def beside(self, other: "Clusters") -> tuple["Clusters", dict[str, str]]:
        """Both sets of clusterings, and the new names of the other's."""
        names = {name: f"{name}+{len(self.table.columns)}" for name in other.table.columns[1:]}
        table = self.table.join(other.table.rename(names), "word", "full", coalesce=True, maintain_order="left_right")
        return Clusters(table), names

    @staticmethod
    def renamed(template: str, names: Mapping[str, str]) -> str:
        position, branch, name = template.partition(f".{_BRANCH}.")
        return position + branch + names.get(name, name)

    @cached_property
    def _index(self) -> CodeIndex:
        return CodeIndex(codes_of(self.table["word"]))

    @cached_property
    def _values(self) -> dict[str, Values]:
        return {column.name: Values.of(column.cast(pl.String).fill_null("")) for column in self.table.drop("word")}

    def properties(self, words: Words) -> Iterator[Property]:
        found = self._index.find(codes_of(_key(words)))
        known = np.flatnonzero(found != ABSENT)
        for name, values in self._values.items():
            rows = known[self.table[name].gather(found[known]).is_not_null().to_numpy()]
            yield Property(Template(f"{_BRANCH}.{name}", values.at(found[rows]), rows, _STRENGTH), 2)


def _key(words: Words) -> pl.Series:
    return words.spelled.str.replace_all(r"\d+", "0")


def _commonest(forms: pl.Series, words: Words, most: int) -> tuple[pl.Series, Ids]:
    """The forms that occur more than once, and each word's place among them."""
    index = CodeIndex(codes_of(forms))
    counts = np.bincount(index.ids[words.tokens.word_ids], minlength=len(index))
    kept = np.argsort(-counts, kind="stable")[: min(most, np.sum(counts > 1))]
    places = np.full(len(index), ABSENT, np.int32)
    places[kept] = np.arange(len(kept))
    return forms.gather(index.firsts[kept]), places[index.ids]


def _vectors(words: Words, row_of_token: Ids, row_count: int) -> NDArray[np.float32]:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    contexts, column_of_word = _commonest(words.numberless, words, _CONTEXT_WORDS)
    sides = []
    for offsets in _SIDES:
        rows, columns = np.tile(row_of_token, len(offsets)), column_of_word[np.concatenate([*map(words.at, offsets)])]
        known = (rows != ABSENT) & (columns != ABSENT)
        pairs = coo_array((np.ones(known.sum(), np.float32), (rows[known], columns[known])), (row_count, len(contexts)))
        side = pairs.tocsr().tocoo()
        smoothed = side.sum(axis=0) ** 0.75
        side.data = np.log(side.data * smoothed.sum() / side.sum(axis=1)[side.row] / smoothed[side.col]).clip(0)
        sides.append(side)
    left, spread, _ = randomized_svd(normalize(hstack(sides, format="csr")), _DIMENSIONS, n_iter=3, random_state=0)
    vectors = normalize(left * np.sqrt(spread))
    return np.asarray(normalize(vectors - vectors.mean(axis=0)))
