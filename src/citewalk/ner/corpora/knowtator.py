"""Knowtator XML beside its text, or laid out as in CRAFT, whose JATS gives the sections and authors."""

import re
from collections.abc import Iterator, Sequence

from citewalk.errors import InputFileError
from citewalk.ingest import jats
from citewalk.ingest.markup import Element, elements, raw_text
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import whole_text
from citewalk.ner.corpora.papers import author_names, paper_named
from citewalk.ner.corpora.plain import line_spans
from citewalk.ner.corpora.spans import UNTYPED, OffsetCheck, Span, in_order
from citewalk.text.document import Document, Mention, Section, SectionKind

_SUFFIX = ".knowtator.xml"
_LEVELS = 5
_SHORTEST_SOUGHT = 15


def holds_mentions(file: File) -> bool:
    return file.name.endswith(_SUFFIX) and "structural-annotation" not in file.path.parts


def text_of(labels_file: File) -> File:
    name = labels_file.name.removesuffix(_SUFFIX)
    if text_file := labels_file.beside(name) or labels_file.above(f"articles/txt/{name}", _LEVELS):
        return text_file
    raise InputFileError(labels_file.path, None, f"these labels have no text; put {name} beside them")


def read(labels_files: Sequence[File], file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    text = whole_text(opened.stream).replace("\r\n", "\n")
    mentions = in_order(mention for labels in labels_files for mention in _mentions(labels, text, check))
    article = _article(file)
    if article is None:
        yield Document(file.stem, text, _sections(text, []), mentions, paper=paper_named(file.stem))
        return
    authors, paper = author_names(article.paper), paper_named(file.stem, number_is_pmid=True)
    yield Document(file.stem, text, _sections(text, article.passages), mentions, (), authors, article.paper.year, paper)


def _mentions(file: File, text: str, check: OffsetCheck) -> list[Mention]:
    check.begin(file.path)
    spans: list[tuple[str, Span]] = []
    classes = {}
    with file.opened() as opened:
        for element in elements(opened.stream, ["annotation", "classMention"]):
            if element.tag == "classMention":
                classes[element.get("id")] = _id_of(element, "mentionClass")
            elif pieces := sorted(map(_piece, element.iterchildren("span"))):
                quoted = "".join(map(raw_text, element.iterchildren("spannedText")))
                quoted = quoted.replace(" ... ", " ") if len(pieces) > 1 else quoted
                if span := check.enclosing(text, pieces, quoted, element.sourceline):
                    spans.append((_id_of(element, "mention"), span))
    check.judge()
    return [_mention(span, classes.get(name) or UNTYPED) for name, span in spans]


def _id_of(element: Element, tag: str) -> str:
    return next((child.get("id", "") for child in element.iterchildren(tag)), "")


def _piece(span: Element) -> Span:
    start, end = span.get("start", ""), span.get("end", "")
    if not re.fullmatch(r"\d{1,12} \d{1,12}", f"{start} {end}"):
        raise FormatError(span.sourceline, "this span's start or end is no number; mend it")
    return int(start), int(end)


def _mention(span: Span, concept: str) -> Mention:
    """The concept `PR:000004920` has the label `PR`."""
    ontology, colon, _ = concept.partition(":")
    return Mention(*span, ontology, None, concept if colon else None)


def _article(text_file: File) -> jats.Article | None:
    id_map = text_file.above("ids/craft-idmappings.txt", levels=1)
    if id_map is None:
        return None
    with id_map.opened() as opened:
        rows = [line.split("\t") for line in whole_text(opened.stream).splitlines()]
    name = next((row[0] for row in rows if row[-1] == text_file.stem), None)
    source = text_file.above(f"nxml/{name}", levels=1) if name else None
    if source is None:
        return None
    with source.opened() as opened:
        return next(jats.read(opened.stream), None)


def _sections(text: str, passages: list[jats.Passage]) -> list[Section]:
    """Each line is a section, of the kind of the passage that it holds."""
    marked = [(kind, "".join(passage.split())) for kind, passage in passages if kind != "body"]

    def kind_of(line: str) -> SectionKind:
        line = "".join(line.split())
        found = (kind for kind, passage in marked if len(passage) >= _SHORTEST_SOUGHT and _is_most(passage, line))
        return next(found, "body")

    return [Section(kind_of(text[start:end]), start, end) for start, end in line_spans(text)]


def _is_most(part: str, whole: str) -> bool:
    return len(part) <= len(whole) <= 2 * len(part) and part in whole
