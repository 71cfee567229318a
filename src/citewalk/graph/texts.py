"""The titles and abstracts of the graph's papers, which the snapshot does not hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citewalk.errors import StoreError, abridged
from citewalk.graph import schema
from citewalk.graph.stores.base import Store
from citewalk.progress import Progress
from citewalk.text.document import Document, joined

_BATCH = 2_000
_WITH_TEXT = f"{schema.PAPER.match} AND (n.title <> '' OR n.abstract <> '') RETURN n.id"
_TEXTS = "MATCH (p:Paper) WHERE p.id IN $ids RETURN p.id, p.title, p.abstract, p.year"
_BYLINES = (
    "MATCH (a:Author)-[w:WROTE]->(p:Paper) WHERE p.id IN $ids "
    "RETURN p.id, coalesce(w.name, a.name, a.id) AS printed ORDER BY w.position, printed"
)


def documents(store: Store, ids: Sequence[str] | None, progress: Progress) -> Iterator[Document]:
    """Of these papers, or of all that have text. A lack of text is reported at once."""
    with_text = store.read_table(_WITH_TEXT, {"id": schema.TEXT})["id"]
    if ids is None:
        ids = with_text.sort().to_list()
        if not ids:
            raise StoreError("no paper in the graph has a title or an abstract; ingest the papers' full PubMed records")
    elif lacking := sorted(set(ids).difference(with_text)):
        raise StoreError(f"the graph has no title or abstract for {abridged(lacking)}; ingest the full PubMed records")
    return _read(store, list(dict.fromkeys(ids)), progress)


def _read(store: Store, ids: list[str], progress: Progress) -> Iterator[Document]:
    for first in range(0, len(ids), _BATCH):
        if len(ids) > _BATCH:
            progress("Reading abstracts", first / len(ids))
        batch, bylines = ids[first : first + _BATCH], defaultdict(list)
        for paper, printed in store.read(_BYLINES, {"ids": batch}).rows:
            bylines[paper].append(printed)
        found = {}
        for paper, title, abstract, year in store.read(_TEXTS, {"ids": batch}).rows:
            text, sections = joined([("title", title), ("abstract", abstract)])
            found[paper] = Document(paper, text, sections, authors=bylines[paper], year=year, paper=paper)
        # A paper can leave the store between two batches.
        yield from filter(None, map(found.get, batch))
