"""The public Python API: `citewalk.open(db)` and what hangs off it.

Its parts import rankers, taggers and readers where they use them, so that no command waits for another's libraries.
"""

import os

from citewalk.api.lists import Lists
from citewalk.api.loading import Loading
from citewalk.api.opened import PathLike
from citewalk.api.people import People
from citewalk.api.recommending import Recommending
from citewalk.api.tagging import Tagging
from citewalk.progress import Progress, no_progress

DEFAULT_DB = "citewalk-db"


class Graph(Loading, Lists, People, Recommending, Tagging):
    """An annotated citation network. Every call sees the latest finished load, whoever made it."""


def open(db: PathLike | None = None, *, progress: Progress = no_progress) -> Graph:
    """Open a graph: a folder, or Neo4j's `bolt://` or `neo4j://` address.

    The default is `CITEWALK_DB`, or else `./citewalk-db`. Nothing is created until the first `ingest`.
    `progress(stage, share)` is called during long work.
    """
    return Graph(os.fspath(db or os.environ.get("CITEWALK_DB") or DEFAULT_DB), progress)
