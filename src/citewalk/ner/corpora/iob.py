"""Tags to spans, in any of the schemes IO, IOB1, IOB2, BIOES and BILOU."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from citewalk.ner.corpora.spans import UNTYPED

TAG = re.compile(r"O|[BIESLUM]-\S.*|[BIES]")


@lru_cache(maxsize=4096)
def _meaning(tag: str) -> tuple[bool, bool, str]:
    """Whether the tag opens a mention, whether it closes one, and its label. A bare label is of the scheme IO."""
    if not TAG.fullmatch(tag):
        return False, False, tag
    return tag[0] in "BSU", tag[0] in "ESLU", tag[2:] or UNTYPED


def tagged_spans(tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each mention's first and last token and its label. An `I` that continues nothing opens a mention."""
    first, last, label, is_closed = 0, 0, "", True
    for place in [place for place, tag in enumerate(tags) if tag != "O"]:
        opens, closes, new_label = _meaning(tags[place])
        if opens or is_closed or new_label != label or place != last + 1:
            if label:
                yield first, last, label
            first, label = place, new_label
        last, is_closed = place, closes
    if label:
        yield first, last, label
