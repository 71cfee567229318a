"""Find the entries of a dictionary in tokenised text, whatever their letter case and spacing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from citewalk.text.codes import ABSENT, CodeIndex, Codes, Ids, codes_of, followed_by
from citewalk.text.document import Document
from citewalk.text.tokens import Offsets, Tokens

MOST_TOKENS = 24
"""A longer entry is never found."""


class Matches(NamedTuple):
    """Each covers the tokens from `firsts` up to `stops`, within one sentence. They may overlap."""

    firsts: Offsets
    stops: Offsets
    phrases: Ids


class Phrases:
    def __init__(self, entries: Sequence[str]) -> None:
        tokens = Tokens.of([Document("", entry) for entry in entries])
        words, firsts, lengths = _folded(tokens), tokens.document_bounds[:-1], np.diff(tokens.document_bounds)
        codes, beginnings = np.zeros(len(entries), np.uint64), [np.zeros(0, np.uint64)]
        for place in range(min(lengths.max(initial=0), MOST_TOKENS)):
            longer = np.flatnonzero(lengths > place)
            codes[longer] = followed_by(codes[longer], words[firsts[longer] + place])
            beginnings.append(codes[lengths > place + 1])
        codes[lengths > MOST_TOKENS] = 0
        self._whole, self._beginnings = CodeIndex(codes), CodeIndex(np.concatenate(beginnings))
        self.ids = self._whole.ids
        """The phrase of each entry. Entries that differ only in case or spacing are one phrase."""

    def find(self, tokens: Tokens) -> Matches:
        """All matches, the shortest first."""
        words, firsts, codes = _folded(tokens), np.arange(len(tokens)), np.zeros(len(tokens), np.uint64)
        sentence_ends = tokens.sentence_bounds[tokens.sentence_ids + 1]
        found = []
        for length in range(1, MOST_TOKENS + 1):
            codes = followed_by(codes, words[firsts + length - 1])
            phrases = self._whole.find(codes)
            whole = np.flatnonzero(phrases != ABSENT)
            found.append((firsts[whole], firsts[whole] + length, phrases[whole]))
            going_on = (self._beginnings.find(codes) != ABSENT) & (firsts + length < sentence_ends[firsts])
            if not going_on.any():
                break
            firsts, codes = firsts[going_on], codes[going_on]
        return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _folded(tokens: Tokens) -> Codes:
    return codes_of(tokens.words.str.to_lowercase().str.replace(r"^[\p{Pd}\u2212]$", "-"))[tokens.word_ids]
