"""An experiment's tables, from its counts. Papers are the cases, each with its counts summed over the repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from citewalk.graph.walks.chain import Floats
from citewalk.ner.scoring import Counts, precision_recall_f1
from citewalk.ner.settings import THRESHOLD, VARIANCES, TrainSettings
from citewalk.studies import statistics
from citewalk.studies.study import Study, versions
from citewalk.studies.tagging.design import Design, Split
from citewalk.studies.tagging.runner import SCHEMES, SETTINGS, Outcome

ALL = "all"
"""The slice that has every mention."""
LEVEL = 0.05
BETTER, WORSE, UNCLEAR = "better", "worse", "no clear difference"


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Study):
    """The tables are `summary`, `comparisons`, `papers` and so on."""

    answer: list[str]
    """What was found, in plain sentences."""

    def __repr__(self) -> str:
        return f"<Experiment {self.manifest['experiment']}: {', '.join(self.tables)}>"

    def headline(self) -> pl.DataFrame:
        """Each arm's scores on all mentions, with all the training papers."""
        rows = self.tables["summary"].filter(slice=ALL, training_papers=self.manifest["sizes"][-1])
        wide = rows.pivot("scheme", index=["features", "arm"], values=["precision", "recall", "f1"])
        return wide.select("features", "arm", *(pl.selectors.ends_with(scheme) for scheme in SCHEMES))


def manifest(name: str, design: Design, sizes: Sequence[int]) -> dict[str, Any]:
    """What every experiment's manifest says. Each adds its inputs."""
    tagger = {**SETTINGS, "tolerance": TrainSettings.tolerance, "threshold": THRESHOLD, "variances": dict(VARIANCES)}
    return {
        "experiment": name,
        **asdict(design),
        "sizes": list(sizes),
        "resamples": statistics.RESAMPLES,
        "tagger": tagger,
        "versions": versions(),
    }


def tables(outcome: Outcome, pairs: Sequence[tuple[str, str]], seed: int) -> dict[str, pl.DataFrame]:
    """`summary`, `papers`, and the `comparisons` of these pairs of arms, which `judged` completes."""
    draws = statistics.Clusters(np.arange(len(outcome.papers)), seed)
    parts: dict[str, list[pl.DataFrame]] = {"summary": [], "comparisons": [], "papers": []}
    for labels, counts in _settings(outcome):
        by_paper = counts.sum(axis=1)
        resampled = _resampled_f1(by_paper, draws)
        parts["summary"].append(_summary(outcome, by_paper, resampled).select(*labels, pl.all()))
        parts["comparisons"].append(_comparisons(outcome, pairs, counts, resampled).select(*labels, pl.all()))
        parts["papers"].append(_papers(outcome, by_paper).select(*labels, pl.all()))
    return {name: pl.concat(frames) for name, frames in parts.items()}


def f1_and_draws(outcome: Outcome, seed: int) -> Floats:
    """By slice, scheme, arm and size: the F1, and then the F1 in each of the draws that `tables` makes."""
    draws = statistics.Clusters(np.arange(len(outcome.papers)), seed)
    by_paper = np.moveaxis(outcome.counts.sum(axis=4), 0, 3)
    cases = by_paper.reshape(-1, *by_paper.shape[4:])
    return np.column_stack([_f1(cases.sum(axis=1)), _resampled_f1(cases, draws)]).reshape(*by_paper.shape[:4], -1)


def judged(comparisons: pl.DataFrame) -> pl.DataFrame:
    """With `holm_p`, corrected over all the comparisons of a slice and scheme, and a `verdict`.

    A difference is clear if that p is under LEVEL, and the interval and most differing papers lie on one side.
    """
    corrected = pl.col("wilcoxon_p").map_batches(lambda p: pl.Series(statistics.holm(p.to_numpy())), pl.Float64)
    is_rare, lead = pl.col("holm_p") < LEVEL, pl.col("wins") - pl.col("losses")
    verdict = (
        pl.when(is_rare, pl.col("low") > 0, lead > 0)
        .then(pl.lit(BETTER))
        .when(is_rare, pl.col("high") < 0, lead < 0)
        .then(pl.lit(WORSE))
        .otherwise(pl.lit(UNCLEAR))
    )
    return comparisons.with_columns(holm_p=corrected.over("slice", "scheme")).with_columns(verdict=verdict)


def folds(splits: Sequence[Split]) -> pl.DataFrame:
    rows = [(split.repeat, split.fold, paper) for split in splits for paper in split.test]
    return pl.DataFrame(rows, ["repeat", "fold", "paper"], orient="row")


def _settings(outcome: Outcome) -> Iterator[tuple[list[pl.Expr], Counts]]:
    """Columns that name each setting, and its counts by arm, repeat and paper."""
    settings = product(outcome.sizes, outcome.slices, SCHEMES)
    for values, counts in zip(settings, outcome.counts.reshape(-1, *outcome.counts.shape[3:]), strict=True):
        names = ("training_papers", "slice", "scheme")
        yield [pl.lit(value).alias(name) for name, value in zip(names, values, strict=True)], counts


def _f1(counts: Counts | Floats) -> Floats:
    return precision_recall_f1(counts)[..., 2]


def _resampled_f1(by_paper: Counts, draws: statistics.Clusters) -> Floats:
    """Arms by resamples. Mean counts give the same F1 as their sums."""
    arms, papers, kinds = by_paper.shape
    means = draws.means(by_paper.swapaxes(1, 2).reshape(-1, papers).astype(np.float64))
    return _f1(means.reshape(arms, kinds, -1).swapaxes(1, 2))


def _summary(outcome: Outcome, by_paper: Counts, resampled: Floats) -> pl.DataFrame:
    precision, recall, f1 = precision_recall_f1(by_paper.sum(axis=1)).T
    low, high = statistics.interval(resampled)
    columns = {"precision": precision, "recall": recall, "f1": f1, "low": low, "high": high}
    return pl.DataFrame({"arm": outcome.arms, **columns})


def _comparisons(outcome: Outcome, pairs: Sequence[tuple[str, str]], counts: Counts, resampled: Floats) -> pl.DataFrame:
    arms, others = zip(*pairs, strict=True)
    one, other = ([outcome.arms.index(name) for name in names] for names in (arms, others))

    def gaps(scores: Floats) -> Floats:
        return statistics.gaps_between(scores[one], scores[other])

    tested = [(split.repeat, np.isin(outcome.papers, split.test)) for split in outcome.splits]
    by_split = gaps(_f1(np.stack([counts[:, repeat, papers].sum(axis=1) for repeat, papers in tested], axis=1)))
    by_paper, (low, high) = gaps(_f1(counts.sum(axis=1))), statistics.interval(gaps(resampled))
    return pl.DataFrame(
        {
            "arm": arms,
            "other": others,
            "difference": gaps(_f1(counts.sum(axis=(1, 2)))),
            "low": low,
            "high": high,
            "wins": (by_paper > 0).sum(axis=1),
            "losses": (by_paper < 0).sum(axis=1),
            "splits_won": (by_split > 0).sum(axis=1),
            "splits_lost": (by_split < 0).sum(axis=1),
            "wilcoxon_p": statistics.wilcoxon(by_paper),
        }
    )


def _papers(outcome: Outcome, by_paper: Counts) -> pl.DataFrame:
    correct, found, _, gold = by_paper.reshape(-1, 4).T  # in these schemes, as many are recalled as are correct
    names = {"arm": np.repeat(outcome.arms, len(outcome.papers)), "paper": outcome.papers * len(outcome.arms)}
    return pl.DataFrame(names | {"correct": correct, "found": found, "gold": gold})
