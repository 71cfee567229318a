"""Loading a graph, and what it holds."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from citewalk.api.opened import Opened, PathLike
from citewalk.graph import edits, stats

if TYPE_CHECKING:
    from citewalk.graph.load import LoadReport


class Loading(Opened):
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
