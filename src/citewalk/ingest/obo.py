"""The Gene Ontology in OBO 1.2 and 1.4.

Only the tags that the graph uses are parsed, so a fault elsewhere does not refuse a release. The OBO
libraries either do refuse it or cannot name the line of a fault; the tests compare with one of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.records import EVERYTHING, FormatError, Selection, Skip, Term
from citewalk.ingest.text import numbered_lines

_ID_TAGS = {"id", "alt_id", "replaced_by", "is_a", "part_of"}
_TAGS = _ID_TAGS | {"name", "namespace", "is_obsolete", "relationship", "date", "data-version"}
_ID = re.compile(r"GO:\d{7}|(?!GO:)\w+:\S+")
_TRAILER = re.compile(r"\s+(\{\w+=.*\})?\s*(!.*)?$")  # modifiers and a comment
_ESCAPE = re.compile(r"\\(.)")

Stanza = defaultdict[str, list[str]]


def recognises(head: str) -> bool:
    return re.search(r"^(format-version:|\[Term\])", head, re.MULTILINE) is not None


def read(stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Term | Skip]:
    released = None
    for kind, line, tags in _stanzas(stream):
        if kind == "header":
            released = _release_date(tags)
        elif kind == "[Term]":
            yield _term(tags, released, line)


def _stanzas(stream: BinaryIO) -> Iterator[tuple[str, int, Stanza]]:
    kind, start = "header", 1
    tags: Stanza = defaultdict(list)
    for number, raw in numbered_lines(stream):
        line = raw.strip()
        if not line or line[0] in "!#":
            continue
        if line[0] == "[" and line[-1] == "]":
            yield kind, start, tags
            kind, start, tags = line, number, defaultdict(list)
            continue
        tag, colon, value = line.partition(":")
        if not colon and kind != "header":
            raise FormatError(number, f"expected 'tag: value' but found {line[:60]!r}; is the file cut off?")
        if tag in _TAGS:
            value = value.strip()
            if tag == "relationship":
                tag, _, value = value.partition(" ")
            if tag in _ID_TAGS and kind == "[Term]":
                value = value.partition("!")[0].partition("{")[0].strip()
                if not _ID.fullmatch(value):
                    raise FormatError(number, f"{value!r} is not a term id such as GO:0005634; mend the line")
            tags[tag].append(value)
    yield kind, start, tags


def _release_date(header: Stanza) -> int | None:
    for value in header["data-version"] + header["date"]:
        if iso := re.search(r"(\d{4})-(\d\d)-(\d\d)", value):
            return int("".join(iso.groups()))
        if day_first := re.match(r"(\d\d):(\d\d):(\d{4})", value):
            return int("".join(reversed(day_first.groups())))
    return None


def _term(tags: Stanza, released: int | None, line: int) -> Term | Skip:
    if len(tags["id"]) != 1:
        raise FormatError(line, f"a [Term] needs one id, but this has {len(tags['id'])}; mend the stanza")
    if not tags["id"][0].startswith("GO:"):
        return Skip("terms", "a term of another ontology", line)
    return Term(
        id=tags["id"][0],
        released=released,
        name=_plain(tags["name"]),
        namespace=_plain(tags["namespace"]),
        obsolete=(_plain(tags["is_obsolete"]) or "").lower() == "true",
        alt_ids=tags["alt_id"],
        replaced_by=tags["replaced_by"],
        is_a=[parent for parent in tags["is_a"] if parent.startswith("GO:")],
        part_of=[parent for parent in tags["part_of"] if parent.startswith("GO:")],
    )


def _plain(values: list[str]) -> str | None:
    return _ESCAPE.sub(r"\1", _TRAILER.sub("", values[0])) if values else None
