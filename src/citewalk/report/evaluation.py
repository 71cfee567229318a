"""The report of the link-prediction study."""

from typing import Any

import polars as pl

from citewalk.predict.models import LEARNED, RIVALS
from citewalk.report import figures
from citewalk.report.folder import PAGE, Texts
from citewalk.report.page import render
from citewalk.report.trec import trec_files
from citewalk.studies import protocol
from citewalk.studies.evaluation import Evaluation

_MODELS = {
    "uniform": "Genes drawn by chance",
    "all-papers": "The genes with the most papers, for everyone",
    "authors": "A walk to the author's own genes, none of which can be new",
    "coauthors": "A walk to the genes of coauthors",
    "related-papers": "A walk to genes that share papers with the author's",
    "related-authors": "A walk over both coauthors and shared papers",
    "citations": "A walk along citations, both ways",
    "citations-cites": "A walk to the papers that the author cites",
    "citations-cited": "A walk to the papers that cite the author",
    "related-genes": "A walk along GO's links between genes, both ways",
    "related-genes-relates-to": "A walk to the genes that GO annotations of the author's genes name",
    "related-genes-related-to": "A walk to the genes whose GO annotations name the author's genes",
    "full": "A walk along every kind of link",
    "full-minus-coauthors": "The full walk without coauthors",
    "full-minus-citations": "The full walk without citations",
    "full-minus-related-genes": "The full walk without GO's links",
    "rp3beta": "RP3β: what authors with the same genes also study",
    "ease": "EASE: a regression of each gene on all others",
    "pra": "Path Ranking Algorithm: a learned weight for each kind of path",
    LEARNED: "citewalk's default: a network that weighs many kinds of evidence",
}
_MOST_LINES = 6


def files(evaluation: Evaluation) -> Texts:
    return {**dict(trec_files(evaluation)), PAGE: lambda: render("evaluation.html", _context(evaluation))}


def _context(evaluation: Evaluation) -> dict[str, Any]:
    tables, manifest = evaluation.tables, evaluation.manifest
    summary, models = tables["summary"], evaluation.headline()["model"].to_list()
    years = manifest["years"]
    is_a_range = len(years) > 2 and years[-1] - years[0] == len(years) - 1

    def results(test: str, authors: str = "all") -> dict[str, dict[str, Any]]:
        """By model, best first, and then by measure."""
        rows = summary.filter(test=test, authors=authors)
        return {
            model: {row["measure"]: row for row in rows.filter(model=model).to_dicts()}
            for model in evaluation.headline(test, authors)["model"]
        }

    def comparison(test: str, model: str, other: str, measure: str) -> dict[str, Any]:
        rows = tables["comparisons"].filter(test=test, authors="all", model=model, other=other, measure=measure)
        return rows.row(0, named=True)

    own = list(manifest["own_rankers"])
    return {
        **manifest,
        "period": f"{years[0]} to {years[-1]}" if is_a_range else ", ".join(map(str, years)),
        "notes": evaluation.notes,
        "protocol": protocol,
        "models": models,
        "own": own,
        "challengers": list(dict.fromkeys([*own, models[0]])),
        "about": _MODELS | dict.fromkeys(own, "Your own ranker"),
        "results": results,
        "comparison": comparison,
        "tables": {name: table.to_dicts() for name, table in tables.items() if name not in ("queries", "comparisons")},
        "total": tables["cohorts"].sum().row(0, named=True),
        "figures": _figures(evaluation, models, own),
    }


def _figures(evaluation: Evaluation, models: list[str], own: list[str]) -> dict[str, str]:
    tables, top = evaluation.tables, evaluation.manifest["top"]
    main = tables["summary"].filter(test=protocol.NEW_GENES)
    best_rival = [model for model in models if model in RIVALS][:1]
    notable = [LEARNED, "full", *own, *best_rival, "coauthors", "all-papers"]
    lines = [model for model in notable if model in models][:_MOST_LINES] or models[:_MOST_LINES]

    def bands(by: str) -> dict[str, pl.DataFrame]:
        return {label: tables["breakdowns"].filter(by=by, measure=name) for name, label in ranking.items()}

    def shares(column: str) -> pl.DataFrame:
        return tables["popularity"].select("band", "model", mean=column, low=column, high=column)

    ranking = {"f1": f"F1 at {top}", "map": f"MAP at {top}"}
    popularity = {"New links found": shares("recall"), "Share of the model's lists": shares("share_of_lists")}
    drawn = {
        "papers": figures.papers_by_year(tables["papers-by-year"], evaluation.manifest["years"]),
        "precision": figures.by_position(
            main, models, {"precision": f"Precision at {top}", "recall": f"Recall at {top}"}
        ),
        "f1": figures.by_position(main, models, ranking),
        "history": figures.by_band(bands("earlier_papers"), lines, "The author's earlier papers"),
        "popularity": figures.by_band(popularity, lines, "The gene's earlier papers"),
    }
    if len(evaluation.manifest["years"]) > 1:
        drawn["years"] = figures.by_band(bands("year"), lines, "Test year")
    if given := [model for model in (LEARNED, "full") if model in evaluation.headline(protocol.ONE_GIVEN)["model"]]:
        helped = [protocol.with_genes(model, 1) for model in given]
        drawn["given"] = figures.by_band(bands("given_gene_papers"), given, "The given gene's earlier papers", helped)
    return drawn
