"""Abbreviations that a text defines, as in `cyclin-dependent kinase (CDK)`, found by Schwartz and Hearst's rule."""

import re
from typing import NamedTuple

import numpy as np

from citewalk.ner.crf.spans import runs
from citewalk.ner.features.templates import Template, Values
from citewalk.text.tokens import Offsets, Tokens

# The spaces are for corpora that come tokenised.
_SHORT_FORM = re.compile(r"\((?<=\s\() ?(\w(?:[\w/+'\u2010-\u2013-]| - ){1,15}) ?[),;]")
_SPARE_TOKENS = 6  # a long form may have this many more tokens than the short one has characters


class Definitions(NamedTuple):
    """Token numbers. A long form ends at its bracket, and the short one starts after it."""

    firsts: Offsets
    brackets: Offsets
    stops: Offsets

    def roles(self) -> Template:
        longs, owners = runs(self.firsts, self.brackets)
        shorts, _ = runs(self.brackets + 1, self.stops)
        roles = np.select([longs == self.firsts[owners], longs == self.brackets[owners] - 1], [0, 1], 2)
        values = Values.of(["first", "last", "inside", "short"]).at(np.append(roles, np.full(len(shorts), 3)))
        return Template("CurrentToken.inDefinition", values, np.append(longs, shorts))

    def token_pairs(self) -> tuple[Offsets, Offsets]:
        """Each token of a short form with each of its long form."""
        shorts, owners = runs(self.brackets + 1, self.stops)
        longs, pairs = runs(self.firsts[owners], self.brackets[owners])
        return shorts[pairs], longs


def definitions(tokens: Tokens) -> Definitions:
    found = [match for match in _SHORT_FORM.finditer(tokens.text) if not match[1].isalpha() or not match[1].islower()]
    brackets, stops = tokens.first_at(np.array([(m.start(), m.end(1)) for m in found], np.int64).reshape(-1, 2).T)
    sentence_starts = tokens.sentence_bounds[tokens.sentence_ids[brackets]]
    earliest = np.maximum(brackets - _SPARE_TOKENS - np.array([len(m[1]) for m in found], np.int64), sentence_starts)
    limits = tokens.starts[earliest]
    places = [_long_form(m[1], tokens.text[limit : m.start()]) for m, limit in zip(found, limits.tolist(), strict=True)]
    offsets = np.array(places, np.int64)
    firsts = tokens.first_at(limits + offsets)
    is_defined = (offsets >= 0) & (firsts < brackets)
    return Definitions(firsts[is_defined], brackets[is_defined], stops[is_defined])


def _long_form(short: str, before: str) -> int:
    """Where it starts in the text before the bracket, or -1."""
    letters, before, place = [letter for letter in short.lower() if letter.isalnum()], before.lower(), len(before)
    if not any(map(str.isalpha, letters)):
        return -1
    for letter in letters[::-1]:
        place = before.rfind(letter, 0, max(place, 0))
    while place > 0 and before[place - 1].isalnum():
        place = before.rfind(letters[0], 0, place)
    return place
