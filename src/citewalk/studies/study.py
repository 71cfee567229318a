"""What every study returns, and what its manifest says of where it came from."""

import platform
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import polars as pl

from citewalk.graph.snapshot import Snapshot
from citewalk.predict.history import History

_LIBRARIES = ("citewalk", "numba", "numpy", "polars", "scikit-learn", "scipy")


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A study's results. Scores are shares from 0 to 1."""

    tables: dict[str, pl.DataFrame]
    """By the names of the report's files."""
    manifest: dict[str, Any]
    notes: list[str]


def graph_facts(seen: Snapshot, db: str) -> dict[str, Any]:
    edges = {name: len(relation.indices) for name, relation in seen.relations.items()}
    return {"db": db, "sha256": History(seen).digest(), "edges": edges}


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}}
