"""The figures of the study of structure."""

from collections.abc import Sequence

import polars as pl

from citewalk.report.figures import COLOURS, GREY, MARKERS, address_of, error_bars, new_figure
from citewalk.studies.structure.measures import BIN, NAMES, OTHERS

_ABSENT_GAP = 3 * BIN


def histograms(bars: pl.DataFrame, place: str) -> str:
    """Figure 4.2 or 4.3: names on the left, and other words on the right."""
    figure, panels = new_figure(2.9, 2, share_y=True)
    logs = bars["log_share"].drop_nulls().to_numpy()
    lowest = int(logs.min(initial=-1) - BIN / 2)
    absent = logs.min(initial=-1) - _ABSENT_GAP
    for axes, words, colour in zip(panels, (NAMES, OTHERS), COLOURS, strict=False):
        rows = bars.filter(words=words)
        lefts = rows["log_share"].fill_null(absent)
        axes.bar(lefts, rows["share"] * 100, 0.9 * BIN, align="edge", color=colour, label=f"The abstracts' {words}")
        axes.set_xticks([absent + BIN / 2, *range(lowest, 1)], ["absent", *map(str, range(lowest, 1))])
        axes.set(xlabel=f"log10 P(word in {place} | in abstract)", xlim=(absent - BIN, BIN))
        axes.grid(False, axis="x")
    panels[0].set_ylabel("Share of these words (%)")
    panels[0].bar(0, 0, color=COLOURS[1], label=f"The abstracts' {OTHERS}")  # for the one legend
    return address_of(figure, panels[0])


def curves(table: pl.DataFrame, arms: Sequence[str], parts: Sequence[str]) -> str:
    """Figure 4.4, with a panel for each part."""
    figure, panels = new_figure(4, len(parts), share_y=True)
    for axes, part in zip(panels, parts, strict=True):
        for arm, marker, colour in zip(arms, MARKERS, COLOURS, strict=False):
            rows = table.filter(slice=part, arm=arm)
            axes.plot(
                rows["recall"] * 100, rows["precision"] * 100, marker=marker, markersize=3, color=colour, label=arm
            )
        axes.set(xlabel=f"Token recall on {part}s (%)", xlim=(0, 100), ylim=(0, 102))
    panels[0].set_ylabel("Token precision (%)")
    return address_of(figure, panels[0])


def gains(comparisons: pl.DataFrame, parts: Sequence[str], baseline: str) -> str:
    """A row for each arm: its lead over the baseline on each part."""
    arms = comparisons["arm"].unique(maintain_order=True).to_list()
    figure, (axes,) = new_figure(1.2 + 0.3 * len(arms))
    for place, part in enumerate(parts):
        rows = comparisons.filter(slice=part).rename({"difference": "mean"})
        heights = [arms.index(arm) + 0.24 * (place - 0.5) for arm in rows["arm"]]
        axes.errorbar(
            rows["mean"] * 100,
            heights,
            xerr=error_bars(rows),
            fmt=MARKERS[place],
            color=COLOURS[place],
            markersize=4,
            elinewidth=1,
            label=f"{part}s",
        )
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set(xlabel=f"Gain in token F1 over {baseline}", ylim=(len(arms) - 0.4, -0.6))
    axes.set_yticks(range(len(arms)), arms)
    return address_of(figure, axes)
