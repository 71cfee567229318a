"""The findings of the thesis' section 6.1.5, each checked against a study's tables by a fixed rule."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from citewalk.graph.walks.options import SUBGRAPHS
from citewalk.studies.protocol import NEW_GENES, ONE_GIVEN, with_genes

_WALKS = [model for model in SUBGRAPHS if model != "authors"]  # which can find no new gene
_SOCIAL = ("coauthors", "related-papers", "related-authors", "citations")
_THESIS_CITATIONS_A_PAPER, _THESIS_RELATIONS_A_GENE = 42_958 / 44_012, 1_604 / 5_816


class Finding(NamedTuple):
    claim: str
    verdict: str
    evidence: str
    weakly_tested: str | None
    """The kind of edge that the claim rests on, if the graph has under half as many as the thesis had."""


class _Results(NamedTuple):
    """F1, for first authors unless told otherwise, as in the thesis."""

    summary: pl.DataFrame
    comparisons: pl.DataFrame
    test: str = NEW_GENES

    def f1(self, model: str, authors: str = "first", column: str = "mean") -> float:
        rows = self.summary.filter(test=self.test, authors=authors, measure="f1", model=model)
        return 100 * float(rows[column].item())

    def p(self, model: str, other: str) -> float:
        rows = self.comparisons.filter(test=self.test, authors="first", measure="f1", model=model, other=other)
        return float(rows["wilcoxon_p"].item())

    def beats(self, model: str, other: str, level: float) -> bool:
        return self.f1(model) > self.f1(other) and self.p(model, other) < level

    def listed(self, *models: str) -> str:
        return ", ".join(f"{model} {self.f1(model):.2f}" for model in models)

    def versus(self, model: str, other: str) -> str:
        return f"{self.listed(model)} against {self.listed(other)}, {p_text(self.p(model, other))}"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def _verdict(*conditions: bool) -> str:
    return "reproduced" if all(conditions) else "partly reproduced" if any(conditions) else "not reproduced"


def findings(summary: pl.DataFrame, comparisons: pl.DataFrame, cohorts: pl.DataFrame) -> pl.DataFrame:
    """Empty unless the study has all the thesis' models, with several first and last authors."""
    usable = summary.filter(pl.col("queries") > 1, measure="f1").select("test", "authors", "model").rows()
    needed = {(NEW_GENES, group, model) for group in ("first", "last") for model in (*_WALKS, "uniform", "all-papers")}
    rows: list[Finding] = []
    if needed <= set(usable):
        graph = cohorts.row(-1, named=True)
        few_citations = graph["earlier_citations"] < graph["earlier_papers"] * _THESIS_CITATIONS_A_PAPER / 2
        few_relations = graph["earlier_gene_relations"] < graph["earlier_genes"] * _THESIS_RELATIONS_A_GENE / 2
        results = _Results(summary, comparisons)
        rows += _on_walks(results, "citations" if few_citations else None, "gene relations" if few_relations else None)
        if (ONE_GIVEN, "first", with_genes("full", 1)) in usable:
            rows.append(_on_a_given_gene(results._replace(test=ONE_GIVEN)))
    return pl.DataFrame(rows, dict.fromkeys(Finding._fields, pl.String), orient="row")


def _on_walks(r: _Results, citations: str | None, relations: str | None) -> Iterator[Finding]:
    yield Finding(
        "Social edges beat content (gene relations)",
        _verdict(*(r.beats(model, "related-genes", 0.01) for model in _SOCIAL)),
        f"{r.listed(*_SOCIAL)} against {r.listed('related-genes')}; "
        f"{sum(r.beats(model, 'related-genes', 0.01) for model in _SOCIAL)} of 4 ahead at p < 0.01",
        " and ".join(filter(None, [relations, citations])) or None,
    )
    ahead = sum(r.f1(model) > r.f1(model, "last") for model in _WALKS)
    yield Finding(
        "First authors are easier to predict than last authors, in almost all settings",
        _verdict(ahead > 0.75 * len(_WALKS), ahead > 0.5 * len(_WALKS)),
        f"first authors lead in {ahead} of {len(_WALKS)} walks; "
        f"full {r.f1('full'):.2f} against {r.f1('full', 'last'):.2f}",
        None,
    )
    best, second = sorted(_WALKS, key=lambda model: -r.f1(model))[:2]
    is_best = best == "related-papers"
    yield Finding(
        "related-papers is the best walk",
        _verdict(is_best and r.beats(best, second, 0.1), is_best),
        r.versus("related-papers", second if is_best else best),
        None,
    )
    yield Finding(
        "Each social walk beats popularity",
        _verdict(*(r.f1(model, column="low") > r.f1("all-papers") for model in _SOCIAL)),
        f"{r.listed(*_SOCIAL)} against {r.listed('all-papers')}",
        citations,
    )
    yield Finding(
        "full beats coauthors and citations",
        _verdict(r.beats("full", "coauthors", 0.01), r.beats("full", "citations", 0.01)),
        f"{r.listed('full')} against {r.listed('coauthors', 'citations')}",
        citations,
    )
    for claim, model, level, rests_on in (
        ("full gains from losing its coauthor edges", "full-minus-coauthors", 0.15, None),
        ("full gains from losing its gene relations", "full-minus-related-genes", 0.01, relations),
    ):
        yield Finding(claim, _verdict(r.beats(model, "full", level)), r.versus(model, "full"), rests_on)
    yield Finding(
        "Content alone is no better than chance",
        _verdict(r.f1("related-genes", column="low") <= r.f1("uniform")),
        r.versus("related-genes", "uniform"),
        relations,
    )
    first, last = r.f1("citations-cited"), r.f1("citations-cited", "last")
    yield Finding(
        "With citations-cited, last authors are the easier ones",
        _verdict(last > first),
        f"last authors {last:.2f} against first authors {first:.2f}",
        citations,
    )


def _on_a_given_gene(r: _Results) -> Finding:
    helped = with_genes("full", 1)
    gain = r.f1(helped) / r.f1("full") - 1 if r.f1("full") else 0
    is_real = r.beats(helped, "full", 0.01)
    return Finding(
        "One extra gene adds about 50%",
        "reproduced, with a larger gain" if is_real and gain > 0.7 else _verdict(is_real and gain >= 0.4, is_real),
        f"{gain:+.0%}: {r.versus(helped, 'full')}",
        None,
    )
