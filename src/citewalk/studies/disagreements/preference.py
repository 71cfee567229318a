"""Paired tests of judgments. A vote is 1 for the first tagger, -1 for the second and 0 for a tie."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from citewalk.graph.walks.chain import Floats
from citewalk.studies.tagging.results import LEVEL, UNCLEAR

_SCHEMA = {
    "unit": pl.String,
    **dict.fromkeys(("judged", "first_wins", "second_wins", "ties"), pl.Int64),
    **dict.fromkeys(("t", "t_p", "sign_p"), pl.Float64),
    "preferred": pl.String,
}


def paired_tests(votes: Sequence[int], names: Sequence[str]) -> pl.DataFrame:
    """Over places, as in the thesis, and over names, each with the mean vote of its places."""
    owners = np.unique(names, return_inverse=True)[1]
    by_name = np.bincount(owners, votes) / np.bincount(owners)
    return pl.DataFrame([("place", *_tested(np.array(votes))), ("name", *_tested(by_name))], _SCHEMA, orient="row")


def _tested(votes: Floats) -> tuple[Any, ...]:
    wins, losses = int((votes > 0).sum()), int((votes < 0).sum())
    sign_p = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    # Equal votes have no variance, and so no t.
    t, t_p = stats.ttest_1samp(votes, 0) if np.ptp(votes) else (None, None)
    preferred = UNCLEAR if sign_p >= LEVEL else "first" if wins > losses else "second"
    return len(votes), wins, losses, len(votes) - wins - losses, t, t_p, sign_p, preferred
