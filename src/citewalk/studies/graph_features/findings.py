"""What the comparisons say, in plain words and about the thesis' claims, by fixed rules. The measure is token F1."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from citewalk.studies.graph_features.arms import (
    FULL,
    LEAKY,
    LEXICAL,
    POPULAR,
    SHUFFLED,
    SUPERVISED,
    TRANSDUCTIVE,
    WHOLE,
)
from citewalk.studies.statistics import p_text, points
from citewalk.studies.tagging.results import ALL, BETTER, UNCLEAR, WORSE

_CLAIMS = (
    ("GRAPH_SUPERVISED beats CRF_LEX", SUPERVISED, LEXICAL, BETTER),
    ("GRAPH_TRANSDUCTIVE beats CRF_LEX", TRANSDUCTIVE, LEXICAL, BETTER),
    ("The two do not differ", TRANSDUCTIVE, SUPERVISED, UNCLEAR),
    ("Leaky reading: the graph beats CRF_LEX if a paper's own links are not hidden", LEAKY, LEXICAL, BETTER),
)


def findings(comparisons: pl.DataFrame) -> pl.DataFrame:
    """Empty unless the thesis' features were used."""
    rows = _by_token(comparisons).filter(pl.col("training_papers") == pl.col("training_papers").max())
    found = [
        (claim, "reproduced" if row["verdict"] == expected else "not reproduced", _evidence(row))
        for claim, arm, other, expected in _CLAIMS
        for row in rows.filter(features="thesis", arm=arm, other=other).to_dicts()
    ]
    return pl.DataFrame(found, dict.fromkeys(("claim", "verdict", "evidence"), pl.String), orient="row")


def answer(comparisons: pl.DataFrame) -> Iterator[str]:
    rows = _by_token(comparisons)
    gains = rows.filter(arm=WHOLE, other=LEXICAL)

    def count(arm: str, other: str = LEXICAL, verdict: str = BETTER) -> int | str:
        return len(rows.filter(arm=arm, other=other, verdict=verdict)) or "none"

    settings = f"{len(gains)} setting{'s' * (len(gains) > 1)}"
    yield f"The graph clearly helps in {count(WHOLE)} of {settings}, and harms in {count(WHOLE, verdict=WORSE)}."
    for (features,), own in gains.partition_by("features", as_dict=True).items():
        ends = own.gather_every(max(len(own) - 1, 1)).to_dicts()
        changes = (f"{_gap(row)} with {row['training_papers']:,} training papers" for row in ends)
        yield f"Added to the {features} features, it changes token F1 by {', and by '.join(changes)}."
    yield (
        f"It clearly beats shuffled authors in {count(WHOLE, SHUFFLED)} of the settings, the most popular genes in "
        f"{count(WHOLE, POPULAR)}, and a plain dictionary of all genes in {count(WHOLE, FULL)}; "
        f"that dictionary beats it in {count(WHOLE, FULL, WORSE)}."
    )
    yield (
        f"The thesis' network of the training papers clearly helps in {count(SUPERVISED)}, "
        f"and its leaky form, in which a paper sees its own genes, in {count(LEAKY)}."
    )


def _by_token(comparisons: pl.DataFrame) -> pl.DataFrame:
    return comparisons.filter(slice=ALL, scheme="token")


def _gap(row: dict[str, Any]) -> str:
    return f"{points(row['difference'])} ({points(row['low'])} to {points(row['high'])})"


def _evidence(row: dict[str, Any]) -> str:
    return f"a lead of {_gap(row)}; {p_text(row['wilcoxon_p'])}, and corrected {p_text(row['holm_p'])}"
