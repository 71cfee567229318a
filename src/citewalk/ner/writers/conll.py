"""CoNLL with IOB2 tags, in the columns token, start, end, identifier, confidence and tag."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

import numpy as np

from citewalk.errors import CitewalkWarning
from citewalk.ner.corpora.conll import OWN_MARK
from citewalk.ner.writers.parts import confidence_of
from citewalk.text.document import Document, Mention, batches

_NOT_IN_A_CELL = re.compile(r"[%\s\0]")
_OUTSIDE = "-\t-\tO\n"


def pieces(documents: Iterable[Document]) -> Iterator[str]:
    overlapping = 0
    for batch in batches(documents):
        flat = [document._replace(mentions=_flat(document.mentions)) for document in batch]
        overlapping += sum(len(whole.mentions) - len(kept.mentions) for whole, kept in zip(batch, flat, strict=True))
        yield from _documents(flat)
    if overlapping:
        message = f"CoNLL cannot hold mentions that overlap, so {overlapping:,} were left out; choose another format"
        warnings.warn(message, CitewalkWarning, stacklevel=3)


def _flat(mentions: Sequence[Mention]) -> list[Mention]:
    """Of mentions that overlap, the first stays, and of those that start together the longest."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or kept[-1].end <= mention.start:
            kept.append(mention)
    return kept


def _cell(text: str) -> str:
    return _NOT_IN_A_CELL.sub(lambda match: quote(match[0]), text)


def _documents(batch: list[Document]) -> Iterator[str]:
    from citewalk.text.tokens import Tokens  # Numba is slow to import, and no other writer needs it.

    tokens = Tokens.of(batch)
    mentions = [mention for document in batch for mention in document.mentions]
    spans = np.array([mention[:2] for mention in mentions], np.int64).reshape(-1, 2)
    spans += np.repeat(tokens.origins[:-1], [len(document.mentions) for document in batch])[:, None]

    # A token is cut where a mention begins or ends inside it.
    edges = np.unique(spans)
    cuts = edges[np.append(tokens.starts, len(tokens.text))[tokens.first_at(edges)] < edges]
    starts, ends = (np.sort(np.concatenate([bounds, cuts]), kind="stable") for bounds in (tokens.starts, tokens.ends))
    bounds = np.searchsorted(starts, tokens.origins)
    closes = np.zeros(len(starts), np.bool_)
    closes[np.searchsorted(ends, tokens.ends[tokens.sentence_bounds[1:] - 1])] = True

    tails = [_OUTSIDE] * len(starts)
    for mention, (first, stop) in zip(mentions, np.searchsorted(starts, spans).tolist(), strict=True):
        if first < stop:
            known = f"{_cell(mention.identifier or '-')}\t{confidence_of(mention, '-')}"
            label = _cell(mention.label)
            tails[first:stop] = [f"{known}\tB-{label}\n"] + [f"{known}\tI-{label}\n"] * (stop - first - 1)
            closes[first : stop - 1] = False
    for place in np.flatnonzero(closes).tolist():
        tails[place] += "\n"

    for document, origin, first, stop in zip(batch, tokens.origins, bounds, bounds[1:], strict=False):
        own_starts, own_ends = ((offsets[first:stop] - origin).tolist() for offsets in (starts, ends))
        text, rows = document.text, zip(own_starts, own_ends, tails[first:stop], strict=True)
        yield f"{OWN_MARK}{_cell(document.id)}\t-\t{_OUTSIDE}\n"
        yield "".join([f"{text[start:end]}\t{start}\t{end}\t{tail}" for start, end, tail in rows])
