"""A study as one HTML page that needs no other file."""

from collections.abc import Mapping
from typing import Any

import jinja2

from citewalk.studies.statistics import p_text, points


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


def _percent(share: float | None, digits: int = 2) -> str:
    return "n/a" if share is None else f"{100 * share:.{digits}f}"
