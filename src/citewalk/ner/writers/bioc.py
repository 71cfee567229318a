"""BioC XML, with offsets in characters."""

from collections.abc import Iterable, Iterator
from itertools import count

from citewalk.ner.writers.parts import confidence_of, escaped, passages
from citewalk.text.document import Document, Mention

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection>
<source>citewalk</source><date></date><key></key>
"""


def pieces(documents: Iterable[Document]) -> Iterator[str]:
    yield _OPENING
    for document in documents:
        lines = [f"<document>\n<id>{escaped(document.id)}</id>", _infon("paper", document.paper or "")]
        lines += [_infon("year", str(document.year))] if document.year else []
        lines += [_infon(f"name_{place}", name) for place, name in enumerate(document.authors)]
        numbers = count(1)
        for section, mentions in passages(document):
            lines.append(f'<passage>\n<infon key="type">{section.kind}</infon><offset>{section.start}</offset>')
            lines.append(f"<text>{escaped(document.text_of(section))}</text>")
            lines += [_annotation(document, mention, next(numbers)) for mention in mentions]
            lines.append("</passage>")
        lines += [] if document.text else ["<passage><offset>0</offset><text></text></passage>"]
        yield "\n".join(lines) + "\n</document>\n"
    yield "</collection>\n"


def _infon(key: str, value: str) -> str:
    return f'<infon key="{key}">{escaped(value)}</infon>'


def _annotation(document: Document, mention: Mention, number: int) -> str:
    infons = _infon("type", mention.label) + _infon("identifier", mention.identifier or "")
    if mention.confidence is not None:
        infons += f'<infon key="confidence">{confidence_of(mention, "")}</infon>'
    location = f'<location offset="{mention.start}" length="{mention.end - mention.start}"/>'
    return f'<annotation id="{number}">{infons}{location}<text>{escaped(document.text_of(mention))}</text></annotation>'
