"""The report of the study of graph features."""

from typing import Any

import polars as pl

from citewalk.report import figures
from citewalk.report.folder import PAGE, Texts
from citewalk.report.page import context_of, render
from citewalk.studies.graph_features import arms
from citewalk.studies.graph_features.experiment import NO_SYMBOL, PAIRS
from citewalk.studies.tagging.results import ALL, UNCLEAR, Experiment

_ARMS = {
    arms.LEXICAL: "The text alone",
    arms.SUPERVISED: "Plus the authors' genes in the training papers' network",
    arms.TRANSDUCTIVE: "The same, with the test papers but not their genes",
    arms.WHOLE: "Plus the authors' genes in the whole graph, as with --graph",
    arms.FULL: "Control: every gene, for every paper",
    arms.POPULAR: "Control: the genes with the most earlier papers",
    arms.SHUFFLED: "Control: the genes of another paper's authors",
    arms.LEAKY: "Leaky, and no fair score: each paper sees its own genes",
}
_CURVES = {(ALL, "token"): "Token F1", (NO_SYMBOL, "exact"): "Exact-span F1"}


def files(experiment: Experiment) -> Texts:
    return {PAGE: lambda: render("graph-features.html", _context(experiment))}


def _context(experiment: Experiment) -> dict[str, Any]:
    tables = experiment.tables

    def curve(table: str, column: str, **where: object) -> pl.DataFrame:
        band = pl.col("training_papers").cast(pl.String)
        return tables[table].filter(**where).select("low", "high", band=band, model="arm", mean=column)

    drawn = {}
    for features in experiment.manifest["features"]:
        for (part, scheme), measure in _CURVES.items():
            where = {"features": features, "slice": part, "scheme": scheme}
            scores = curve("summary", "f1", **where)
            gains = curve("comparisons", "difference", other=arms.LEXICAL, **where)
            drawn[f"{features} {part}"] = figures.learning_curves(scores, gains, measure, arms.LEXICAL)
    return {
        **context_of(experiment),
        "about": _ARMS,
        "arms": arms,
        "pairs": PAIRS,
        "names": {"all": ALL, "no_symbol": NO_SYMBOL, "unclear": UNCLEAR},
        "figures": drawn,
    }
