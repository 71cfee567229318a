"""Whether a comparison of two taggers bears out a claim. docs/structure.md states the rule."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from citewalk.studies.tagging.results import BETTER, WORSE

REPRODUCED, FAILED, UNDECIDED = "reproduced", "not reproduced", "too little data"
MARGIN = 0.02
"""Of F1, within which two taggers are about equal."""
FEWEST_PAPERS = 10
"""Draws of fewer papers give intervals that are too narrow, down to a point."""
RULE = (
    f"A claim of a difference needs a clear one. A claim of little or none needs its interval within {100 * MARGIN:g} "
    f"points of zero. There is {UNDECIDED} if under {FEWEST_PAPERS} papers bear on a claim, or if a wide interval "
    "leaves it open."
)


class Claimed(Enum):
    """Of the first tagger."""

    AHEAD = auto()
    BEHIND = auto()
    LEVEL = auto()
    NO_BETTER = auto()
    NO_WORSE = auto()


def verdict(holds: bool, papers: int, could_hold: bool = False) -> str:
    """`papers` counts those that have anything to judge by."""
    if papers < FEWEST_PAPERS:
        return UNDECIDED
    return REPRODUCED if holds else UNDECIDED if could_hold else FAILED


def of_lead(claimed: Claimed, row: Mapping[str, Any], papers: int) -> str:
    """`row` has the `low` and `high` ends of the lead in F1, and the `verdict` of its test."""
    low, high, is_ahead, is_behind = row["low"], row["high"], row["verdict"] == BETTER, row["verdict"] == WORSE
    no_better, no_worse = high < MARGIN, low > -MARGIN
    better, worse = not no_better and (is_ahead or low >= MARGIN), not no_worse and (is_behind or high <= -MARGIN)
    holds, is_refuted = {
        Claimed.AHEAD: (is_ahead, no_better),
        Claimed.BEHIND: (is_behind, no_worse),
        Claimed.LEVEL: (no_better and no_worse, better or worse),
        Claimed.NO_BETTER: (no_better, better),
        Claimed.NO_WORSE: (no_worse, worse),
    }[claimed]
    # An interval that would fit within the margins is precise enough for a claim to fail on.
    return verdict(holds, papers, could_hold=not is_refuted and high - low >= 2 * MARGIN)
