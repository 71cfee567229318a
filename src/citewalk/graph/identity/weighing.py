"""Give each authorship to a person, year by year. No later year changes an earlier one."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import polars as pl

from citewalk.garbage import no_cycle_search
from citewalk.graph.identity.evidence import evidence_of, first_evidence, open_names
from citewalk.graph.identity.names import PRINTED, Fit, Name
from citewalk.graph.identity.people import FEW, SAME_PLACE, Contexts, Person, Shelf, Support

_SAME_ADDRESS = 0.8
_EARLIER, _WITH_FORENAME, _WITHOUT_FORENAME = range(3)


class _Authorship(NamedTuple):
    turn: int
    row: int
    printed: int
    twin: int
    orcid: str | None
    is_trusted: bool
    is_common: bool
    is_rare: bool
    has_rivals: bool  # the name has another forename in the same year


@no_cycle_search()  # it would double the time
def first_rows(rows: pl.DataFrame) -> pl.Series:
    """For each row of `bylines_of`, the first row of the same author."""
    told = evidence_of(rows)
    names = open_names(rows, told, first_evidence(rows, told)) if len(told) else told
    if names.is_empty():
        return rows["holder"]
    queue = _in_turns(rows, told, names)
    printed = queue.unique("printed", keep="first").select("printed", *PRINTED)
    register = _Register({number: Name(*parts) for number, *parts in printed.iter_rows()}, Contexts(rows, told))
    authorships = map(_Authorship._make, queue.select(_Authorship._fields).iter_rows())
    for turn, batch in groupby(authorships, attrgetter("turn")):
        if turn % 3 == _EARLIER:
            register.add_by_name(batch)
        else:
            # Whoever has evidence for a person chooses before those who have only the name.
            for one in [one for one in batch if not register.add(one, may_wait=True)]:
                register.add(one, may_wait=False)
    weighed = [row for person in register.people for row in person.rows]
    firsts = [first for person in register.people for first in [min(person.rows)] * len(person.rows)]
    return rows["holder"].clone().scatter(weighed, firsts)


def _in_turns(rows: pl.DataFrame, told: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """The open names' rows. Each year has three turns, so that those who tell most come first."""
    flags = ["is_trusted", "is_common", "is_rare", "has_forename"]
    kind = (
        pl.when(pl.col("year") < pl.col("since"))
        .then(_EARLIER)
        .when("has_forename")
        .then(_WITH_FORENAME)
        .otherwise(_WITHOUT_FORENAME)
    )
    return (
        rows.select("row", "year", "twin", "orcid", *PRINTED)
        .join(names, on="key")
        .join(told.select("row", "forename", *flags), on="row", how="left")
        .with_columns(pl.col(flags).fill_null(False))
        .with_columns(
            turn=3 * pl.max_horizontal("year", "since") + kind,
            printed=pl.min("row").over(PRINTED),
            has_rivals=pl.col("forename").n_unique().over("key", "year") > 1,
        )
        .sort("turn", ~pl.col("is_trusted"), "row")
    )


