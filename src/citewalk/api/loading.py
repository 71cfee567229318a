"""Loading a graph, and what it holds."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from citewalk.api.opened import Opened, PathLike
from citewalk.graph import edits, stats
from citewalk.graph.stores.base import Rows

if TYPE_CHECKING:
    from citewalk.graph.report import LoadReport


class Loading(Opened):
    def ingest(
        self,
        *paths: PathLike | Iterable[PathLike],
        replace: str | Iterable[str] = (),
        keep: str | Iterable[str] = (),
        taxa: int | Iterable[int] = (),
        linked_only: bool = False,
    ) -> "LoadReport":
        """Load files and folders, all or nothing. Formats are told from content.

        For each source named in `replace`, what these files say replaces what was loaded from it earlier, about
        the same organisms, but for the genes, links and terms of the files named in `keep`. `taxa` loads only
        those organisms' genes and links. `linked_only` loads only the papers that are linked to a gene or are in the
        graph already, and the citations among them.
        """
        from citewalk.graph.ledger import Replacing
        from citewalk.graph.load import load

        flat = [Path(path) for item in paths for path in ([item] if isinstance(item, str | os.PathLike) else item)]
        replacing = Replacing(*([names] if isinstance(names, str) else list(names) for names in (replace, keep)))
        organisms = [taxa] if isinstance(taxa, int) else taxa
        return load(self._store, flat, replacing, organisms, linked_only, self._progress)

    def check_writable(self) -> None:
        """Raise StoreError now, and not after long work, if a load could not reach the store."""
        self._store.check_writable()

    def sources(self) -> Rows:
        """The files that the graph was loaded from: `source`, `name`, `size` and `sha256`."""
        from citewalk.graph.load import source_files

        self._warn_if_unfinished()
        files = source_files(self._store)
        return Rows(files.columns, [list(row) for row in files.rows()])

    def restore(self) -> None:
        """Bring back whatever Cypher has deleted or changed of what was loaded. Additions stay."""
        from citewalk.graph.load import restore

        restore(self._store, self._progress)

    def refresh(self) -> None:
        """Take note of changes that other clients have made to the database."""
        edits.note_outside_changes(self._store, self._progress)
        self._current_snapshot()

    def stats(self) -> dict[str, int]:
        """How many nodes and edges of each kind there are."""
        self._warn_if_unfinished()
        return stats.count(self._store)
