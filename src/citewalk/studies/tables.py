"""A study's tables, from its trials and their scores."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.graph.walks.chain import Floats
from citewalk.predict.uptake import NO_GENE, contained
from citewalk.studies import statistics
from citewalk.studies.protocol import GROUPS, MEASURES, NEW_GENES, ONE_GIVEN, Trial

_AUTHOR_BANDS, _GENE_BANDS = (1, 2, 5, 20), (0, 10, 30, 100)  # by earlier papers
_TESTED = ("f1", "map")


class _Sample:
    """Some authors' rows of the scores, in which every model has the same authors in the same order."""

    def __init__(self, scores: pl.DataFrame, seed: int) -> None:
        self._by_model = scores.partition_by("model")
        self._models = [part["model"][0] for part in self._by_model]
        self._labs = statistics.Clusters(self._by_model[0]["lab"].rank("dense").to_numpy(), seed)

    def _scores(self, measure: str) -> Floats:
        return np.stack([part[measure].to_numpy() for part in self._by_model])

    def means(self, **labels: str) -> Iterator[pl.DataFrame]:
        for measure in MEASURES:
            table = statistics.means(self._scores(measure), self._labs)
            count = pl.lit(len(self._by_model[0]))
            yield _labelled(
                table.select(pl.Series("model", self._models), count.alias("queries"), pl.all()),
                **labels,
                measure=measure,
            )

    def tests(self, **labels: str) -> Iterator[pl.DataFrame]:
        for measure in _TESTED:
            table = statistics.paired_tests(self._scores(measure), self._models, self._labs)
            yield _labelled(table, **labels, measure=measure)


def _labelled(table: pl.DataFrame, **labels: str) -> pl.DataFrame:
    return table.select(*(pl.lit(value).alias(name) for name, value in labels.items()), pl.all()).head(len(table))


def summary_and_comparisons(scores: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Over all the years together."""
    means: list[pl.DataFrame] = []
    tests: list[pl.DataFrame] = []
    for (test,), rows in scores.partition_by("test", as_dict=True).items():
        for group, is_member in GROUPS.items():
            if len(members := rows.filter(is_member)):
                sample = _Sample(members, seed)
                means += sample.means(test=test, authors=group)
                tests += sample.tests(test=test, authors=group)
    return pl.concat(means), pl.concat(tests)


def breakdowns(scores: pl.DataFrame, seed: int) -> pl.DataFrame:
    """By year, by the author's earlier papers, and by those of the gene that was given."""
    main, given = (scores.filter(test=test) for test in (NEW_GENES, ONE_GIVEN))
    parts = [("year", str(year), rows) for (year,), rows in main.partition_by("year", as_dict=True).items()]
    for rows, column, starts in ((main, "earlier_papers", _AUTHOR_BANDS), (given, "given_gene_papers", _GENE_BANDS)):
        parts += [(column, band, rows.filter(inside)) for band, inside in _bands(rows[column].to_numpy(), starts)]
    return pl.concat(
        table for by, band, rows in parts if len(rows) for table in _Sample(rows, seed).means(by=by, band=band)
    )


def _bands(values: NDArray[np.integer], starts: Sequence[int]) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    for start, end in pairwise(starts):
        yield str(start) if end == start + 1 else f"{start} to {end - 1}", (values >= start) & (values < end)
    yield f"{starts[-1]} or more", values >= starts[-1]


def by_gene_popularity(trials: Sequence[Trial]) -> pl.DataFrame:
    """By a gene's earlier papers: the share of new links that a model found, and the share of its lists."""
    rows = []
    for trial in trials:
        for band, inside in _bands(trial.uptake.past.papers_of_genes, _GENE_BANDS):
            for model, rankings in trial.rankings.items():
                listed, found = rankings[rankings != NO_GENE], rankings[contained(rankings, trial.answers)]
                counts = (int(inside[genes].sum()) for genes in (trial.answers.indices, found, listed))
                rows.append((band, model, *counts))
    table = pl.DataFrame(rows, ["band", "model", "links", "found", "listed"], orient="row")
    table = table.group_by("band", "model", maintain_order=True).sum()
    listed_share = pl.col("listed") / pl.col("listed").sum().over("model")
    return table.with_columns(recall=pl.col("found") / pl.col("links"), share_of_lists=listed_share).fill_nan(None)


def coverage(trials: Sequence[Trial]) -> pl.DataFrame:
    """The share of authors with any list and with a full one, and the share of genes in anyone's list."""
    pasts = [trial.uptake.past for trial in trials]
    genes = np.any([past.linked[past.span("genes")] for past in pasts], axis=0)
    rows = []
    for model in trials[0].rankings:
        rankings = np.vstack([trial.rankings[model] for trial in trials])
        filled = rankings != NO_GENE
        shares = (
            filled.any(axis=1).mean(),
            filled.all(axis=1).mean(),
            genes[np.unique(rankings[filled])].sum() / max(genes.sum(), 1),
        )
        rows.append((model, *map(float, shares)))
    return pl.DataFrame(
        rows, ["model", "authors_with_a_list", "authors_with_a_full_list", "genes_listed"], orient="row"
    )


def cohorts(trials: Sequence[Trial], small_papers: Sequence[Trial]) -> pl.DataFrame:
    """For each test year, what there was to learn from and to find."""
    rows = []
    for trial in trials:
        uptake, past = trial.uptake, trial.uptake.past
        linked = {kind: past.linked[past.span(kind)] for kind in ("authors", "papers", "genes")}
        rows.append(
            {
                "year": uptake.year,
                "active_authors": len(uptake.active),
                "queries": len(trial.authors),
                "without_new_gene": len(uptake.active) - len(trial.authors),
                "new_links": trial.answers.nnz,
                "links_in_small_papers": sum(small.answers.nnz for small in small_papers if small.uptake is uptake),
                "links_to_unstudied_genes": int((past.papers_of_genes[trial.answers.indices] == 0).sum()),
                **{f"earlier_{kind}": int(mask.sum()) for kind, mask in linked.items()},
                "earlier_citations": len(past.relations["cites"].indices),
                "earlier_gene_relations": len(past.relations["relates-to"].indices),
            }
        )
    return pl.DataFrame(rows)
