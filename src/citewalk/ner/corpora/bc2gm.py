"""BioCreative II gene mentions: `ID sentence` lines, with `GENE.eval`, `ALTGENE.eval` and an id map beside them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from citewalk.errors import InputFileError
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import numbered_lines, whole_text
from citewalk.ner.corpora.spans import OffsetCheck, in_order
from citewalk.text.document import Document, Mention, Section, SectionKind

LABEL = "GENE"
GOLD, ALTERNATIVES = "GENE.eval", "ALTGENE.eval"

_SENTENCE = re.compile(r"\s*(P\d{8}[A-Z]\d{4}|BC2GM\d+) ")
_SOURCE = re.compile(r"P(\d{8})([TA])")
_MENTION = re.compile(r"([^|\s]+)\|(\d{1,9}) (\d{1,9})(?:\|(.*))?")

_Stated = tuple[int, int, str | None, int]  # first and last character, quoted text, line


def recognises(file: File, head: str) -> bool:
    return _SENTENCE.match(head) is not None or (file.suffix == ".in" and file.beside(GOLD) is not None)


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    texts = {}
    for number, line in numbered_lines(opened.stream):
        if cells := line.rstrip().split(None, 1):
            if cells[0] in texts:
                raise FormatError(number, f"the id {cells[0]} was used before; begin each line with its own id")
            texts[cells[0]] = "".join(cells[1:])
    gold, alternatives = (_mentions(file.beside(name), texts, check) for name in (GOLD, ALTERNATIVES))
    sources = _sources(file.beside(file.stem + ".idmap"))
    for name, text in texts.items():
        source = _SOURCE.match(sources.get(name, name))
        kind: SectionKind = "title" if source and source[2] == "T" else "abstract"
        paper = f"PMID:{int(source[1])}" if source else None
        sections = [Section(kind, 0, len(text))]
        yield Document(name, text, sections, gold.get(name, []), alternatives.get(name, []), paper=paper)


def _sources(id_map: File | None) -> dict[str, str]:
    if id_map is None:
        return {}
    with id_map.opened() as opened:
        cells = whole_text(opened.stream).split()
    return dict(zip(cells[1::2], cells[::2], strict=False))


def _mentions(file: File | None, texts: dict[str, str], check: OffsetCheck) -> dict[str, list[Mention]]:
    """Mentions of sentences that are not there are passed over, so that a part of the corpus can be read."""
    if file is None:
        return {}
    stated = _stated(file)
    if stated and texts and stated.keys().isdisjoint(texts):
        raise InputFileError(file.path, 1, "no id here is that of a sentence; keep each split in a folder of its own")
    check.begin(file.path)
    mentions = {name: _placed(texts[name], rows, check) for name, rows in stated.items() if name in texts}
    check.judge()
    return mentions


def _stated(file: File) -> dict[str, list[_Stated]]:
    stated = defaultdict(list)
    with file.opened() as opened:
        for number, line in numbered_lines(opened.stream):
            if match := _MENTION.fullmatch(line.strip()):
                stated[match[1]].append((int(match[2]), int(match[3]), match[4], number))
            elif line.strip():
                raise FormatError(number, "this is no BC2GM mention; write it as `ID|FIRST LAST|text`")
    return stated


def _placed(text: str, rows: list[_Stated], check: OffsetCheck) -> list[Mention]:
    """The file's offsets skip white space, and include the end."""
    places = [place for place, character in enumerate(text) if not character.isspace()]

    def place_of(offset: int) -> int:
        return places[offset] if offset < len(places) else len(text)

    spans = (check.span(text, place_of(first), place_of(last) + 1, quoted, line) for first, last, quoted, line in rows)
    return in_order(Mention(*span, LABEL) for span in spans if span)
