"""The findings of the thesis' section 6.1.5, each checked against a study's tables by a fixed rule."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from citewalk.graph.walks.options import SUBGRAPHS
from citewalk.studies.protocol import NEW_GENES, ONE_GIVEN, with_genes
from citewalk.studies.statistics import p_text

_WALKS = [model for model in SUBGRAPHS if model != "authors"]  # which can find no new gene
_SOCIAL = ("coauthors", "related-papers", "related-authors", "citations")
_80_OF_95 = 1.282 / 1.960
_CITATIONS, _RELATIONS = "citations", "gene relations"
_THESIS_CITATIONS_A_PAPER, _THESIS_RELATIONS_A_GENE = 42_958 / 44_012, 1_604 / 5_816


class Finding(NamedTuple):
    claim: str
    verdict: str
    evidence: str
    rests_on: tuple[str, ...] = ()
    """Kinds of edge. It is weakly tested if the graph has under half as many of one as the thesis had."""


class _Results(NamedTuple):
    """F1, for first authors unless told otherwise, as in the thesis."""

    summary: pl.DataFrame
    comparisons: pl.DataFrame
    test: str = NEW_GENES

    def f1(self, model: str, authors: str = "first", column: str = "mean") -> float:
        rows = self.summary.filter(test=self.test, authors=authors, measure="f1", model=model)
        return 100 * float(rows[column].item())

    def p(self, model: str, other: str, column: str = "wilcoxon_p") -> float:
        rows = self.comparisons.filter(test=self.test, authors="first", measure="f1", model=model, other=other)
        return float(rows[column].item())

    def beats(self, model: str, other: str, level: float) -> bool:
        return self.f1(model) > self.f1(other) and self.p(model, other) < level

    def listed(self, *models: str) -> str:
        return ", ".join(f"{model} {self.f1(model):.2f}" for model in models)

    def versus(self, model: str, other: str) -> str:
        return f"{self.listed(model)} against {self.listed(other)}, {p_text(self.p(model, other))}"


def _verdict(*conditions: bool) -> str:
    return "reproduced" if all(conditions) else "partly reproduced" if any(conditions) else "not reproduced"


def findings(summary: pl.DataFrame, comparisons: pl.DataFrame, cohorts: pl.DataFrame) -> pl.DataFrame:
    """Empty unless the study has all the thesis' models, with several first and last authors."""
    usable = summary.filter(pl.col("queries") > 1, measure="f1").select("test", "authors", "model").rows()
    needed = {(NEW_GENES, group, model) for group in ("first", "last") for model in (*_WALKS, "uniform", "all-papers")}
    rows = []
    if needed <= set(usable):
        graph = cohorts.row(-1, named=True)
        thesis_counts = {
            _CITATIONS: (graph["earlier_citations"], graph["earlier_papers"] * _THESIS_CITATIONS_A_PAPER),
            _RELATIONS: (graph["earlier_gene_relations"], graph["earlier_genes"] * _THESIS_RELATIONS_A_GENE),
        }
        results = _Results(summary, comparisons)
        found = list(_on_walks(results))
        if (ONE_GIVEN, "first", with_genes("full", 1)) in usable:
            found += _on_a_given_gene(results._replace(test=ONE_GIVEN))
        for claim, verdict, evidence, rests_on in found:
            few = [kind for kind in rests_on if thesis_counts[kind][0] < thesis_counts[kind][1] / 2]
            is_testable = all(thesis_counts[kind][0] for kind in rests_on)
            rows.append((claim, verdict if is_testable else "not testable", evidence, " and ".join(few) or None))
    return pl.DataFrame(rows, dict.fromkeys(("claim", "verdict", "evidence", "weakly_tested"), pl.String), orient="row")


def _on_walks(r: _Results) -> Iterator[Finding]:
    citations, relations = (_CITATIONS,), (_RELATIONS,)
    yield Finding(
        "Social edges beat content (gene relations)",
        _verdict(*(r.beats(model, "related-genes", 0.01) for model in _SOCIAL)),
        f"{r.listed(*_SOCIAL)} against {r.listed('related-genes')}; "
        f"{sum(r.beats(model, 'related-genes', 0.01) for model in _SOCIAL)} of 4 ahead at p < 0.01",
        relations + citations,
    )
    scoring = sum(bool(r.f1(model) or r.f1(model, "last")) for model in _WALKS)
    ahead = sum(r.f1(model) > r.f1(model, "last") for model in _WALKS)
    yield Finding(
        "First authors are easier to predict than last authors, in almost all settings",
        _verdict(ahead > 0.75 * scoring, ahead > 0.5 * scoring),
        f"first authors lead in {ahead} of {scoring} walks; full {r.f1('full'):.2f} against {r.f1('full', 'last'):.2f}",
    )
    best, second = sorted(_WALKS, key=lambda model: -r.f1(model))[:2]
    is_best = best == "related-papers"
    yield Finding(
        "related-papers is the best walk",
        _verdict(is_best and r.beats(best, second, 0.1), is_best),
        r.versus("related-papers", second if is_best else best),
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
        ("full gains from losing its coauthor edges", "full-minus-coauthors", 0.15, ()),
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
    # The thesis judged this by 80% intervals.
    reach = _80_OF_95 * (
        r.f1("citations-cited", "last", "high") - last + r.f1("citations-cited", column="high") - first
    )
    yield Finding(
        "With citations-cited, last authors are the easier ones",
        _verdict(last - first > reach, last > first),
        f"last authors {last:.2f} against first authors {first:.2f}",
        citations,
    )


def _on_a_given_gene(r: _Results) -> Iterator[Finding]:
    helped = with_genes("full", 1)
    gain = r.f1(helped) / r.f1("full") - 1 if r.f1("full") else 0
    is_real = r.beats(helped, "full", 0.01)
    yield Finding(
        "One extra gene adds about 50%",
        "reproduced, with a larger gain" if is_real and gain > 0.7 else _verdict(is_real and gain >= 0.4, is_real),
        f"{gain:+.0%}: {r.versus(helped, 'full')}",
    )
    p = r.p(helped, "related-papers", "sign_p")
    yield Finding(
        "With that gene, full beats related-papers",
        _verdict(r.f1(helped) > r.f1("related-papers") and p < 0.02),
        f"{r.listed(helped)} against {r.listed('related-papers')}, {p_text(p)} by the sign test",
    )
