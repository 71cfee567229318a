"""What tells an author from their namesakes, which the snapshot does not hold."""

from collections import Counter, defaultdict
from typing import NamedTuple

from citewalk.graph.folding import fold
from citewalk.graph.identity.bylines import Address
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.stores.base import Store

COAUTHORS = 5
_AUTHORSHIPS = (
    "MATCH (a:Author)-[w:WROTE]->(p:Paper) WHERE a.id IN $ids RETURN a.id, p.id, p.year, p.title, "
    "coalesce(w.name, a.name, a.id), w.forenames, w.orcid, w.affiliations, w.position, p.pmid"
)
_BYLINES = (
    "MATCH (a:Author)-[w:WROTE]->(p:Paper) WHERE p.id IN $ids "
    "RETURN p.id, a.id, coalesce(a.name, a.id), coalesce(w.name, a.name, a.id), w.position"
)


class Authorship(NamedTuple):
    paper_id: str
    year: int | None
    title: str | None
    name: str
    """As printed. Where the byline has it twice, `#1` or `#2` follows, as a corrections file needs it."""
    forenames: str | None
    orcid: str | None
    affiliations: list[str]


class AuthorProfile(NamedTuple):
    id: str
    name: str
    forenames: list[str]
    spellings: list[str]
    orcids: list[str]
    affiliation: str | None
    """The latest."""
    first_year: int | None
    last_year: int | None
    coauthors: list[str]
    """The five with the most joint papers."""
    papers: list[Authorship]
    """The newest first."""
    anchored_id: str
    """An id that names their oldest paper, so that loading older ones cannot hand it to a namesake."""


def profiles(store: Store, snapshot: Snapshot, rows: list[int]) -> list[AuthorProfile]:
    """Of these rows of the snapshot's authors, the most published first."""
    authors = snapshot.nodes["authors"][rows]
    written = store.read(_AUTHORSHIPS, {"ids": authors["id"].to_list()}).rows
    bylines: dict[str, list[tuple[str, str]]] = defaultdict(list)
    positions: dict[tuple[str, str], list[int]] = defaultdict(list)
    cited = sorted({row[1] for row in written})
    for paper, author, name, printed, position in store.read(_BYLINES, {"ids": cited}).rows if cited else ():
        bylines[paper].append((name, author))
        positions[paper, _spelling(printed)].append(position or 0)
    papers, anchored = defaultdict(list), {}
    for author, paper, year, title, name, forenames, orcid, places, position, _ in sorted(
        written, key=lambda row: (row[2] or 0, row[-1] or 0, row[1]), reverse=True
    ):
        twins = positions[paper, _spelling(name)]
        twin = 1 + sum(other < (position or 0) for other in twins)
        mark = f"#{twin}" if len(twins) > 1 else ""
        anchored[author] = Address.of_printed(name, twin, author.startswith("GROUP:")).anchored_on(paper)
        papers[author].append(Authorship(paper, year, title, name + mark, forenames, orcid, places or []))
    found = []
    for author in authors.iter_rows(named=True):
        own = papers[author["id"]]
        years = [paper.year for paper in own if paper.year is not None]
        joint = Counter(other for paper in own for other in bylines[paper.paper_id] if other[1] != author["id"])
        found.append(
            AuthorProfile(
                id=author["id"],
                name=author["name"],
                forenames=author["forenames"] or [],
                spellings=author["spellings"] or [author["name"]],
                orcids=author["orcids"] or [],
                affiliation=next((place for paper in own for place in paper.affiliations), None),
                first_year=min(years, default=None),
                last_year=max(years, default=None),
                coauthors=[name for name, _ in sorted(joint, key=lambda other: (-joint[other], other))[:COAUTHORS]],
                papers=own,
                anchored_id=anchored.get(author["id"], author["id"]),
            )
        )
    return sorted(found, key=lambda profile: (-len(profile.papers), profile.id))


def _spelling(printed: str) -> str:
    return fold(printed).replace(" ", "")
