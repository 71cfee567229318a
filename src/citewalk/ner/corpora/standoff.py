"""brat and BioNLP standoff: a text in `NAME.txt`, and its mentions in `NAME.ann` or `NAME.a1`."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import BinaryIO, NamedTuple

from citewalk.errors import InputFileError
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import numbered_lines, whole_text
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.plain import line_spans
from citewalk.ner.corpora.spans import OffsetCheck, Span, fits, in_order
from citewalk.text.document import Document, Mention, Section, SectionKind

SUFFIXES = (".ann", ".a1")
PMID_MAP = "conversion/MUID-PMID-map.txt"

_LONGEST_ABSTRACT = 6_000
_ENTITY = re.compile(r"(T\S*)[\t ]+(\S+)[\t ]+(\d{1,12}[\t ]+\d{1,12}(?:;\d{1,12} \d{1,12})*)(?:[\t ](.*))?")
_NORMALISATION = re.compile(r"N\S*\t\S+ (?:Annotation:)?(T\S*) (?:Referent:)?(\S+)")
_OTHER_LINE = re.compile(r"([REAMN]\d+|#\S*|\*)(\s|$)")


class _Entity(NamedTuple):
    name: str
    label: str
    pieces: list[Span]
    quoted: str | None
    line: int


def labels_of(text_file: File) -> File | None:
    if text_file.suffix != ".txt":
        return None
    return next(filter(None, (text_file.beside(text_file.stem + suffix) for suffix in SUFFIXES)), None)


def text_of(labels_file: File) -> File:
    if text_file := labels_file.beside(labels_file.stem + ".txt"):
        return text_file
    raise InputFileError(labels_file.path, None, f"these labels have no text; put {labels_file.stem}.txt beside them")


def read(
    labels_file: File, pmids: Mapping[str, str], file: File, opened: Opened, check: OffsetCheck
) -> Iterator[Document]:
    saved = whole_text(opened.stream)
    with labels_file.opened() as labels:
        entities, identifiers = _entities(labels.stream)
    text = saved.replace("\r\n", "\n").replace("\r", "\n")
    if len(text) < len(saved) and _fitting(saved, entities) > _fitting(text, entities):
        entities = _without_returns(saved, entities)
    check.begin(labels_file.path)
    mentions = [
        Mention(*span, entity.label, None, identifiers.get(entity.name))
        for entity in entities
        if (span := check.enclosing(text, entity.pieces, entity.quoted, entity.line))
    ]
    paper = paper_named(file.stem) or paper_named(pmids.get(file.stem, ""), number_is_pmid=True)
    yield Document(file.stem, text, _sections(file.stem, text, paper), in_order(mentions), paper=paper)


def _entities(stream: BinaryIO) -> tuple[list[_Entity], dict[str, str]]:
    entities, identifiers = [], {}
    for number, line in numbered_lines(stream):
        line = line.strip()
        if match := _ENTITY.fullmatch(line):
            pieces = [(int(start), int(end)) for start, end in map(str.split, match[3].split(";"))]
            entities.append(_Entity(match[1], match[2], pieces, match[4], number))
        elif match := _NORMALISATION.match(line):
            identifiers[match[1]] = match[2]
        elif line and not _OTHER_LINE.match(line):
            raise FormatError(number, "this is no standoff line; write a mention as `T1<tab>Gene 0 5<tab>Cdc28`")
    return entities, identifiers


def _fitting(text: str, entities: list[_Entity]) -> int:
    return sum(fits(text, entity.pieces, entity.quoted) for entity in entities)


def _without_returns(saved: str, entities: list[_Entity]) -> list[_Entity]:
    """Offsets that counted Windows' line ends as two characters, counting them as one."""
    returns = [match.start() for match in re.finditer("\r\n", saved)]

    def moved(offset: int) -> int:
        return offset - bisect_left(returns, offset)

    return [entity._replace(pieces=[(moved(a), moved(b)) for a, b in entity.pieces]) for entity in entities]


def _sections(name: str, text: str, paper: str | None) -> list[Section]:
    lines = line_spans(text)
    if name.endswith("-TIAB") or (
        paper and paper.startswith("PMID:") and len(lines) > 1 and len(text) < _LONGEST_ABSTRACT
    ):
        return [Section("abstract" if number else "title", *line) for number, line in enumerate(lines)]
    kind: SectionKind = "caption" if "-Caption" in name else "body"
    return [Section(kind, *line) for line in lines]


def pmids_near(file: File) -> dict[str, str]:
    """A bare number is no PMID: JNLPBA names its files by the older MEDLINE ids, and comes with a map."""
    map_file = file.above(PMID_MAP, levels=2)
    if map_file is None:
        return {}
    with map_file.opened() as opened:
        cells = whole_text(opened.stream).split()
    return dict(zip(cells[::2], cells[1::2], strict=False))
