"""The XML of the protein interaction corpora, such as AIMed and BioInfer."""

import re
from collections.abc import Iterator

from citewalk.ingest.markup import Element, elements, root_tag
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.spans import UNTYPED, OffsetCheck, fits, in_order
from citewalk.text.document import Document, Mention, joined

_OFFSETS = re.compile(r"\d{1,9}-\d{1,9}([,;]\d{1,9}-\d{1,9})*")


def recognises(head: str) -> bool:
    return root_tag(head) in ("corpus", "document") and re.search(r"<sentence\s[^>]*\btext=", head) is not None


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    for number, document in enumerate(elements(opened.stream, ["document"]), 1):
        sentences = [sentence for sentence in document.iterchildren("sentence") if sentence.get("text")]
        text, sections = joined(("abstract", sentence.get("text")) for sentence in sentences)
        mentions = [
            mention
            for sentence, section in zip(sentences, sections, strict=True)
            for entity in sentence.iterchildren("entity")
            if (mention := _mention(entity, text[section.start : section.end], section.start, check))
        ]
        paper = paper_named(document.get("origId", ""), number_is_pmid=True)
        yield Document(document.get("id", f"{file.stem}:{number}"), text, sections, in_order(mentions), paper=paper)


def _mention(entity: Element, sentence: str, origin: int, check: OffsetCheck) -> Mention | None:
    offsets, quoted = entity.get("charOffset", ""), entity.get("text")
    if not _OFFSETS.fullmatch(offsets):
        raise FormatError(entity.sourceline, f"the charOffset {offsets!r} is no span; write it as START-END")
    pieces = [(int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", offsets)]
    # The first release of these corpora includes the end.
    if not fits(sentence, pieces, quoted) and fits(sentence, longer := [(a, b + 1) for a, b in pieces], quoted):
        pieces = longer
    span = check.enclosing(sentence, pieces, quoted, entity.sourceline)
    return Mention(origin + span[0], origin + span[1], entity.get("type", UNTYPED)) if span else None
