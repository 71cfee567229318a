"""Means with intervals, and paired tests. Scores come as a row for each system and a column for each case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import stats

from citewalk.graph.walks.chain import Floats

RESAMPLES = 2_000
_ENDS = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class Clusters:
    """A bootstrap that draws whole clusters of cases, since the cases of one cluster are not independent."""

    labels: NDArray[np.integer]
    seed: int

    @cached_property
    def _draws(self) -> Floats:
        """Cases by resamples: the weight of each case's cluster, which sums to one over the cases."""
        _, clusters, sizes = np.unique(self.labels, return_inverse=True, return_counts=True)
        count, rng = len(sizes), np.random.default_rng(self.seed)
        times = np.stack([np.bincount(draw, minlength=count) for draw in rng.integers(count, size=(RESAMPLES, count))])
        weights: Floats = (times / (times @ sizes)[:, np.newaxis]).T[clusters]
        return weights

    def means(self, scores: Floats) -> Floats:
        """Systems by resamples. With one cluster there is nothing to draw, and they are not numbers."""
        return scores @ self._draws if np.ptp(self.labels) else np.full((len(scores), RESAMPLES), np.nan)


def interval(resampled: Floats) -> Floats:
    """The low and the high ends of the middle 95% of each row."""
    return np.quantile(resampled, _ENDS, axis=1)


def gaps_between(scores: Floats, others: Floats) -> Floats:
    return np.round(scores - others, 12)  # so that equal gaps tie


def wilcoxon(gaps: Floats) -> Floats:
    """The two-sided p of each row, without its equal cases."""
    p, differing = np.ones(len(gaps)), np.any(gaps, axis=1)
    if differing.any():
        p[differing] = stats.wilcoxon(gaps[differing], axis=1, method="asymptotic", keepdims=True).pvalue[:, 0]
    return p


def holm(p: Floats) -> Floats:
    """Corrected for their number, so that a level bounds the chance of any false finding among them."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def points(gap: float) -> str:
    """A gap between shares, in percent with its sign."""
    return f"{round(100 * gap, 1) + 0.0:+.1f}"


def means(scores: Floats, clusters: Clusters) -> pl.DataFrame:
    """With 95% intervals: Student's, and the percentiles of the cluster bootstrap."""
    count, mean = scores.shape[1], scores.mean(axis=1)
    reach = stats.t.ppf(_ENDS[1], count - 1) * stats.sem(scores, axis=1) if count > 1 else np.nan
    low, high = interval(clusters.means(scores))
    columns = {"mean": mean, "low": mean - reach, "high": mean + reach, "lab_low": low, "lab_high": high}
    return pl.DataFrame(columns).fill_nan(None).select(pl.all().clip(0, 1))


def paired_tests(scores: Floats, names: list[str], clusters: Clusters) -> pl.DataFrame:
    """Two-sided, for each ordered pair of systems. Wilcoxon's and the sign test leave out equal cases."""
    one, other = np.triu_indices(len(scores), 1)
    gaps = gaps_between(scores[one], scores[other])
    wins, losses = (gaps > 0).sum(axis=1), (gaps < 0).sum(axis=1)
    resampled = clusters.means(scores)
    resampled = gaps_between(resampled[one], resampled[other])
    low, high = interval(resampled)
    rarer_side = np.minimum((resampled <= 0).sum(axis=1), (resampled >= 0).sum(axis=1))
    p_values = {
        "wilcoxon_p": wilcoxon(gaps),
        "sign_p": np.minimum(2 * stats.binom.cdf(np.minimum(wins, losses), wins + losses, 0.5), 1),
        "lab_p": np.where(np.isnan(low), np.nan, np.minimum(2 * (rarer_side + 1) / (RESAMPLES + 1), 1)),
    }
    labels, gap = pl.Series(names, dtype=pl.String), gaps.mean(axis=1)
    columns = ("model", "other", "difference", "lab_low", "lab_high", "wins", "losses")
    both_ways = [
        (labels[one], labels[other], gap, low, high, wins, losses),
        (labels[other], labels[one], -gap, -high, -low, losses, wins),
    ]
    return pl.concat(pl.DataFrame(dict(zip(columns, way, strict=True)) | p_values) for way in both_ways).fill_nan(None)
