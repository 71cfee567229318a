"""Turn an organism's literature into a graph, and predict which genes an author will write about next.

with citewalk.open("yeast") as graph:
    for gene in graph.recommend("Botstein D"):
        print(gene.symbol, gene.score)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from citewalk.errors import (
    AmbiguousNameError,
    CitewalkError,
    CitewalkWarning,
    InputFileError,
    NameLookupError,
    OptionError,
    QueryError,
    StoreError,
    UnknownNameError,
)

__all__ = [
    "MODELS",
    "AmbiguousNameError",
    "CitewalkError",
    "CitewalkWarning",
    "Graph",
    "InputFileError",
    "NameLookupError",
    "OptionError",
    "QueryError",
    "Recommendation",
    "Recommendations",
    "Rows",
    "StoreError",
    "UnknownNameError",
    "WalkOptions",
    "named_queries",
    "open",
    "read_list",
]

if TYPE_CHECKING:
    from citewalk.api import (
        MODELS,
        Graph,
        Recommendation,
        Recommendations,
        Rows,
        WalkOptions,
        named_queries,
        open,
        read_list,
    )
else:

    def __getattr__(name: str) -> object:
        # The API loads on first use, so that `citewalk --help` does not wait for NumPy.
        if name not in __all__:
            raise AttributeError(f"module 'citewalk' has no attribute {name!r}")
        return getattr(import_module("citewalk.api"), name)