class _Register:
    def __init__(self, names: dict[int, Name], contexts: Contexts) -> None:
        self.people: list[Person] = []
        self._names, self._contexts = names, contexts
        self._by_key: dict[str, list[Person]] = defaultdict(list)
        self._by_orcid: dict[str, list[Person]] = defaultdict(list)
        self._shelves: dict[str, Shelf] = defaultdict(Shelf)
        self._shelves_by_name: dict[Name, tuple[list[Shelf], list[Shelf]]] = {}

    def add_by_name(self, authorships: Iterable[_Authorship]) -> None:
        """Those from the years before there was any evidence on their name."""
        for one in authorships:
            name, place = self._names[one.printed], max(one.twin - 1, 0)
            holders = self._by_key[name.key]
            self._give(one, name, holders[place] if place < len(holders) else None)

    def add(self, one: _Authorship, may_wait: bool) -> bool:
        """Give the authorship to someone, or return False if it had better wait for the rest of its turn."""
        name = self._names[one.printed]
        person = self._owner_of_orcid(one, name) if one.orcid else None
        candidates = {} if person and one.is_common else self._candidates(one, name)
        if person is None:
            person = self._best(one, name, candidates)
            if may_wait and person and (one.twin or (one.has_rivals and not person.has_forename)):
                support = self._support(one, person)
                if not (support.same_place if one.twin else support.strength):
                    return False
        if person and not one.is_common:
            person = self._main(one, name, person, candidates)
        self._give(one, name, person)
        return True

    def _give(self, one: _Authorship, name: Name, person: Person | None) -> None:
        if person is None:
            person = Person(len(self.people))
            self.people.append(person)
        if name not in person.names and not person.prints(name.key):
            self._by_key[name.key].append(person)
        person.take(one.row, self._contexts.papers[one.row], name, one.orcid if one.is_trusted else None)
        person.is_common = person.is_common or one.is_common
        if one.orcid:
            holders = self._by_orcid[one.orcid]
            if person not in holders and len(holders) < FEW:
                holders.append(person)
        for shelf in self._shelves_of(name)[1]:
            shelf.add(one.row, person)

    def _shelves_of(self, name: Name) -> tuple[list[Shelf], list[Shelf]]:
        """Where to look for the name's owner, and where to file them."""
        if name not in self._shelves_by_name:
            readings = list(name.forenames.readings)
            everyone, without_forename = "*", "?"
            sought = [*readings, without_forename] if readings else [everyone]
            filed = [*(readings or [without_forename]), everyone]
            families = [f"{key} {name.initials[:1]} " for key in name.surname.keys]
            self._shelves_by_name[name] = (
                [self._shelves[family + label] for family in families for label in sought],
                [self._shelves[family + label] for family in families for label in filed],
            )
        return self._shelves_by_name[name]

    def _owner_of_orcid(self, one: _Authorship, name: Name) -> Person | None:
        paper = self._contexts.papers[one.row]
        for person in self._by_orcid.get(one.orcid or "", ()):
            if paper in person.papers:
                continue
            if person.fit(name) or person.resembles(name):
                return person
            if person.resembles(name, loosely=True):
                support = self._support(one, person)
                if support.strength or support.place is None:
                    return person
        return None

    def _candidates(self, one: _Authorship, name: Name) -> dict[Person, Fit]:
        place = max(one.twin - 1, 0)
        found = set(self._by_key[name.key][place : place + FEW])
        if name.forenames.readings:  # the shelves have those whose forename may be this one
            found = {person for person in found if not person.has_forename or name in person.names}
        for shelf in self._shelves_of(name)[0]:
            if shelf.people:
                found.update(shelf.nearest(one.row, self._contexts))
        paper = self._contexts.papers[one.row]
        return {person: fit for person in found if paper not in person.papers and (fit := person.fit(name))}

    def _best(self, one: _Authorship, name: Name, candidates: dict[Person, Fit]) -> Person | None:
        if not candidates:
            return None
        if len(candidates) == 1:
            ((person, fit),) = candidates.items()
            if fit is Fit.WHOLE and not _is_common(one, person) and not self._orcids_differ(one, person):
                return person
        context, ranks = self._contexts.of(one.row), {}
        # A rare forename may continue a career printed with other initials, unless its own initials have one.
        may_continue = one.is_rare and all(len(own.rows) == 1 for own in candidates if own.prints(name.key))
        for person, fit in candidates.items():
            support = person.support(context, self._contexts)
            if fit is Fit.INITIALS and may_continue and person.is_continued_by(one.row, name, self._contexts):
                fit = Fit.PART
            if _may_join(fit, support, _is_common(one, person), self._orcids_differ(one, person)):
                is_confirmed = person.has_forename and bool(name.forenames.readings)
                ranks[person] = (support.strength, is_confirmed, person.prints(name.key), -person.serial)
        if not ranks:
            return None
        best = max(ranks, key=ranks.__getitem__)
        if one.is_common or best.prints(name.key):
            return best
        # A stray spelling must not draw papers from the usual one.
        usual = [person for person in ranks if person.prints(name.key) and len(person.rows) > len(best.rows)]
        return max(usual, key=ranks.__getitem__, default=best)

    def _main(self, one: _Authorship, name: Name, chosen: Person, candidates: dict[Person, Fit]) -> Person:
        """Two earlier authors are never made one. Once they seem to be, the one with more papers gets the rest."""

        def is_same(other: Person) -> bool:
            if self._orcids_differ(one, other) or not other.may_be(chosen):
                return False
            if chosen.has_forename and other.has_forename:
                fit = max(map(other.fit, (own for own in chosen.names if own.forenames.readings)))
                return fit is Fit.WHOLE or (fit is Fit.PART and self._support(one, other).strength > 0)
            return one.is_rare and len(chosen.rows) == 1 and other.is_continued_by(one.row, name, self._contexts)

        larger = [other for other in candidates if len(other.rows) > len(chosen.rows) and is_same(other)]
        # A stray that fits two people, as Gerald does Gerald R and Gerald T, is shown to be neither.
        return larger[0] if len(larger) == 1 else chosen

    def _support(self, one: _Authorship, person: Person) -> Support:
        return person.support(self._contexts.of(one.row), self._contexts)

    def _orcids_differ(self, one: _Authorship, person: Person) -> bool:
        """An ORCID that someone else has too may be on the wrong author, and parts nobody."""
        if not (one.is_trusted and person.orcids) or one.orcid in person.orcids:
            return False

        def is_exclusive(orcid: str) -> bool:
            name = self._names[one.printed]
            others = (other for other in self._by_orcid.get(orcid, ()) if other is not person and orcid in other.orcids)
            return all(other.prints(name.key) and other.fit(name) for other in others)

        return is_exclusive(one.orcid or "") and any(map(is_exclusive, person.orcids))


def _is_common(one: _Authorship, person: Person) -> bool:
    return one.is_common or (person.is_common and not person.has_forename)


def _may_join(fit: Fit, support: Support, is_common: bool, orcids_differ: bool) -> bool:
    if orcids_differ and support.place is None:
        return fit is Fit.WHOLE and support.coauthors > 1
    if orcids_differ or fit is Fit.INITIALS:
        is_same_address = (support.place or 0) >= (_SAME_ADDRESS if orcids_differ else SAME_PLACE)
        return support.same_place and (support.coauthors > 0 or (is_same_address and not is_common))
    if fit is Fit.PART:
        return support.same_place or support.coauthors > 0
    return not is_common or support.place is None or support.strength > 0
