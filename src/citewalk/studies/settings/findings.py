"""What the comparisons say, in plain words and about the thesis' claims, by fixed rules."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from citewalk.graph.walks.chain import Floats
from citewalk.ner.scoring import precision_recall_f1
from citewalk.studies import statistics
from citewalk.studies.settings.arms import (
    INDUCTION,
    INDUCTIVE,
    MAXENT,
    NB_ML,
    RELAXED,
    TRANSDUCTIVE,
    TSVM,
    Cell,
)
from citewalk.studies.settings.claims import CLAIMS, THESIS_F1, Claim, Pair
from citewalk.studies.tagging.results import BETTER, UNCLEAR
from citewalk.studies.verdicts import FAILED, REPRODUCED, UNDECIDED, Claimed, of_lead, verdict

_SCHEMA = {
    **dict.fromkeys(("claim", "verdict"), pl.String),
    **dict.fromkeys(("pairs_agreeing", "pairs"), pl.Int64),
    "weakest_pair": pl.String,
    **dict.fromkeys(("difference", "low", "high", "thesis"), pl.Float64),
}
_WHAT_IS_KNOWN = {
    INDUCTION: "With the target's labels alone",
    TRANSDUCTIVE: "With the source's labels alone",
    RELAXED: "Also told the target's share of names",
    INDUCTIVE: "With the labels of both",
}


def findings(tables: Mapping[str, pl.DataFrame], seed: int) -> pl.DataFrame:
    """A row for each claim, with the figures of the pair that speaks least for it."""
    compared = {(row["arm"], row["other"]): row for row in tables["comparisons"].to_dicts()}
    f1 = dict(tables["summary"].select("arm", "f1").iter_rows())
    count = tables["papers"].filter(pl.col("gold") > 0)["paper"].n_unique()
    rows = [_finding(claim, compared, f1, count) for claim in CLAIMS]
    rows.insert(3, _sharpest_fall(tables["papers"], count, seed))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def answer(summary: pl.DataFrame, found: pl.DataFrame) -> Iterator[str]:
    for setting, known in _WHAT_IS_KNOWN.items():
        best = summary.filter(setting=setting).sort("f1", descending=True, maintain_order=True).row(0, named=True)
        yield f"{known}, {best['method']} has the highest token F1: {100 * best['f1']:.1f}."
    yield f"Of the thesis' {len(found)} claims, {len(found.filter(verdict=REPRODUCED))} hold here."
    if undecided := len(found.filter(verdict=UNDECIDED)):
        yield f"There is too little data to judge {undecided}."


def _finding(
    claim: Claim, compared: Mapping[tuple[str, str], dict[str, Any]], f1: dict[str, float], count: int
) -> tuple[Any, ...]:
    rows = {pair: compared[str(pair[0]), str(pair[1])] for pair in claim.pairs}
    if claim.best_only:
        best = max((other for _, other in rows), key=lambda cell: f1[str(cell)])
        rows = {pair: row for pair, row in rows.items() if pair[1] == best}
    verdicts = {pair: of_lead(claim.claimed, row, count) for pair, row in rows.items()}
    direction = 1 if claim.claimed in (Claimed.AHEAD, Claimed.NO_WORSE) else -1
    order = (FAILED, UNDECIDED, REPRODUCED)
    weakest = min(rows, key=lambda pair: (order.index(verdicts[pair]), direction * rows[pair]["difference"]))
    figures = (rows[weakest][name] for name in ("difference", "low", "high"))
    overall = _overall(list(verdicts.values()), claim.needed or len(rows), count)
    return claim.text, *overall, "{} against {}".format(*weakest), *figures, _thesis(claim, weakest)


def _overall(verdicts: Sequence[str], needed: int, count: int) -> tuple[str, int, int]:
    """The verdict, the pairs that agree, and all pairs. `count` papers have a name."""
    agreeing = verdicts.count(REPRODUCED)
    return verdict(agreeing >= needed, count, agreeing + verdicts.count(UNDECIDED) >= needed), agreeing, len(verdicts)


def _thesis(claim: Claim, pair: Pair) -> float | None:
    one, other = pair
    if claim.best_only:
        other = max((cell for _, cell in claim.pairs), key=THESIS_F1.__getitem__)
    return THESIS_F1[one] - THESIS_F1[other] if {one, other} <= THESIS_F1.keys() else None


def _sharpest_fall(papers: pl.DataFrame, count: int, seed: int) -> tuple[Any, ...]:
    """A difference of differences has no F1 for each paper to test, so its interval decides."""
    draws = statistics.Clusters(np.arange(papers["paper"].n_unique()), seed)

    def f1(cell: Cell) -> Floats:
        """The thesis', ours, and ours in each resample."""
        counts = papers.filter(arm=str(cell)).select("correct", "found", recalled="correct", gold="gold").to_numpy()
        sums = np.vstack([counts.sum(axis=0), draws.means(counts.T.astype(np.float64)).T])
        return np.append(THESIS_F1[cell], precision_recall_f1(sums)[:, 2])

    def fall(method: str) -> Floats:
        return f1(Cell(method, INDUCTION)) - f1(Cell(method, TRANSDUCTIVE))

    others = (TSVM, NB_ML)
    gaps = np.stack([fall(MAXENT) - fall(other) for other in others])
    low, high = statistics.interval(gaps[:, 2:])
    rows = [{"low": a, "high": b, "verdict": BETTER if a > 0 else UNCLEAR} for a, b in zip(low, high, strict=True)]
    overall = _overall([of_lead(Claimed.AHEAD, row, count) for row in rows], len(rows), count)
    at = int(np.argmin(low))
    pair = f"the fall of {MAXENT} against that of {others[at]}"
    return "MaxEnt falls most sharply", *overall, pair, gaps[at, 1], low[at], high[at], gaps[at, 0]
