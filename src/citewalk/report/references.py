"""References for reference managers, as RIS and as BibTeX."""

import re
from collections.abc import Iterable

from citewalk.graph.bibliography import Byline, Reference
from citewalk.predict.turned import Reading

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_"},
    # BibTeX counts even escaped braces, so they are spelled out.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}


def to_ris(papers: Iterable[Reading]) -> str:
    lines = []
    for paper in (reading.reference for reading in papers):
        # A trailing comma tells a reference manager that the name is a group's.
        names = [f"{name.last_name}, {name.given}" if name.given else f"{name.printed}," for name in paper.authors]
        fields = [
            ("TY", "JOUR"),
            *(("AU", name) for name in names),
            ("TI", paper.title),
            ("JO", paper.journal),
            ("PY", paper.year),
            ("DO", paper.doi),
            ("AN", paper.pmid),
            ("UR", _address(paper)),
        ]
        lines += [f"{tag}  - {_one_line(value)}" for tag, value in fields if value] + ["ER  - ", ""]
    return "\n".join(lines)


def to_bibtex(papers: Iterable[Reading]) -> str:
    entries = []
    for paper in (reading.reference for reading in papers):
        fields = {
            "author": " and ".join(map(_bibtex_name, paper.authors)),
            "title": paper.title and f"{{{_latex(paper.title)}}}",  # the inner braces keep genes' letter case
            "journal": _latex(paper.journal or ""),
            "year": paper.year,
            "doi": re.sub(r"[{}\\\s]", "", paper.doi or ""),
            "pmid": paper.pmid,
            "url": _address(paper),
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@article{{{re.sub(r'[^a-z0-9./-]', '', paper.paper_id.lower())},\n{body}}}\n")
    return "\n".join(entries)


def _address(paper: Reference) -> str | None:
    return f"https://pubmed.ncbi.nlm.nih.gov/{paper.pmid}/" if paper.pmid else None


def _one_line(value: object) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(value)).strip()


def _latex(text: str) -> str:
    return _one_line(text).translate(str.maketrans(_LATEX))


def _bibtex_name(name: Byline) -> str:
    def part(text: str) -> str:
        return f"{{{_latex(text)}}}" if re.search(r",|\band\b", text, re.IGNORECASE) else _latex(text)

    return f"{part(name.last_name or '')}, {part(name.given)}" if name.given else f"{{{_latex(name.printed)}}}"
