"""What the tables say, in plain words and about the thesis' claims, by fixed rules. The measure is token F1."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from citewalk.studies.statistics import p_text, points
from citewalk.studies.structure import arms
from citewalk.studies.structure.arms import BASE, FREQ, FULL
from citewalk.studies.structure.measures import NAMES, OTHERS
from citewalk.studies.tagging.results import UNCLEAR
from citewalk.studies.verdicts import Claimed, of_lead, verdict

Row = dict[str, Any]
_Finding = tuple[str, str, str, str]

_THESIS_LEVEL, _THESIS_LAG = 0.01, -0.11
_LEADS = (
    ("LEX beats FREQ alone", arms.FREQ_ALONE, BASE, Claimed.BEHIND, _THESIS_LAG),
    ("The twelve statistics improve LEX", arms.COUNTS, BASE, Claimed.AHEAD, 0.052),
    ("The same, with our counts of neighbours", FREQ, BASE, Claimed.AHEAD, 0.052),
    ("Positive snippets alone change little", arms.POS, BASE, Claimed.LEVEL, 0.005),
    ("Both kinds of snippet alone change little", arms.POS_NEG, BASE, Claimed.LEVEL, 0.0),
    ("Negative snippets alone are no better than BASE", arms.NEG, BASE, Claimed.NO_BETTER, None),
    ("Without positive ones, negative snippets undo FREQ's gain", arms.NEG_FREQ, FREQ, Claimed.BEHIND, -0.063),
    ("Both kinds of snippet add to FREQ", FULL, FREQ, Claimed.AHEAD, 0.016),
    ("FULL beats BASE, with the twelve statistics", arms.FULL_COUNTS, BASE, Claimed.AHEAD, 0.068),
    ("The same, with our counts of neighbours", FULL, BASE, Claimed.AHEAD, 0.068),
)
_SPREADS = {
    "body": ("Figure 4.2", "the body", "no name is absent"),
    "caption": ("Figure 4.3", "the captions", "a plot"),
}
_PREFERENCES = {BASE: 3.6e-4, arms.NEG_FREQ: 9.9e-9, arms.POS_NEG: 1.8e-4, arms.POS_FREQ: 1.1e-4}


def findings(tables: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    papers = tables["papers"].filter(pl.col("gold") > 0, slice="abstract")["paper"].n_unique()
    rows = [*_spreads(tables["absence"]), *_leads(tables["comparisons"], papers)]
    rows += _preferences(tables["preferences"]) if "preferences" in tables else []
    return pl.DataFrame(rows, dict.fromkeys(("claim", "verdict", "evidence", "thesis"), pl.String), orient="row")


def _spreads(absence: pl.DataFrame) -> Iterator[_Finding]:
    for part, (figure, place, thesis) in _SPREADS.items():
        rows = {row["words"]: row for row in absence.filter(part=part).drop_nulls().to_dicts()}
        if len(rows) == 2:
            claim = f"{figure}: an abstract's names are absent from {place} less often than its other words"
            evidence = f"{_share(rows[NAMES])} against {_share(rows[OTHERS])}"
            yield claim, verdict(rows[NAMES]["high"] < rows[OTHERS]["low"], rows[NAMES]["papers"]), evidence, thesis


def _leads(comparisons: pl.DataFrame, papers: int) -> Iterator[_Finding]:
    for claim, arm, other, expected, thesis in _LEADS:
        [row] = _compared(comparisons, "abstract", arm, other)
        evidence = f"{arm} against {other}: {_gap(row)}; corrected {p_text(row['holm_p'])}"
        stated = "not run" if thesis is None else f"a lead of {points(thesis)}"
        yield claim, of_lead(expected, row, papers), evidence, stated
        if arm == arms.FREQ_ALONE:
            # The thesis calls its own lag competitive, so this one must be no worse than that.
            beyond = {"low": row["low"] - _THESIS_LAG, "high": row["high"] - _THESIS_LAG, "verdict": UNCLEAR}
            yield "FREQ alone is competitive", of_lead(Claimed.NO_WORSE, beyond, papers), evidence, stated


def _preferences(preferences: pl.DataFrame) -> Iterator[_Finding]:
    for row in preferences.to_dicts():
        p, is_judged = row["sign_test_p"] if row["t_test_p"] is None else row["t_test_p"], row["low"] is not None
        holds = is_judged and row["low"] > 0.5 and p < _THESIS_LEVEL
        evidence = f"in {_share(row)} of {row['judgments']:,} disagreements" if is_judged else "they never disagree"
        claim, thesis = f"On captions, FULL is preferred to {row['other']}", f"p = {_PREFERENCES[row['other']]:.1e}"
        yield claim, verdict(holds, row["papers"]), evidence + (f"; {p_text(p)}" if is_judged else ""), thesis


def answer(comparisons: pl.DataFrame) -> Iterator[str]:
    openings = {
        (FULL, BASE): "Frequencies and snippets change token F1 by",
        (arms.FULL_COUNTS, BASE): "With only the thesis' twelve statistics, and no counts of neighbours, the change is",
        (arms.FULL_BARE, BASE): "On text that comes without its paper, it is",
        (arms.RICH_FULL, arms.RICH_BASE): "With the rich features, it is",
        (arms.FULL_GRAPH, FULL): "The authors' genes in the graph add",
    }
    for pair, opening in openings.items():
        gaps = [f"{_gap(row)} on {part}s" for part in arms.SCORED for row in _compared(comparisons, part, *pair)]
        if gaps:
            yield f"{opening} {' and '.join(gaps)}."


def _compared(comparisons: pl.DataFrame, part: str, arm: str, other: str) -> list[Row]:
    return comparisons.filter(slice=part, scheme="token", arm=arm, other=other).to_dicts()


def _gap(row: Row) -> str:
    return f"{points(row['difference'])} ({points(row['low'])} to {points(row['high'])})"


def _share(row: Row) -> str:
    return f"{row['share']:.1%} ({100 * row['low']:.1f} to {100 * row['high']:.1f})"
