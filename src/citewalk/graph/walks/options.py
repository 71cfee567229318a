"""Which edges a walk follows, and how."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from citewalk.errors import OptionError

EDGE_TYPES = {
    # Each relation of the snapshot, forwards and backwards.
    "wrote": ("wrote", False),
    "written-by": ("wrote", True),
    "mentions": ("mentions", False),
    "mentioned-in": ("mentions", True),
    "cites": ("cites", False),
    "cited-by": ("cites", True),
    "relates-to": ("relates-to", False),
    "related-to": ("relates-to", True),
}

_BASE, _ALL = frozenset({"wrote", "mentions"}), frozenset(EDGE_TYPES)
_CITATIONS, _GENE_RELATIONS = {"cites", "cited-by"}, {"relates-to", "related-to"}

SUBGRAPHS = {
    "authors": _BASE,
    "coauthors": _BASE | {"written-by"},
    "related-papers": _BASE | {"mentioned-in"},
    "related-authors": _BASE | {"written-by", "mentioned-in"},
    "citations": _BASE | _CITATIONS,
    "citations-cites": _BASE | {"cites"},
    "citations-cited": _BASE | {"cited-by"},
    "related-genes": _BASE | _GENE_RELATIONS,
    "related-genes-relates-to": _BASE | {"relates-to"},
    "related-genes-related-to": _BASE | {"related-to"},
    "full": _ALL,
    "full-minus-coauthors": _ALL - {"written-by"},
    "full-minus-citations": _ALL - _CITATIONS,
    "full-minus-related-genes": _ALL - _GENE_RELATIONS,
}

MOST_STEPS = 1_000
LARGEST_WEIGHT = 1e9


@dataclass(frozen=True)
class WalkOptions:
    """How to walk.

    Attributes:
        restart: The chance of going back to the query at each step.
        steps: Stop after this many steps, instead of at convergence.
        tolerance: The largest error of any score at convergence.
        weights: Relative weights of edge types, 1 where not given.
        half_life: The years after which an edge weighs half.
    """

    restart: float = 0.5
    steps: int | None = None
    tolerance: float = 1e-6
    weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    half_life: float | None = None

    def __post_init__(self) -> None:
        # A copy, so that changing the caller's mapping cannot change a cached walk's key.
        object.__setattr__(self, "weights", dict(self.weights))
        lowest = 0.01 if self.steps is None else 0.0
        if not lowest <= self.restart < 1:
            raise OptionError(f"restart is {self.restart}; give 0.01 to below 1, or from 0 with a number of steps")
        if self.steps is not None and not 1 <= self.steps <= MOST_STEPS:
            raise OptionError(f"steps is {self.steps}; give 1 to {MOST_STEPS:,}")
        if not 1e-12 <= self.tolerance <= 1e-2:
            raise OptionError(f"tolerance is {self.tolerance}; give 1e-12 to 0.01")
        if self.half_life is not None and not 0 < self.half_life < math.inf:
            raise OptionError(f"half-life is {self.half_life}; give a number of years above 0")
        for edge_type, weight in self.weights.items():
            if edge_type not in EDGE_TYPES:
                raise OptionError(f"there is no edge type {edge_type!r}; choose from {', '.join(EDGE_TYPES)}")
            if not 0 <= weight <= LARGEST_WEIGHT:
                raise OptionError(f"the weight of {edge_type} is {weight}; give 0 to {LARGEST_WEIGHT:g}")

    def steps_to_converge(self, contraction: float) -> int:
        """Enough steps to be within tolerance, if each shrinks the error by this factor."""
        return math.ceil(math.log(self.tolerance / 2) / math.log(contraction))
