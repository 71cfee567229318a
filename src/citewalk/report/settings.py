"""The report of the study of settings."""

from typing import Any

from citewalk.report import settings_figures
from citewalk.report.folder import PAGE, Texts
from citewalk.report.page import context_of, render
from citewalk.studies.settings import arms
from citewalk.studies.tagging.results import UNCLEAR, Experiment
from citewalk.studies.verdicts import RULE

_SETTINGS = {
    arms.INDUCTION: "Target labels",
    arms.TRANSDUCTIVE: "Source labels",
    arms.RELAXED: "Source labels, and the share of names",
    arms.INDUCTIVE: "Source and target labels",
}
_METHODS = {
    arms.MAXENT: "Logistic regression",
    arms.MAXENT_EM: "Also learns from its own answers",
    arms.CHELBA: "The source's weights are the prior",
    arms.DAUME: "General and specific features",
    arms.ISVM: "Support vector machine",
    arms.TSVM: "Also keeps a margin on the test text",
    arms.NB_ML: "Naive Bayes",
    arms.NB_EM: "Refitted to the test text",
}


def files(experiment: Experiment) -> Texts:
    return {PAGE: lambda: render("settings.html", _context(experiment))}


def _context(experiment: Experiment) -> dict[str, Any]:
    summary = experiment.tables["summary"]
    return {
        **context_of(experiment),
        **{name: experiment.tables[name].to_dicts() for name in ("findings", "comparisons")},
        "inputs": experiment.manifest["target"],
        "rule": RULE,
        "settings": _SETTINGS,
        "methods": _METHODS,
        "cells": {(row["method"], row["setting"]): row for row in summary.to_dicts()},
        "unclear": UNCLEAR,
        "figures": {"f1": settings_figures.f1(summary), "balance": settings_figures.balance(summary)},
    }
