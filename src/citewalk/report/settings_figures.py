"""The figures of the study of settings. Each has a panel for each setting."""

import numpy as np
import polars as pl

from citewalk.report.figures import COLOURS, GREY, MARKERS, address_of, error_bars, new_figure
from citewalk.studies.settings.arms import METHODS, SETTINGS


def f1(summary: pl.DataFrame) -> str:
    """A row for each method: our F1 with its interval, and the thesis'."""
    figure, panels = new_figure(3.6, len(SETTINGS), share_y=True)
    methods, limits = list(METHODS), _limits(summary, "low", "f1", "high", "thesis_f1")
    for axes, setting in zip(panels, SETTINGS, strict=True):
        rows = summary.filter(setting=setting).rename({"f1": "mean"})
        heights = [methods.index(method) for method in rows["method"]]
        axes.plot(rows["thesis_f1"] * 100, heights, "D", color=GREY, fillstyle="none", label="the thesis' corpora")
        axes.errorbar(rows["mean"] * 100, heights, xerr=error_bars(rows), fmt="o", markersize=4, label="these corpora")
        axes.set(xlabel="Token F1 (%)", xlim=limits, ylim=(len(methods) - 0.5, -0.5))
        axes.set_title(setting, fontsize="medium")
        axes.set_yticks(range(len(methods)), methods)
    return address_of(figure, panels[0])


def balance(summary: pl.DataFrame) -> str:
    """Precision against recall."""
    figure, panels = new_figure(3.4, len(SETTINGS), share_y=True)
    limits = _limits(summary, "precision", "recall")
    for axes, setting in zip(panels, SETTINGS, strict=True):
        axes.axline((0, 0), slope=1, color=GREY, linestyle=":", linewidth=1)
        for method, marker, colour in zip(METHODS, MARKERS, COLOURS, strict=False):
            rows = summary.filter(setting=setting, method=method)
            axes.plot(rows["recall"] * 100, rows["precision"] * 100, marker, color=colour, alpha=0.8, label=method)
        axes.set(xlabel="Recall (%)", xlim=limits, ylim=limits)
        axes.set_title(setting, fontsize="medium")
    panels[0].set_ylabel("Precision (%)")
    return address_of(figure, panels[0], columns=4)


def _limits(summary: pl.DataFrame, *columns: str) -> tuple[float, float]:
    """In percent, and the same for all panels."""
    values = 100 * summary.select(columns).to_numpy()
    return np.nanmin(values) - 4, np.nanmax(values) + 4
