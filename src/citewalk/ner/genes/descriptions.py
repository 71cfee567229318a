"""What the genes' descriptions say about a text."""

import math
import re
from collections import Counter
from collections.abc import Set
from functools import cache

import polars as pl

_STEM = re.compile(r"\b([a-z][a-z0-9]{2,5})[a-z0-9]*")  # six letters are stem enough
_WORD = re.compile("[a-z]{5}")
_MOST_WORDS_IN_A_NAME = 5
_MOST_USERS_OF_A_NAME = 4


def stems(text: str) -> set[str]:
    return set(_STEM.findall(text.lower()))


class Descriptions:
    def __init__(self, genes: pl.DataFrame) -> None:
        texts = genes["description"].fill_null("").str.to_lowercase()
        self._texts, self._openings = texts, texts.str.extract(r"^(.*?)(?:;| \(|$)").fill_null("").to_list()
        self._stems = [stems(text) for text in texts]
        counts = Counter(stem for own in self._stems for stem in own)
        self._rarity = {stem: math.log((len(texts) + 1) / count) for stem, count in counts.items()}
        self.users = cache(self._count_users)
        """How many descriptions use a name. One that many use, such as "protein kinase", names a class."""

    def spelled_out_names(self) -> list[tuple[int, str]]:
        """The genes whose description opens with a name that few others use, such as "Galactokinase; ..."."""
        short = {name for name in self._openings if name.count(" ") < _MOST_WORDS_IN_A_NAME and _WORD.search(name)}
        if not short:
            return []
        used = self._texts.str.extract_many(sorted(short), overlapping=True).list.unique()
        counts = Counter(used.explode().to_list())
        return [(gene, name) for gene, name in enumerate(self._openings) if 0 < counts[name] <= _MOST_USERS_OF_A_NAME]

    def are_twins(self, one: int, other: int) -> bool:
        """Whether two genes are described alike, as are two copies that make one protein."""
        return bool(self._openings[one] == self._openings[other] != "")

    def fit(self, gene: int, text_stems: Set[str]) -> float:
        """How much of a gene's description a text has, from 0 to 1. Rare words count most."""
        own = self._stems[gene]
        whole = math.fsum(map(self._rarity.__getitem__, own))
        return math.fsum(map(self._rarity.__getitem__, own & text_stems)) / whole if whole else 0.0

    def shared(self, gene: int, words: str) -> float:
        """The share of these words that the gene's description has."""
        wanted = stems(words)
        return len(wanted & self._stems[gene]) / max(len(wanted), 1)

    def _count_users(self, name: str) -> int:
        return int(self._texts.str.contains(name, literal=True).sum())
