"""The places where two taggers disagree, with nothing that tells which said what.

Ids, sides and order are hashes of the texts and of each place's two readings in sorted order. So they stay the same
if the taggers swap their readings at any place, and cannot give a tagger away.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citewalk.studies.disagreements.labels import NAME
from citewalk.text.document import Document, Mention

Reading = tuple[Mention, ...]

NO_NAME = "(no name)"
# No spreadsheet takes consonants for a number or a date, and they spell no word.
_LETTERS, _ID_LENGTH = "bcdfghjklmnpqrstvwxz", 12
ID = re.compile(f"[{_LETTERS}]{{{_ID_LENGTH}}}")
_CONTEXT = 60  # characters to each side
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


class Place(NamedTuple):
    """A stretch of text, and the names that sides `a` and `b` find in it. Offsets count in the document's text."""

    id: str
    document: Document
    """Without mentions."""
    start: int
    end: int
    a: Reading
    b: Reading

    def written(self, reading: Reading) -> str:
        """Such as `[IL-2] receptor`, or with several types `[IL-2|protein] receptor`."""
        text, pieces, done = self.document.text, [], self.start
        for start, end, label, *_ in reading:
            pieces += [text[done:start], "[", text[start:end], "]" if label == NAME else f"|{label}]"]
            done = end
        return _one_line("".join([*pieces, text[done : self.end]])) if reading else NO_NAME

    @property
    def context(self) -> str:
        """The stretch between `>>` and `<<`, with the whole words around it."""
        text, first, stop = self.document.text, max(self.start - _CONTEXT, 0), self.end + _CONTEXT
        before, after = _one_line(text[first : self.start]), _one_line(text[self.end : stop])
        before = "... " + before.split(" ", 1)[-1] if first else before
        after = after.rsplit(" ", 1)[0] + " ..." if stop < len(text) else after
        return f"{before}>>{_one_line(text[self.start : self.end])}<<{after}".strip()

    @property
    def name(self) -> str:
        """What repeats of a disagreement have in common: its shortest name, without case or punctuation."""
        texts = (re.sub(r"[\W_]", "", self.document.text_of(mention).casefold()) for mention in self.a + self.b)
        return min(texts, key=lambda text: (len(text), text))


def blinded(
    documents: Sequence[Document], first: Sequence[set[Mention]], second: Sequence[set[Mention]]
) -> list[tuple[Place, bool]]:
    """In random order, each with whether its side `a` is the first tagger's."""
    texts = [_digest(document.text) for document in documents]
    found = [
        (document, readings, _digest(text, sorted([mention[:3] for mention in side] for side in readings)))
        for document, text, one, other in zip(documents, texts, first, second, strict=True)
        for readings in _disagreements(one, other)
    ]
    # Every id depends on all the texts and places, so none is valid for other taggers or inputs.
    whole = _digest(sorted(texts), sorted(key for *_, key in found))
    places, repeats = [], Counter[int]()
    for document, readings, key in found:
        repeats[key] += 1  # a text may be given twice
        number, is_turned = divmod(_digest(whole, key, repeats[key]), 2)
        a, b = sorted(readings, reverse=bool(is_turned))
        start, end = min(mention.start for mention in a + b), max(mention.end for mention in a + b)
        places.append((Place(_spelled(number), document, start, end, a, b), a == readings[0]))
    return sorted(places, key=lambda item: item[0].id)


def _disagreements(one: set[Mention], other: set[Mention]) -> Iterator[tuple[Reading, Reading]]:
    """Mentions that overlap, even through others, are one place."""
    groups: list[list[Mention]] = []
    end = 0
    for mention in sorted(one ^ other):
        if mention.start >= end:
            groups.append([])
        groups[-1].append(mention)
        end = max(end, mention.end)
    for group in groups:
        yield tuple(filter(one.__contains__, group)), tuple(filter(other.__contains__, group))


def _digest(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest())


def _spelled(number: int) -> str:
    return "".join(_LETTERS[number // len(_LETTERS) ** power % len(_LETTERS)] for power in range(_ID_LENGTH))


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text)
