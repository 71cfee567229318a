"""The titles, abstracts and full texts of the graph's papers, which the snapshot does not hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citewalk.errors import StoreError, abridged
from citewalk.graph import schema
from citewalk.graph.stores.base import Store
from citewalk.progress import Progress
from citewalk.text.document import Document, SectionKind, joined

_BATCH = 2_000
_WITH_TEXT = f"{schema.PAPER.match} AND (n.title <> '' OR n.abstract <> '' OR n.has_full_text) RETURN n.id"
_TEXTS = "MATCH (p:Paper) WHERE p.id IN $ids RETURN p.id, p.title, p.abstract, p.year"
_SECTIONS = (
    "MATCH (p:Paper)-[:HAS_SECTION]->(s:Section) WHERE p.id IN $ids "
    "RETURN p.id, s.kind, s.title, s.text ORDER BY s.position"
)
_BYLINES = (
    "MATCH (a:Author)-[w:WROTE]->(p:Paper) WHERE p.id IN $ids "
    "RETURN p.id, coalesce(w.name, a.name, a.id) AS printed ORDER BY w.position, printed"
)


def documents(store: Store, ids: Sequence[str] | None, full_text: bool, progress: Progress) -> Iterator[Document]:
    """Of these papers, or of all that have text. A lack of text is reported at once."""
    with_text = store.read_table(_WITH_TEXT, {"id": schema.TEXT})["id"]
    if ids is None:
        ids = with_text.sort().to_list()
        if not ids:
            raise StoreError("no paper in the graph has a title or an abstract; ingest the papers' full PubMed records")
    elif lacking := sorted(set(ids).difference(with_text)):
        raise StoreError(f"the graph has no title or abstract for {abridged(lacking)}; ingest the full PubMed records")
    return _read(store, list(dict.fromkeys(ids)), full_text, progress)


def _read(store: Store, ids: list[str], full_text: bool, progress: Progress) -> Iterator[Document]:
    for first in range(0, len(ids), _BATCH):
        if len(ids) > _BATCH:
            progress("Reading papers", first / len(ids))
        batch, bylines = ids[first : first + _BATCH], defaultdict(list)
        for paper, printed in store.read(_BYLINES, {"ids": batch}).rows:
            bylines[paper].append(printed)
        found = {}
        passages: dict[str, list[tuple[SectionKind, str | None]]] = defaultdict(list)
        for paper, kind, title, text in store.read(_SECTIONS, {"ids": batch}).rows if full_text else ():
            passages[paper] += [(kind, passage) for passage in (title, *(text or "").split("\n"))]
        for paper, title, abstract, year in store.read(_TEXTS, {"ids": batch}).rows:
            text, sections = joined([("title", title), ("abstract", abstract), *passages[paper]])
            found[paper] = Document(paper, text, sections, authors=bylines[paper], year=year, paper=paper)
        # A paper can leave the store between two batches.
        yield from filter(None, map(found.get, batch))
