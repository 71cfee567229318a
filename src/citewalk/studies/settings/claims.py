"""What section 2.2.6 says, as comparisons of the cells of table 2.4."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from citewalk.studies.settings.arms import (
    CHELBA,
    DAUME,
    INDUCTION,
    INDUCTIVE,
    ISVM,
    MAXENT,
    MAXENT_EM,
    NB_EM,
    NB_ML,
    RELAXED,
    SETTINGS,
    TRANSDUCTIVE,
    TSVM,
    Cell,
)
from citewalk.studies.verdicts import Claimed

_TABLE = {
    MAXENT: (82, 54, 67, 65),
    CHELBA: (None, None, None, 85),
    DAUME: (None, None, None, 72),
    ISVM: (67, 54, 55, 65),
    TSVM: (73, 60, 73, 70),
    NB_ML: (86, 62, 61, 67),
    NB_EM: (None, 54, 55, None),
}
THESIS_F1 = {
    Cell(method, setting): f1 / 100
    for method, row in _TABLE.items()
    for setting, f1 in zip(SETTINGS, row, strict=True)
    if f1
}
"""From UTexas to Yapex."""

Pair = tuple[Cell, Cell]


class Claim(NamedTuple):
    text: str
    pairs: Sequence[Pair]
    claimed: Claimed = Claimed.AHEAD
    """What each pair must show."""
    needed: int | None = None
    """How many pairs must. By default, all."""
    best_only: bool = False
    """Whether only the pairs count whose second cell is the best of those."""


def _within(setting: str, methods: Sequence[str], others: Sequence[str]) -> list[Pair]:
    return [(Cell(method, setting), Cell(other, setting)) for method, other in product(methods, others)]


def _across(methods: Sequence[str], setting: str, other: str) -> list[Pair]:
    return [(Cell(method, setting), Cell(method, other)) for method in methods]


def _transfer_against(setting: str, methods: Sequence[str]) -> list[Pair]:
    return [(Cell(one, INDUCTIVE), Cell(other, setting)) for one, other in product((CHELBA, DAUME), methods)]


def _transductively(method: str, other: str) -> list[Pair]:
    return _within(TRANSDUCTIVE, [method], [other]) + _within(RELAXED, [method], [other])


_EVERYWHERE = (MAXENT, ISVM, TSVM, NB_ML)
_NO_BETTER, _NO_WORSE = Claimed.NO_BETTER, Claimed.NO_WORSE

CLAIMS = (
    Claim("Naive Bayes leads in induction", _within(INDUCTION, [NB_ML], [MAXENT, ISVM, TSVM])),
    Claim("MaxEnt beats TSVM in induction", _within(INDUCTION, [MAXENT], [TSVM])),
    Claim("Every method falls without target labels", _across(_EVERYWHERE, INDUCTION, TRANSDUCTIVE)),
    Claim("Without target labels, MaxEnt has no lead over TSVM", _within(TRANSDUCTIVE, [MAXENT], [TSVM]), _NO_BETTER),
    Claim("Without target labels, MaxEnt and ISVM are level", _within(TRANSDUCTIVE, [MAXENT], [ISVM]), Claimed.LEVEL),
    Claim("Without target labels, NB-ML leads", _within(TRANSDUCTIVE, [NB_ML], [MAXENT, ISVM, TSVM, NB_EM])),
    Claim("Pseudo-labels help the SVM", _transductively(TSVM, ISVM)),
    Claim("Told the share of names, TSVM leads", _within(RELAXED, [TSVM], [MAXENT, ISVM, NB_ML, NB_EM])),
    Claim("The share of names helps MaxEnt and TSVM", _across([MAXENT, TSVM], RELAXED, TRANSDUCTIVE)),
    Claim("The share of names does not help NB-ML", _across([NB_ML], RELAXED, TRANSDUCTIVE), _NO_BETTER),
    Claim("EM harms naive Bayes", _transductively(NB_ML, NB_EM)),
    Claim(
        "Chelba-Acero and Daumé beat every method without target labels",
        _transfer_against(TRANSDUCTIVE, [*_EVERYWHERE, NB_EM]),
    ),
    Claim(
        "They beat most of those told the share of names", _transfer_against(RELAXED, [*_EVERYWHERE, NB_EM]), needed=6
    ),
    Claim(
        "They do not beat the best of induction", _transfer_against(INDUCTION, _EVERYWHERE), _NO_BETTER, best_only=True
    ),
    Claim("Chelba-Acero beats MaxEnt's induction", _transfer_against(INDUCTION, [MAXENT])[:1]),
    Claim("Adding target labels to the source's helps", _across(_EVERYWHERE, INDUCTIVE, TRANSDUCTIVE)),
    Claim("Chelba-Acero and Daumé beat joining the corpora", _within(INDUCTIVE, [CHELBA, DAUME], _EVERYWHERE)),
    Claim("Pseudo-labels help MaxEnt", _transductively(MAXENT_EM, MAXENT)),
    Claim("In transduction, TSVM is no worse than naive Bayes", _transductively(TSVM, NB_ML), _NO_WORSE),
    Claim("The SVM adapts to unlabelled text better than MaxEnt", _transductively(TSVM, MAXENT_EM)),
)
PAIRS = list(dict.fromkeys(pair for claim in CLAIMS for pair in claim.pairs))
