"""What it takes to cite some papers, which the snapshot does not hold."""

from collections import defaultdict
from typing import NamedTuple

from citewalk.graph.stores.base import Store

_PAPERS = "MATCH (p:Paper) WHERE p.id IN $ids RETURN p.id, p.pmid, p.doi, p.year, p.title, p.journal"
_BYLINES = (
    "MATCH (a:Author)-[w:WROTE]->(p:Paper) WHERE p.id IN $ids "
    "RETURN p.id, a.last_name, a.initials, w.forenames, coalesce(w.name, a.name, a.id) AS printed "
    "ORDER BY w.position, printed"
)


class Byline(NamedTuple):
    printed: str
    last_name: str | None
    given: str | None
    """Forenames, or else initials. None for a group."""


class Reference(NamedTuple):
    paper_id: str
    pmid: int | None
    doi: str | None
    year: int | None
    title: str | None
    journal: str | None
    authors: list[Byline]


def references(store: Store, ids: list[str]) -> list[Reference]:
    if not ids:
        return []
    bylines = defaultdict(list)
    for paper, last_name, initials, forenames, printed in store.read(_BYLINES, {"ids": ids}).rows:
        given = forenames or " ".join(f"{letter}." for letter in initials or "" if letter.isalpha())
        bylines[paper].append(Byline(printed, last_name, given or None))
    found = {row[0]: Reference._make([*row, bylines[row[0]]]) for row in store.read(_PAPERS, {"ids": ids}).rows}
    # A paper can leave the store between the walk and this.
    return [found.get(paper) or Reference(paper, None, None, None, None, None, []) for paper in ids]
