"""PubTator, with the confidence in a seventh column."""

from collections.abc import Iterable, Iterator

from citewalk.ner.writers.parts import confidence_of, on_one_line
from citewalk.text.document import Document


def pieces(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        name = on_one_line(document.id).removeprefix("PMID:").replace("|", "_").strip() or "-"
        text, cut = on_one_line(document.text), _title_end(document)
        lines = [f"{name}|t|{text[:cut]}", f"{name}|a|{text[cut + 1 :]}"]
        for mention in document.mentions:
            line = f"{name}\t{mention.start}\t{mention.end}\t{text[mention.start : mention.end]}"
            line += f"\t{on_one_line(mention.label)}\t{on_one_line(mention.identifier or '-')}"
            lines.append(line + ("" if mention.confidence is None else "\t" + confidence_of(mention, "")))
        yield "\n".join(lines) + "\n\n"


def _title_end(document: Document) -> int:
    """The format counts one character between title and abstract, so they can part only at white space."""
    text = document.text
    cut = document.sections[0].end if document.sections else len(text)
    return cut if cut + 1 < len(text) and text[cut].isspace() else len(text)
