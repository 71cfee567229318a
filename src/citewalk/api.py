"""The public Python API: `citewalk.open(db)` and what hangs off it."""

import os
import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from citewalk.errors import CitewalkWarning, QueryError
from citewalk.graph import edits, stats
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.snapshot_cache import current_snapshot
from citewalk.graph.stores import open_store
from citewalk.graph.stores.base import Rows
from citewalk.graph.walks.options import WalkOptions
from citewalk.graph.walks.threads import Workers
from citewalk.predict.rankers import DEFAULT_MODEL, MODELS
from citewalk.predict.recommender import Names, Recommender, Settings
from citewalk.predict.results import Recommendation, Recommendations
from citewalk.progress import Progress, no_progress
from citewalk.queries import guard
from citewalk.queries.library import find_named, named_queries

if TYPE_CHECKING:
    from citewalk.graph.load import LoadReport

__all__ = [
    "MODELS",
    "Graph",
    "Recommendation",
    "Recommendations",
    "Rows",
    "WalkOptions",
    "named_queries",
    "open",
    "read_list",
]

DEFAULT_DB = "citewalk-db"
PathLike = str | os.PathLike[str]


def open(db: PathLike | None = None, *, progress: Progress = no_progress) -> "Graph":
    """Open a graph: a folder, or Neo4j's `bolt://` or `neo4j://` address.

    The default is `CITEWALK_DB`, or else `./citewalk-db`. Nothing is created until the first `ingest`.
    `progress(stage, share)` is called during long work.
    """
    return Graph(os.fspath(db or os.environ.get("CITEWALK_DB") or DEFAULT_DB), progress)


def read_list(path: PathLike) -> list[str]:
    """The entries of a file that has one a line, such as authors for `Graph.recommend_each`."""
    from citewalk.ingest import files, text

    with files.opened(Path(path)) as (stream, _):
        return text.read_list(stream)


class Graph:
    """An annotated citation network. Every call sees the latest finished load, whoever made it."""

    def __init__(self, db: str, progress: Progress) -> None:
        self._store = open_store(db)
        self._progress = progress
        self._snapshot: tuple[str, Snapshot] | None = None
        self._recommender_on = lru_cache(maxsize=4)(_make_recommender)

    def __repr__(self) -> str:
        return f"citewalk.open({self._store.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def ingest(self, *paths: PathLike | Iterable[PathLike], replace: str | Iterable[str] = ()) -> "LoadReport":
        """Load files and folders, all or nothing. Formats are told from content.

        For each source named in `replace`, what these files say replaces what was loaded from it earlier.
        """
        from citewalk.graph.load import load  # its parsers would slow the start of every other command

        flat = [Path(path) for item in paths for path in ([item] if isinstance(item, str | os.PathLike) else item)]
        return load(self._store, flat, [replace] if isinstance(replace, str) else list(replace), self._progress)

    def restore(self) -> None:
        """Bring back whatever Cypher has deleted or changed of what was loaded. Additions stay."""
        from citewalk.graph.load import restore

        restore(self._store, self._progress)

    def refresh(self) -> None:
        """Take note of changes that other clients have made to the database."""
        edits.note_outside_changes(self._store, self._progress)
        self._recommender(None)

    def stats(self) -> dict[str, int]:
        """How many nodes and edges of each kind there are."""
        self._warn_if_unfinished()
        return stats.count(self._store)

    def query(self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> Rows:
        """Run one statement of Cypher, or one of `named_queries()`, whose parameters may be typed names."""
        parameters = parameters or {}
        if named := find_named(query):
            ids = named.bind(
                parameters, lambda node_type, typed: self._recommender(None).lookup.id_of(node_type, typed)
            )
            self._warn_if_unfinished()
            answers = [self._store.read(statement, ids) for statement in named.statements]
            return Rows(answers[0].columns, [row for answer in answers for row in answer.rows])
        guard.check(query, parameters, write)
        if write:
            return edits.run(self._store, query, parameters, self._progress)
        self._warn_if_unfinished()
        try:
            return self._store.read(query, parameters)
        except QueryError as error:
            raise guard.explained(error) from None

    def recommend(
        self,
        authors: Names = (),
        *,
        genes: Names = (),
        papers: Names = (),
        model: str = DEFAULT_MODEL,
        top: int = 20,
        before: int | None = None,
        include_known: bool = False,
        walk: WalkOptions | None = None,
    ) -> Recommendations:
        """The genes that these authors, genes and papers lead to, taken together as one query.

        Each is a name, several names, or a mapping from names to weights. The query's own genes and those
        that its authors have written about are left out unless `include_known`. With `before`, only what
        is dated earlier than that year counts.

        Raises:
            UnknownNameError, AmbiguousNameError: with the `candidates`.
        """
        settings = Settings(model, top, include_known, walk or WalkOptions(), Workers(1, self._progress))
        recommender = self._recommender(before)
        return recommender.together(recommender.seeds(authors=authors, genes=genes, papers=papers), settings)

    def recommend_each(
        self,
        authors: Iterable[str] | None = None,
        *,
        genes: Names = (),
        papers: Names = (),
        model: str = DEFAULT_MODEL,
        top: int = 20,
        before: int | None = None,
        include_known: bool = False,
        walk: WalkOptions | None = None,
        threads: int | None = None,
    ) -> Recommendations:
        """As `recommend`, with a query for each author, or for every author in the graph if None.

        `genes` and `papers` join each query. An author who is not found goes into `failures`, and the
        rest go on.
        """
        settings = Settings(model, top, include_known, walk or WalkOptions(), Workers(threads, self._progress))
        recommender = self._recommender(before)
        names = [authors] if isinstance(authors, str) else authors
        return recommender.each(names, recommender.seeds(genes=genes, papers=papers), settings)

    def _recommender(self, before: int | None) -> Recommender:
        if self._snapshot is None or self._snapshot[0] != self._store.revision():
            self._recommender_on.cache_clear()
            self._snapshot = current_snapshot(self._store, self._progress)
        return self._recommender_on(self._snapshot[1], before)

    def _warn_if_unfinished(self) -> None:
        if self._store.is_unfinished():
            message = f"a load into {self._store.name} is still running or was interrupted, so this may be partial"
            warnings.warn(message, CitewalkWarning, stacklevel=3)


def _make_recommender(snapshot: Snapshot, before: int | None) -> Recommender:
    return Recommender(snapshot if before is None else snapshot.before(before))
