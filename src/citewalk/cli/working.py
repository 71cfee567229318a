"""The progress display and the graph of a command that runs taggers."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import citewalk
from citewalk.cli.messages import ProgressDisplay


@contextmanager
def working(db: str | None, needs_graph: bool) -> Iterator[tuple[ProgressDisplay, "citewalk.Graph | None"]]:
    """A tagger without graph features never opens the database, nor waits for its libraries."""
    with closing(ProgressDisplay()) as progress:
        if needs_graph:
            with citewalk.open(db, progress=progress) as graph:
                yield progress, graph
        else:
            yield progress, None
