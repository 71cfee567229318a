"""Why a file is not data that citewalk reads, and what to give instead."""

import html
import re

from citewalk.ingest.gene_headings import near_miss
from citewalk.ingest.markup import root_tag
from citewalk.ingest.text import NOT_UTF8

KNOWN = (
    "citewalk reads PubMed XML, MEDLINE, JATS, NIH citations, SGD's tables, gene_info, gene2pubmed, OBO, GAF, "
    "and tables of genes, paper-gene links or author corrections with a header row"
)
_FETCH_RECORDS = "list the PMIDs in a file and run `citewalk fetch pmids FILE`"
_FOR_TAGGER = "give it to a `citewalk ner` command"
_PACKED = "this is an archive or a workbook inside another, or compressed twice; unpack the outer one"
_BY_START = {
    "%PDF": "this is a PDF; give the paper's PubMed record or its JATS XML, which `citewalk fetch` can get",
    "PK\x03\x04": _PACKED,
    "\x1f\ufffd\x08": _PACKED,
    "7z\ufffd\ufffd'": "this is a 7-Zip archive; unpack it yourself",
    "Rar!": "this is a RAR archive; unpack it yourself",
    "(\ufffd/\ufffd": "this is compressed with Zstandard; unpack it yourself",
    "{\\rtf": "this is an RTF document; save it as plain text",
    "version https://git-lfs": "this is a Git LFS pointer, not the data; run `git lfs pull`",
}
_BY_LINE = {
    r"TY  - ": f"this is RIS; export from PubMed in the PubMed format instead, or {_FETCH_RECORDS}",
    r"@\w+\{[^\s,]+,": f"this is BibTeX; export from PubMed in the PubMed format instead, or {_FETCH_RECORDS}",
    r"\d+\|t\|": f"this is PubTator, a corpus; {_FOR_TAGGER}",
    r"\A(\s*(PMID:? ?)?\d+,?$)+\s*\Z": "this is a list of numbers; if they are PMIDs, run `citewalk fetch pmids` on it",
    r'\A\s*[{\[]\s*["{]': f"this is JSON; {KNOWN}",
}
_E_UTILITIES = {
    "eSearchResult": "an ESearch answer, which lists ids",
    "ePostResult": "an EPost answer, which names a set of ids on the server",
    "eLinkResult": "an ELink answer, which lists ids",
    "eSummaryResult": "an ESummary answer, which holds summaries",
    "eInfoResult": "an EInfo answer, which describes databases",
    "eFetchResult": "an EFetch answer, which holds a message",
}


def why_unknown(head: str) -> str:
    if not head.strip():
        return "the file is empty; download it again"
    if cause := next((cause for start, cause in _BY_START.items() if head.startswith(start)), None):
        return cause
    if "\0" in head:
        is_wide_text = head.startswith("\ufffd\ufffd") or head.count("\0") > len(head) / 3
        is_wide_text = is_wide_text and head[2:200].replace("\0", "").replace("\n", "").replace("\t", "").isprintable()
        return f"{NOT_UTF8}, not UTF-16" if is_wide_text else f"this is a binary file, not UTF-8 text; {KNOWN}"
    if root := root_tag(head):
        return _why_not_xml(root, head)
    by_line = (cause for pattern, cause in _BY_LINE.items() if re.search(f"^{pattern}", head[:2_000].strip(), re.M))
    return next(by_line, None) or near_miss(head) or f"no row has the columns of a known format; {KNOWN}"


def _why_not_xml(root: str, head: str) -> str:
    if root in _E_UTILITIES:
        if errors := _texts("ERROR", head):
            return f'this is an error answer of E-utilities ("{errors}"); mend the request and download again'
        if unmatched := _texts("PhraseNotFound", head) if "<Count>0<" in head else "":
            return f'this is an ESearch answer without hits ("{unmatched}" was not found); mend the search'
        return f"this is {_E_UTILITIES[root]}, not records of papers; {_FETCH_RECORDS}"
    if root.lower() == "html":
        titled = f' ("{title}")' if (title := _texts("title", head)) else ""
        return f"this is an HTML page{titled}, not data; download the file itself (from E-utilities, with retmode=xml)"
    if root == "collection" and "<document" in head:
        return f"this is BioC XML, a corpus; {_FOR_TAGGER}"
    if root == "article":
        return "this XML has the root <article>, but not the <front> of a JATS article; download it again"
    return f"this is XML with the root <{root}>; {KNOWN}"


def _texts(tag: str, head: str) -> str:
    found = "; ".join(re.findall(f"<{tag}>([^<]+)", head))
    return " ".join(html.unescape(found).split())[:200]
