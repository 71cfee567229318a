"""The one tokeniser, for a batch of documents at a time.

A token is a run of letters and digits, or any other visible character alone. The Δ of a deletion stands alone too,
so `Cdc28p` is one token, `ste12Δ` is two, and `cdc28-4` and `ADE5,7` are three each.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from citewalk.text.codes import MULTIPLIER, CodeIndex, Codes, Ids
from citewalk.text.document import Document
from citewalk.text.sentences import sentence_openers

Offsets = NDArray[np.int64]

_SPACE, _WORD, _ALONE = range(3)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Offsets count from the start of `text`, which is all the documents' texts with a line break after each."""

    documents: Sequence[Document]
    text: str
    origins: Offsets  # where each document starts, and where the last one ends
    starts: Offsets
    ends: Offsets
    words: pl.Series  # each distinct spelling once
    word_ids: Ids

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Tokens":
        # Half a surrogate pair, which JSON can hold, becomes one question mark.
        encoded = "\n".join([*(document.text for document in documents), ""]).encode("utf-32-le", "replace")
        text, characters = encoded.decode("utf-32-le"), np.frombuffer(encoded, np.uint32)
        origins = np.fromiter(accumulate((len(document.text) + 1 for document in documents), initial=0), np.int64)
        starts, ends, codes = _scan(characters, _kinds(characters))
        index = CodeIndex(codes)
        spans = zip(starts[index.firsts].tolist(), ends[index.firsts].tolist(), strict=True)
        words = pl.Series("word", [text[start:end] for start, end in spans], pl.String)
        return cls(documents, text, origins, starts, ends, words, index.ids)

    def __len__(self) -> int:
        return len(self.starts)

    def first_at(self, offsets: Offsets) -> Offsets:
        """For each offset, the first token that ends after it."""
        return np.searchsorted(self.ends, offsets, side="right")

    @cached_property
    def document_bounds(self) -> Offsets:
        """Document i has the tokens from `[i]` up to `[i + 1]`."""
        return self.first_at(self.origins)

    @cached_property
    def document_ids(self) -> Ids:
        return _owners(self.document_bounds)

    @cached_property
    def is_spaced(self) -> NDArray[np.bool_]:
        """For each token, whether white space comes before it."""
        spaced: NDArray[np.bool_] = self.starts != np.append(-1, self.ends[:-1])
        return spaced

    @cached_property
    def sentence_bounds(self) -> Offsets:
        """Sentence i has the tokens from `[i]` up to `[i + 1]`."""
        opens = np.append(sentence_openers(self.words, self.word_ids, self.is_spaced, self.document_ids), True)
        edges = [
            origin + edge
            for document, origin in zip(self.documents, self.origins.tolist(), strict=False)
            for section in document.sections
            for edge in (section.start, section.end)
        ]
        opens[self.first_at(np.array(edges, np.int64))] = True
        opens[self.document_bounds] = True
        return np.flatnonzero(opens)

    @cached_property
    def sentence_ids(self) -> Ids:
        return _owners(self.sentence_bounds)


def _owners(bounds: Offsets) -> Ids:
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return _SPACE
    return _WORD if category[0] in "LNM" and character != "Δ" else _ALONE


def is_blank(text: str) -> bool:
    """Whether it has no token."""
    return all(_kind(character) == _SPACE for character in text)


_ASCII_KINDS = [_kind(chr(point)) for point in range(128)]


def _kinds(characters: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """By code point, for those that occur."""
    others = np.unique(characters[characters > 127])
    kinds = np.zeros(others.max(initial=127) + 1, np.uint8)
    kinds[:128] = _ASCII_KINDS
    kinds[others] = [_kind(chr(point)) for point in others.tolist()]
    return kinds


@njit(cache=True, nogil=True)
def _scan(characters: NDArray[np.uint32], kinds: NDArray[np.uint8]) -> tuple[Offsets, Offsets, Codes]:
    size = len(characters) + 1
    starts, ends, codes = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint64)
    count, previous, code = 0, _SPACE, np.uint64(0)
    # Each character writes to the open token's place, which spares a mispredicted branch for each token.
    for offset in range(len(characters)):
        kind = kinds[characters[offset]]
        goes_on = (kind == _WORD) & (previous == _WORD)
        ends[count], codes[count] = offset, code
        count += (previous != _SPACE) & (not goes_on)
        starts[count + goes_on] = offset
        code = code ^ (code >> np.uint64(29)) if goes_on else np.uint64(0)
        code = (code + characters[offset]) * MULTIPLIER
        previous = kind
    return starts[:count].copy(), ends[:count].copy(), codes[:count].copy()
