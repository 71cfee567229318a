"""Features of a word's spelling. Each is computed once for all the word's occurrences."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.ner.crf.spans import runs
from citewalk.ner.features.templates import Family, Template, Values, position
from citewalk.text.codes import Ids
from citewalk.text.tokens import Tokens

_GREEK = r"(?i:alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega|\p{Greek})"
_ROMAN = "I{1,3}|IV|VI{0,3}|IX|XI{0,3}"
_ENDING = r"^(.{3,}?)(ations?|ated?|ates|ating|ing|ed|es|s|e|ions?|ly)$"
_LONGEST_SPELLED = 40  # the rest of a longer word, such as a DNA sequence, gives no n-grams
_GRAM_STRENGTH = 0.5
_KINDS = {"Lu": "X", "L": "x", "M": "x", "N": "0"}  # by Unicode category


class Property(NamedTuple):
    """Of words. A token sees it on itself, and on `reach` neighbours to each side."""

    template: Template
    reach: int = 0


class Words:
    """A batch's distinct words in several forms. The last is empty, and stands beyond the ends of a sentence."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.spelled = pl.concat([tokens.words, pl.Series([""])], rechunk=True)
        self.lower = self.spelled.str.to_lowercase()
        self._neighbours: dict[int, Ids] = {}

    def __len__(self) -> int:
        return len(self.spelled)

    def at(self, offset: int) -> Ids:
        """For each token, the word this far to its right."""
        if offset in self._neighbours:
            return self._neighbours[offset]
        words, bounds = np.roll(self.tokens.word_ids, -offset), self.tokens.sentence_bounds
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        for step in range(abs(offset)):
            words[(lasts - step if offset > 0 else firsts + step).clip(firsts, lasts)] = len(self) - 1
        return self._neighbours.setdefault(offset, words)

    def tokens_like(self, pattern: str) -> NDArray[np.bool_]:
        return self.spelled.str.contains(pattern).to_numpy()[self.tokens.word_ids]

    @cached_property
    def shapes(self) -> pl.Series:
        """`Cdc28p` is `Xxx00x`."""
        return _split(self._joined_shapes)

    @cached_property
    def patterns(self) -> pl.Series:
        """`Cdc28p` is `Xx+0+x`."""
        patterns = self._joined_shapes
        for kind in "xX0":
            patterns = re.sub(f"{kind}{kind}+", f"{kind}+", patterns)
        return _split(patterns)

    @cached_property
    def _joined_shapes(self) -> str:
        # As one string, which is three times as fast as replacing Unicode classes in each word.
        joined = " ".join(self.spelled.to_list())
        return joined.translate({ord(character): _kind(character) for character in set(joined)})

    @cached_property
    def numberless(self) -> pl.Series:
        """`Cdc28p` is `cdc0p`."""
        return self.lower.str.replace_all(r"\d+", "0")

    @cached_property
    def stems(self) -> Values:
        return Values.of(self.numberless.str.replace(_ENDING, "$1"))

    @cached_property
    def kinds(self) -> Values:
        """Patterns, with Greek letters and Roman numerals apart."""
        is_greek, is_roman = (self.spelled.str.contains(f"^({pattern})$") for pattern in (_GREEK, _ROMAN))
        kinds = pl.when(is_greek).then(pl.lit("greek")).when(is_roman).then(pl.lit("roman")).otherwise(self.patterns)
        return Values.of(pl.select(kinds).to_series())


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    return _KINDS.get(category) or _KINDS.get(category[0], character)


def _split(joined: str) -> pl.Series:
    return pl.Series(joined.split(" "), dtype=pl.String)


def thesis_properties(words: Words) -> list[Property]:
    return [
        Property(Template("lowerCase.isWord", Values.of(words.lower)), 3),
        Property(Template("charPattern", Values.of(words.patterns)), 3),
    ]


def rich_properties(words: Words) -> Iterator[Property]:
    sounds = words.lower.str.head(7).str.replace_all("[b-df-hj-np-tv-z]", "c").str.replace_all("[aeiou]", "v")
    spellings = {
        "isWord": (words.spelled, 0),
        "lowerCase.isWord": (words.lower, 2),
        "lowerCase.beforeDigits": (words.lower.str.replace(r"\d.*", ""), 0),
        "charShape": (words.shapes.str.head(8), 1),
        "vowelPattern": (sounds.str.replace_all(r"\d", "0"), 0),
        "length": (words.spelled.str.len_chars().clip(0, 12).cast(pl.String), 0),
        "hasGreek": (words.lower.str.contains(_GREEK).cast(pl.String), 1),
    }
    for size in range(1, 6):
        spellings[f"lowerCase.startsWith.{size}"] = (words.numberless.str.head(size), 0)
        spellings[f"lowerCase.endsWith.{size}"] = (words.numberless.str.tail(size), int(2 <= size <= 4))
    for name, (strings, reach) in spellings.items():
        yield Property(Template(name, Values.of(strings)), reach)
    yield Property(Template("lowerCase.stem", words.stems), 2)
    yield Property(Template("charPattern", words.kinds), 2)

    marked = ("^" + words.spelled + "$").str.head(_LONGEST_SPELLED)
    lengths = marked.str.len_chars().to_numpy().astype(np.int64)
    for size in (2, 3, 4):
        starts, rows = runs(np.zeros_like(lengths), np.maximum(lengths - size + 1, 0))
        grams = marked.gather(rows).str.slice(pl.Series(starts), size)
        yield Property(Template(f"contains.{size}", Values.of(grams), rows, _GRAM_STRENGTH))


def window(words: Words, properties: Sequence[Property], neighbour_strength: float) -> Iterator[Family]:
    widest = max(reach for _, reach in properties)
    for offset in range(-widest, widest + 1):
        templates = [
            template._replace(
                name=f"{position(offset)}.{template.name}",
                strengths=template.strengths * (neighbour_strength if offset else 1),
            )
            for template, reach in properties
            if abs(offset) <= reach
        ]
        yield Family(templates, words.at(offset), len(words))
