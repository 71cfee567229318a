"""What the curves say about the thesis' claims, by fixed rules, and in plain words."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from citewalk.studies.priors.arms import CAT, CHELBA, DEFAULT, GAUSS, HIER, HIER_LETTER, READINGS
from citewalk.studies.priors.leads import Curves, Lead, Pair
from citewalk.studies.priors.plan import Plan, Transfer
from citewalk.studies.verdicts import MARGIN, REPRODUCED, verdict

MODERATE = 25
"""The percent of the training papers from which the thesis' "moderate to large" sizes count."""


class Claim(NamedTuple):
    section: str
    text: str
    pairs: Sequence[Pair]
    holds: Callable[[Lead], bool]
    least_percent: int = 0
    of_any_pair: bool = False
    """It is about whether something ever happens, so the pair with the clearest lead is judged, and not the mean."""


def _ahead(lead: Lead) -> bool:
    return lead.low > 0


def _not_ahead(lead: Lead) -> bool:
    return lead.low <= 0


def _far_ahead(lead: Lead) -> bool:
    return lead.low > MARGIN


def _level(lead: Lead) -> bool:
    return lead.low > -MARGIN and lead.high < MARGIN


def _not_behind(lead: Lead) -> bool:
    return lead.low > -MARGIN


def _pairs(transfers: Sequence[Transfer], arm: str, other: str) -> list[Pair]:
    return [(transfer.line(arm), transfer.line(other)) for transfer in transfers]


def _claims(plan: Plan, hier: str) -> Iterator[Claim]:
    near, surveyed = plan.related, plan.surveyed
    yield Claim("3.1.3", "The approximate model beats the exact one", _pairs(near, hier, READINGS[hier]), _ahead)
    for other in (GAUSS, CAT, CHELBA):
        yield Claim("3.2.3", f"Within a genre, HIER beats {other}", _pairs(near, hier, other), _ahead)
    for arm in (CAT, CHELBA):
        hurts = f"GAUSS can beat {arm} with moderate to large training sets"
        yield Claim("3.2.3", hurts, _pairs(near, GAUSS, arm), _ahead, MODERATE, of_any_pair=True)
        yield Claim("3.2.3", f"{arm} never beats HIER", _pairs(near, arm, hier), _not_ahead, of_any_pair=True)
    yield Claim("3.2.3", "CHELBA and CAT are about equal", _pairs(near, CHELBA, CAT), _level)

    def widened(arm: str) -> list[Pair]:
        return [(wide.line(arm), own.line(hier)) for wide, own in plan.widened]

    for name, arm in ((HIER, hier), (CHELBA, CHELBA)):
        text = f"{name} with all sources is no worse than HIER with the related one"
        yield Claim("3.2.4", text, widened(arm), _not_behind)
    disaster = [(own, wide) for wide, own in widened(CAT)]
    yield Claim("3.2.4", "HIER with the related source is far ahead of CAT with all", disaster, _far_ahead)
    for other in (GAUSS, CAT, CHELBA):
        yield Claim("3.2.5", f"Over all sources, HIER beats {other}", _pairs(surveyed, hier, other), _ahead)
    yield Claim("3.2.5", "CAT suffers less than GAUSS", _pairs(surveyed, CAT, GAUSS), _ahead)
    yield Claim("3.2.5", "CHELBA suffers less than CAT", _pairs(surveyed, CHELBA, CAT), _ahead)


def findings(plan: Plan, curves: Curves) -> Iterator[dict[str, Any]]:
    """A row for each reading of HIER and each claim that these domains can test."""
    for hier in READINGS:
        for claim in (claim for claim in _claims(plan, hier) if claim.pairs):
            lead, where = curves.lead(claim.pairs, claim.least_percent), None
            if claim.of_any_pair:
                leads = {line: curves.lead([(line, other)], claim.least_percent) for line, other in claim.pairs}
                line, lead = max(leads.items(), key=lambda item: item[1].low)
                where = f"{line.source} to {line.target}"
            found = verdict(claim.holds(lead), min(curves.papers[line.target] for line, _ in claim.pairs))
            row = {"section": claim.section, "claim": claim.text, "reading": hier, "verdict": found}
            yield row | lead._asdict() | {"transfer": where}


def answer(plan: Plan, curves: Curves) -> Iterator[str]:
    def gains(transfers: Sequence[Transfer], arms: Sequence[str]) -> str:
        return ", ".join(f"{arm} {curves.lead(_pairs(transfers, arm, GAUSS))}" for arm in arms)

    rows = list(findings(plan, curves))
    held = [sum(row["verdict"] == REPRODUCED for row in rows if row["reading"] == hier) for hier in READINGS]
    yield (
        f"Of {len(rows) // len(READINGS)} claims of the thesis, {held[0]} hold with citewalk's HIER, "
        f"and {held[1]} with HIER read to the letter."
    )
    near = "within a genre" if len(plan.related) > 1 else f"from {plan.related[0].source}"
    arms = (HIER, HIER_LETTER, CHELBA, CAT)
    yield f"Transfer {near} changes token F1, as a mean over the curves, by: {gains(plan.related, [*arms, DEFAULT])}."
    if others := [transfer for transfer in plan.surveyed if transfer not in plan.related]:
        yield f"From the other sources, alone or joined: {gains(others, arms)}."
