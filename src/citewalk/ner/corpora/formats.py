"""Tell a file's format from its first lines."""

import re
from collections.abc import Callable, Iterator

from citewalk.ingest import jats, medline, pubmed
from citewalk.ingest.markup import root_tag
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import NOT_UTF8
from citewalk.ner.corpora import bc2gm, bioc, conll, inline, jsonl, papers, plain, ppi, pubtator, table
from citewalk.ner.corpora.spans import OffsetCheck
from citewalk.text.document import Document

Reader = Callable[[File, Opened, OffsetCheck], Iterator[Document]]

UNLABELLED: tuple[Reader, ...] = (plain.read, table.read, papers.read_pubmed, papers.read_medline, papers.read_jats)

# GENIA and Yapex come before PubMed, whose elements they borrow.
_XML: tuple[tuple[Callable[[str], bool], Reader], ...] = (
    (bioc.recognises, bioc.read),
    (jats.recognises, papers.read_jats),
    (ppi.recognises, ppi.read),
    (inline.recognises, inline.read),
    (pubmed.recognises, papers.read_pubmed),
)
# Labels in a form that no reader takes must not pass for prose. A search for `\n` is much faster than one for `^`.
_STRAY_LABELS = {
    r"\nT\d+\s+\S+\s\d+\s\d+": "these are standoff labels; name the file NAME.ann, and put its text in NAME.txt",
    r"\n[^|\s]+\|\d+ \d+\|": "these are BC2GM labels; name the file GENE.eval, and give the sentences' file beside it",
    r"</(Protname|cons|term|prot)>": "these inline labels are not in GENIA's or Yapex's XML; convert them to standoff",
    r'\n(\S+[,;|/\t]"?(O|[BI]-\S+)"?\n){3}': "these tags are not in columns; write token, tab and tag, without quotes",
    r"\n((O|[BI]-\S+)[\t ]\S+\n){3}": "these tags come before their tokens; write token, tab and tag",
    r'\n\{"\w+": ?.*\}$': "this JSON has other text before it; leave only one object on each line",
}
_STRAY_PATTERNS = [(re.compile(pattern, re.MULTILINE), cause) for pattern, cause in _STRAY_LABELS.items()]
_SEARCHED_CHARACTERS = 4_000


class UnknownFormatError(FormatError):
    """In a folder, such a file is passed over."""


def reader_for(file: File, head: str) -> Reader:
    if head.startswith("%PDF"):
        raise UnknownFormatError(None, "this is a PDF; save its text as plain text, or use the article's JATS XML")
    if head.startswith("PK\x03\x04") or head.startswith("7zXZ", 1) or ("ustar" in head[:262] and "\0" in head):
        raise UnknownFormatError(None, "an archive cannot be read from a pipe or an archive; give its own path")
    if "\0" in head:
        raise (FormatError if head.startswith("\ufffd\ufffd") and "\0" in head[:4] else UnknownFormatError)(1, NOT_UTF8)
    if root := root_tag(head):
        if reader := next((reader for recognises, reader in _XML if recognises(head)), None):
            return reader
        if not conll.recognises(head):
            known = "citewalk reads BioC, PubMed, JATS, GENIA, Yapex, Knowtator and PPI XML"
            raise UnknownFormatError(1, f"this is markup with the root <{root}>; {known}")
    if medline.recognises(head):
        return papers.read_medline
    if jsonl.recognises(head):
        return jsonl.read
    if pubtator.has_text(head):
        return pubtator.read
    if bc2gm.recognises(file, head):
        return bc2gm.read
    if conll.recognises(head):
        return conll.read
    if table.recognises(file, head):
        return table.read
    opening = "\n" + head[:_SEARCHED_CHARACTERS]
    for pattern, cause in _STRAY_PATTERNS:
        if match := pattern.search(opening):
            raise FormatError(opening.count("\n", 0, match.start() + 1), cause)
    if pubtator.recognises(opening):
        return pubtator.read
    if file.suffix in table.SUFFIXES and head.strip():
        remedy = "add a header such as pmid,title,abstract, or name the file .txt if it is prose"
        raise UnknownFormatError(1, f"this table has no column named title, abstract or text; {remedy}")
    return plain.read
