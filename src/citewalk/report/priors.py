"""The report of the study of priors."""

from typing import Any

import polars as pl

from citewalk.report import figures
from citewalk.report.folder import PAGE, Texts
from citewalk.report.page import context_of, render
from citewalk.studies import verdicts
from citewalk.studies.priors import arms, findings
from citewalk.studies.priors.plan import Plan, Transfer
from citewalk.studies.tagging.results import UNCLEAR, Experiment

_ARMS = {
    arms.GAUSS: "The target alone",
    arms.CAT: "The two corpora as one",
    arms.CHELBA: "A prior around the source's weights",
    arms.HIER: "The same, backing off to a feature's class",
    arms.HIER_LETTER: "Only classes of features transfer",
    arms.EXACT: "The exact hierarchical model",
    arms.EXACT_LETTER: "The same, sharing only classes",
    arms.DAUME: "Shared and own copies of each feature",
    arms.DEFAULT: "Chosen by cross-validation",
    arms.SOURCE: "The source's tagger, unchanged",
}
_ACROSS = "Percent of the target's training papers"


def files(experiment: Experiment) -> Texts:
    return {PAGE: lambda: render("priors.html", _context(experiment))}


def _context(experiment: Experiment) -> dict[str, Any]:
    tables, manifest = experiment.tables, experiment.manifest
    related, surveyed = ([Transfer(*names) for names in manifest[kind]] for kind in ("related", "surveyed"))
    plan = Plan(manifest["domains"], related, surveyed)

    scores, gains = (tables[name].filter(scheme="token") for name in ("summary", "comparisons"))
    drawn: dict[object, str] = {transfer: _within_a_genre(scores, gains, transfer) for transfer in related}
    drawn |= {pair: _across_genres(scores, gains, *pair) for pair in plan.widened}
    drawn |= {hier: _against_baselines(scores, plan, hier) for hier in arms.READINGS}
    return {
        **context_of(experiment),
        "plan": plan,
        "about": _ARMS,
        "arms": arms,
        "findings": findings,
        "rules": verdicts,
        "unclear": UNCLEAR,
        "figures": drawn,
    }


def _curve(table: pl.DataFrame, column: str, model: pl.Expr) -> pl.DataFrame:
    return table.select("low", "high", band=pl.col("percent").cast(pl.String), model=model, mean=column)


def _within_a_genre(scores: pl.DataFrame, gains: pl.DataFrame, transfer: Transfer) -> str:
    """There are eight colours, so two arms are left to the tables."""
    drawn = pl.col("arm").is_in([*arms.BASELINES, *arms.READINGS, arms.EXACT, arms.DAUME, arms.DEFAULT])
    own, ahead = scores.filter(drawn, **transfer._asdict()), gains.filter(drawn, other=arms.GAUSS, **transfer._asdict())
    curves = _curve(own, "f1", pl.col("arm")), _curve(ahead, "difference", pl.col("arm"))
    return figures.learning_curves(*curves, "Token F1", arms.GAUSS, _ACROSS)


def _across_genres(scores: pl.DataFrame, gains: pl.DataFrame, wide: Transfer, near: Transfer) -> str:
    """Lines e to h of figure 3.7, with GAUSS and HIER's other reading."""
    is_wide = (pl.col("source") == wide.source) & pl.col("arm").is_in([*arms.BASELINES, *arms.READINGS])
    is_near = (pl.col("source") == near.source) & (pl.col("arm") == arms.HIER)
    model = (
        pl.when(is_near)
        .then(pl.format("{}, related source", "arm"))
        .when(pl.col("arm") != arms.GAUSS)
        .then(pl.format("{}, {}", "arm", "source"))
        .otherwise("arm")
    )
    own = scores.filter(is_wide | is_near, target=wide.target).sort(is_near, maintain_order=True)
    ahead = gains.filter(is_wide | is_near, target=wide.target, other=arms.GAUSS)
    curves = _curve(own, "f1", model), _curve(ahead, "difference", model)
    return figures.learning_curves(*curves, "Token F1", arms.GAUSS, _ACROSS)


def _against_baselines(scores: pl.DataFrame, plan: Plan, hier: str) -> str:
    surveyed = scores.join(pl.DataFrame(plan.surveyed, Transfer._fields, orient="row"), Transfer._fields, "semi")
    points = surveyed.pivot("arm", index=["target", "source", "percent"], values="f1")
    return figures.against_one(points.rename({"target": "group"}), hier, arms.BASELINES, "token F1")
