"""A study as one HTML page that needs no other file."""

from collections.abc import Mapping
from typing import Any

import jinja2

from citewalk.studies.statistics import p_text, points
from citewalk.studies.tagging.results import Experiment


def render(template: str, context: Mapping[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("citewalk.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": _percent,
        "points": points,
        "count": "{:,}".format,
        "p": lambda p: "n/a" if p is None else p_text(p).removeprefix("p ").removeprefix("= "),
    }
    return environment.get_template(template).render(context)


def context_of(experiment: Experiment) -> dict[str, Any]:
    """What the page of every experiment with taggers reads."""

    def rows(table: str, **where: object) -> list[dict[str, Any]]:
        return experiment.tables[table].filter(True, **where).to_dicts()

    shown = {"answer": experiment.answer, "notes": experiment.notes, "rows": rows, "p_text": p_text}
    return {**experiment.manifest, **shown}


def _percent(share: float | None, digits: int = 2) -> str:
    return "n/a" if share is None else f"{100 * share:.{digits}f}"
