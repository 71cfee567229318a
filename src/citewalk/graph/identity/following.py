"""After a split, the author's later papers choose between the two as between any namesakes."""

from collections import defaultdict
from functools import cache

import polars as pl

from citewalk.graph.identity.evidence import evidence_of
from citewalk.graph.identity.names import PRINTED, Name
from citewalk.graph.identity.people import Contexts, Person


def followers(
    rows: pl.DataFrame, before: pl.Series, after: pl.Series, split: set[int], named: set[int]
) -> dict[int, int]:
    """The rows that follow a `split` one, each with its new author as `after` numbers them. `named` rows stay."""
    involved = rows.with_columns(before=before, after=after, is_free=~pl.col("row").is_in(named))
    is_split_from = pl.col("before").is_in([before[row] for row in split])
    involved = involved.filter(pl.col("after").is_in(pl.col("after").filter(is_split_from).implode()))
    if involved.is_empty():
        return {}
    contexts = Contexts(rows, evidence_of(rows))
    people = {first: Person(first) for first in involved["after"].unique()}
    for first, paper in involved.select("after", "paper").iter_rows():
        people[first].papers.add(paper)
    heirs: dict[int, dict[Person, None]] = defaultdict(dict)
    moved, name_of = {}, cache(Name)
    in_order = involved.sort("year", "is_free", "row").select("row", "paper", "before", "after", "orcid", *PRINTED)
    for row, paper, former, first, orcid, *printed in in_order.iter_rows():
        name, person = name_of(*printed), people[first]
        if row in split:
            heirs[former][person] = None
        elif row not in named and person.rows:  # or the first paper that is left could undo the split
            rivals = [heir for heir in heirs[former] if paper not in heir.papers and heir.fit(name)]
            claims = {one: _claim(one, row, name, orcid, contexts) for one in (person, *rivals)}
            person = max(claims, key=claims.__getitem__)
            if person.serial != first:
                moved[row] = person.serial
        person.take(row, paper, name, orcid)
    return moved


def _claim(person: Person, row: int, name: Name, orcid: str | None, contexts: Contexts) -> tuple[float, ...]:
    strength = person.support(contexts.of(row), contexts).strength
    is_confirmed = person.has_forename and bool(name.forenames.readings)
    return orcid in person.orcids, bool(person.fit(name)), strength, is_confirmed
