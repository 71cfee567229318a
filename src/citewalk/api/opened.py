"""What every part of a `Graph` shares: its store, and the snapshot of its latest load."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

from citewalk.errors import CitewalkWarning, QueryError
from citewalk.graph import edits
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.snapshot_cache import current_snapshot
from citewalk.graph.stores import open_store
from citewalk.graph.stores.base import Rows
from citewalk.progress import Progress
from citewalk.queries import guard
from citewalk.queries.library import find_named

if TYPE_CHECKING:
    from citewalk.predict.recommender import Recommender
    from citewalk.predict.shelf import Shelf

PathLike = str | os.PathLike[str]


class Opened:
    def __init__(self, db: str, progress: Progress) -> None:
        self._store = open_store(db)
        self._progress = progress
        self._snapshot: tuple[str, Snapshot] | None = None
        self._recommender_on = lru_cache(maxsize=4)(self._make_recommender)

    def __repr__(self) -> str:
        return f"citewalk.open({self._store.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def query(self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> Rows:
        """Run one statement of Cypher, or one of `named_queries()`, whose parameters may be typed names."""
        parameters = parameters or {}
        if named := find_named(query):
            ids = named.bind(parameters, lambda node_type, typed: self._lookup().id_of(node_type, typed))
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

    @cached_property
    def _shelf(self) -> Shelf:
        from citewalk.predict.shelf import Shelf

        return Shelf(self._store.model_folder)

    def _current_snapshot(self) -> Snapshot:
        if self._snapshot is None or self._snapshot[0] != self._store.revision():
            self._recommender_on.cache_clear()
            self._snapshot = current_snapshot(self._store, self._progress)
        return self._snapshot[1]

    def _lookup(self) -> Lookup:
        """Of the whole graph, retracted papers included."""
        return self._recommender(None, include_retracted=True).lookup

    def _recommender(self, before: int | None, include_retracted: bool = False) -> Recommender:
        snapshot = self._current_snapshot()
        return self._recommender_on(snapshot, before, include_retracted and bool(snapshot.retracted.any()))

    def _make_recommender(self, snapshot: Snapshot, before: int | None, include_retracted: bool) -> Recommender:
        from citewalk.predict.recommender import Recommender

        whole = snapshot.ignoring_retractions() if include_retracted else snapshot
        seen = whole.without_retracted() if before is None else whole.before(before)
        return Recommender(seen, self._shelf, self._annotated_genes)

    def _annotated_genes(self, term: str) -> list[tuple[str, int | None]]:
        return [(row["gene_id"], row["first_year"]) for row in self.query("term-genes", {"term": term})]

    def _warn_if_unfinished(self) -> None:
        if self._store.is_unfinished():
            message = f"a load into {self._store.name} is still running or was interrupted, so this may be partial"
            warnings.warn(message, CitewalkWarning, stacklevel=3)
