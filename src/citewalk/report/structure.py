"""The report of the study of structure."""

from typing import Any

import polars as pl

from citewalk.report import structure_figures as figures
from citewalk.report.folder import PAGE, Texts
from citewalk.report.page import context_of, render
from citewalk.studies.structure import arms
from citewalk.studies.structure.experiment import HELD_OUT
from citewalk.studies.tagging.results import UNCLEAR, Experiment
from citewalk.studies.verdicts import RULE

_ARMS = {
    arms.BASE: ("The thesis' lexical features: its LEX", 0.636),
    arms.POS: ("Plus positive snippets", 0.641),
    arms.NEG: ("Plus negative snippets", None),
    arms.POS_NEG: ("Plus both kinds", 0.636),
    arms.FREQ: ("Plus frequencies, as with --freq: LEX+FREQ", 0.688),
    arms.POS_FREQ: ("Frequencies and positive snippets", 0.679),
    arms.NEG_FREQ: ("Frequencies and negative snippets", 0.625),
    arms.FULL: ("Everything, as with --freq --snippets", 0.704),
    arms.FREQ_ALONE: ("The twelve statistics, and no lexical feature", 0.53),
    arms.COUNTS: ("FREQ without counts of neighbours", 0.688),
    arms.FULL_COUNTS: ("FULL without counts of neighbours", 0.704),
    arms.FULL_BARE: ("FULL, given abstract and captions each alone", None),
    arms.FULL_GRAPH: ("FULL, plus the authors' genes", None),
    arms.RICH_BASE: ("The rich features, citewalk's default", None),
    arms.RICH_FULL: ("The same, with --freq --snippets", None),
}
"""What each is, and the thesis' token F1 on abstracts."""
_CURVES = (arms.BASE, arms.COUNTS, arms.FREQ, arms.FULL, arms.FREQ_ALONE)


def files(experiment: Experiment) -> Texts:
    return {PAGE: lambda: render("structure.html", _context(experiment))}


def _context(experiment: Experiment) -> dict[str, Any]:
    tables = experiment.tables
    parts = [part for part, count in experiment.manifest["corpus"]["scored_mentions"].items() if count]

    leads = tables["comparisons"].filter(pl.col("arm") != arms.FREQ_ALONE, scheme="token", other=arms.BASE)
    drawn = {
        "curves": figures.curves(tables["curves"], _CURVES, parts),
        "gains": figures.gains(leads, parts, arms.BASE),
    }
    for (part,), bars in tables["histograms"].partition_by("part", as_dict=True).items():
        drawn[str(part)] = figures.histograms(bars, str(part))
    return {
        **context_of(experiment),
        "inputs": experiment.manifest["corpus"],
        "rule": RULE,
        "about": _ARMS,
        "parts": parts,
        "names": {"held_out": HELD_OUT, "unclear": UNCLEAR},
        "preferences": tables["preferences"].to_dicts() if "preferences" in tables else [],
        "figures": drawn,
    }
