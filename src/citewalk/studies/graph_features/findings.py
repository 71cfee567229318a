"""What the comparisons say, in plain words and about the thesis' claims, by fixed rules. The measure is token F1."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from citewalk.studies.graph_features.arms import CONTROLS, LEAKY, LEXICAL, SUPERVISED, TRANSDUCTIVE, WHOLE
from citewalk.studies.statistics import p_text, points
from citewalk.studies.tagging.results import ALL, BETTER, UNCLEAR, WORSE

_CONTROLS_IN_WORDS = ("a plain dictionary of all genes", "the most popular genes", "shuffled authors")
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
    helped, harmed = (gains.filter(verdict=verdict) for verdict in (BETTER, WORSE))
    yield (
        f"The graph's features clearly help in {_some_of(helped, gains)}"
        + (f", and clearly harm in {len(harmed)}." if len(harmed) else ".")
    )
    for (features,), own in gains.partition_by("features", as_dict=True).items():
        ends = own.gather_every(max(len(own) - 1, 1)).to_dicts()
        changes = (f"{_gap(row)} with {row['training_papers']:,} training papers" for row in ends)
        yield f"Added to the {features} features, they change token F1 by {', and by '.join(changes)}."
    if len(helped):
        for control, words in zip(CONTROLS, _CONTROLS_IN_WORDS, strict=True):
            against = rows.filter(arm=WHOLE, other=control)
            ahead, behind = (len(against.filter(verdict=verdict)) for verdict in (BETTER, WORSE))
            yield f"Against {words}, they are clearly ahead in {ahead or 'none'} and behind in {behind or 'none'}."
    small, leaky = (rows.filter(arm=arm, other=LEXICAL) for arm in (SUPERVISED, LEAKY))
    yield (
        f"The thesis' network of the training papers clearly helps in {_some_of(small.filter(verdict=BETTER), small)}, "
        f"and its leaky form, in which a paper sees its own genes, in {len(leaky.filter(verdict=BETTER)) or 'none'}."
    )


def _by_token(comparisons: pl.DataFrame) -> pl.DataFrame:
    return comparisons.filter(slice=ALL, scheme="token")


def _some_of(some: pl.DataFrame, settings: pl.DataFrame) -> str:
    return f"{len(some) or 'none'} of {len(settings)} setting{'s' * (len(settings) > 1)}"


def _gap(row: dict[str, Any]) -> str:
    return f"{points(row['difference'])} ({points(row['low'])} to {points(row['high'])})"


def _evidence(row: dict[str, Any]) -> str:
    return f"{_gap(row)}; {p_text(row['wilcoxon_p'])}, and corrected {p_text(row['holm_p'])}"
