"""The report's figures, each as the address of an SVG image that holds its own data."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from citewalk.predict.models import BASELINES

GREY = "#6b7280"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", GREY)
MARKERS = "os^DvPX*"
_GROUPS = {"all": "all authors", "first": "first authors", "last": "last authors"}
_WIDTH = 9


def new_figure(height: float, panels: int = 1, share_y: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    axes = list(figure.subplots(1, panels, sharey=share_y, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_axisbelow(True)
        panel.grid(color="#e5e7eb")
    return figure, axes


def address_of(figure: Figure, with_legend_of: Axes, columns: int = 5) -> str:
    handles, labels = with_legend_of.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, frameon=False)
    buffer = io.BytesIO()
    with mpl.rc_context({"svg.hashsalt": "citewalk"}):  # the same study gives the same bytes
        figure.savefig(buffer, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"]))
    return f"data:image/svg+xml;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def error_bars(rows: pl.DataFrame) -> list[list[float]]:
    return [((rows[end] - rows["mean"]).abs().fill_null(0) * 100).to_list() for end in ("low", "high")]


def papers_by_year(table: pl.DataFrame, test_years: Sequence[int]) -> str:
    figure, (axes,) = new_figure(2.8)
    is_tested = table["year"].is_in(test_years)
    for rows, colour, label in ((~is_tested, COLOURS[0], "earlier years"), (is_tested, COLOURS[1], "predicted")):
        axes.bar(table["year"].filter(rows), table["papers"].filter(rows), color=colour, label=label)
    axes.set_ylabel("Papers")
    axes.grid(False, axis="x")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return address_of(figure, axes)


def by_position(summary: pl.DataFrame, models: Sequence[str], measures: Mapping[str, str]) -> str:
    """A row for each model, best on top, and a panel for each measure. The baselines are lines."""
    drawn = [model for model in models if model not in BASELINES]
    figure, panels = new_figure(1.3 + 0.34 * len(drawn), len(measures), share_y=True)
    for axes, (measure, label) in zip(panels, measures.items(), strict=True):
        table = summary.filter(measure=measure)
        for place, (group, name) in enumerate(_GROUPS.items()):
            if len(rows := table.filter(pl.col("model").is_in(drawn), authors=group)):
                heights = [drawn.index(model) + 0.24 * (place - 1) for model in rows["model"]]
                style: dict[str, Any] = {"fmt": MARKERS[place], "color": COLOURS[place], "label": name}
                axes.errorbar(rows["mean"] * 100, heights, xerr=error_bars(rows), markersize=4, elinewidth=1, **style)
        for baseline, dashes in zip(BASELINES, (":", "--"), strict=True):
            for mean in table.filter(model=baseline, authors="all")["mean"]:
                axes.axvline(100 * mean, color=GREY, linestyle=dashes, linewidth=1, label=baseline)
        axes.set(xlabel=f"{label} (%)", xlim=(0, None), ylim=(len(drawn) - 0.4, -0.6))
        axes.set_yticks(range(len(drawn)), drawn)
        axes.grid(False, axis="y")
        for stripe in range(0, len(drawn), 2):
            axes.axhspan(stripe - 0.5, stripe + 0.5, color="#f3f4f6", zorder=0, linewidth=0)
    return address_of(figure, panels[0])


def by_band(
    panels: Mapping[str, pl.DataFrame], models: Sequence[str], band_label: str, variants: Sequence[str] = ()
) -> str:
    """A line for each model, and a dashed one of the same colour for its variant.

    Each panel's table has `band`, `model`, `mean`, `low` and `high`.
    """
    figure, all_axes = new_figure(3.3, len(panels))
    for axes, (label, table) in zip(all_axes, panels.items(), strict=True):
        _lines(axes, table, models, variants)
        axes.set(xlabel=band_label, ylabel=f"{label} (%)", ylim=(0, None))
    return address_of(figure, all_axes[0])


def learning_curves(
    scores: pl.DataFrame, gains: pl.DataFrame, measure: str, baseline: str, across: str = "Labelled papers to train on"
) -> str:
    """Each arm's score and its gain over the baseline, by training size. The tables are as in `by_band`."""
    figure, panels = new_figure(4.2, 2)
    arms = scores["model"].unique(maintain_order=True).to_list()
    for axes, table, label in zip(panels, (scores, gains), (f"{measure} (%)", f"Gain over {baseline}"), strict=True):
        _lines(axes, table, arms)
        axes.set(xlabel=across, ylabel=label)
    panels[1].axhline(0, color=COLOURS[arms.index(baseline) % len(COLOURS)], linewidth=1)
    return address_of(figure, panels[0], columns=4)


def against_one(points: pl.DataFrame, model: str, others: Sequence[str], measure: str) -> str:
    """A scatter plot of each other model's scores against this one's. The table has `group` and a column for each."""
    figure, panels = new_figure(3.5, len(others))
    for axes, other in zip(panels, others, strict=True):
        axes.axline((0, 0), slope=1, color=GREY, linewidth=1)
        for place, ((group,), rows) in enumerate(points.partition_by("group", as_dict=True).items()):
            # The name is the user's. A dollar would open a formula, and a leading underscore hide it from the legend.
            style = {**_style(place), "label": " " + str(group).replace("$", r"\$")}
            axes.plot(rows[model] * 100, rows[other] * 100, linestyle="", markersize=4, alpha=0.7, **style)
        axes.set(xlabel=f"{model}, {measure} (%)", ylabel=other, xlim=(0, 100), ylim=(0, 100), aspect="equal")
    return address_of(figure, panels[0])


def _style(place: int) -> dict[str, Any]:
    return {"marker": MARKERS[place % len(MARKERS)], "color": COLOURS[place % len(COLOURS)]}


def _lines(axes: Axes, table: pl.DataFrame, models: Sequence[str], variants: Sequence[str] = ()) -> None:
    bands = table["band"].unique(maintain_order=True).to_list()
    for place, model in [*enumerate(models), *enumerate(variants)]:
        rows = table.filter(model=model).drop_nulls("mean")
        across = [bands.index(band) + 0.05 * (place - len(models) / 2) for band in rows["band"]]
        style = {**_style(place), "linestyle": "--" if model in variants else "-"}
        axes.errorbar(across, rows["mean"] * 100, error_bars(rows), markersize=4, elinewidth=1, label=model, **style)
    axes.set_xticks(range(len(bands)), bands)
