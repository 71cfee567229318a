"""The people found so far, and the quick way to those who might have written an authorship."""

from collections import Counter
from collections.abc import Iterable
from heapq import nsmallest
from typing import NamedTuple

import numpy as np
import polars as pl

from citewalk.graph.identity.names import Fit, Name
from citewalk.graph.identity.places import Place, likeness, place_of

FEW = 8
"""How many namesakes are compared one by one. It bounds the work for an authorship, whatever the name."""
SAME_PLACE = 0.5  # to be exceeded, since two departments of genetics share half their words
_COAUTHORS_AT_EACH_END = 25
_PLACES_OF_A_ROW = 4
_RECENT_YEARS = 10
_PLACES_OF_A_PERSON = 12


class Context(NamedTuple):
    coauthors: set[str]
    places: list[Place]


class Support(NamedTuple):
    coauthors: int
    place: float | None  # None unless both have one

    @property
    def same_place(self) -> bool:
        return (self.place or 0) > SAME_PLACE

    @property
    def strength(self) -> float:
        return min(self.coauthors, 4) + 3 * (self.place or 0) * self.same_place


class Contexts:
    """The coauthors and places of rows, worked out only when a choice depends on them."""

    def __init__(self, rows: pl.DataFrame, told: pl.DataFrame) -> None:
        # Sharing some `Li Y` says little, so such a coauthor is known by their forename too.
        crowded = told.filter("common_initials", pl.col("forename").is_not_null())
        names = rows["key"].clone().scatter(crowded["row"], crowded["surname"] + " " + crowded["forename"])
        self._names: list[str] = names.to_list()
        self.papers: list[int] = rows["paper"].to_list()
        self.years = rows["year"].to_numpy()
        self._starts = [*rows.filter(position=1)["row"].to_list(), len(rows)]
        self._affiliations = rows["affiliations"].explode(empty_as_null=False).rechunk()
        self._offsets = np.concatenate([[0], rows["affiliations"].list.len().cum_sum()]).tolist()
        self._places: dict[str, Place] = {}

    def of(self, row: int) -> Context:
        start, end = self._starts[self.papers[row]], self._starts[self.papers[row] + 1]
        if end - start > 2 * _COAUTHORS_AT_EACH_END:
            names = (
                self._names[start : start + _COAUTHORS_AT_EACH_END] + self._names[end - _COAUTHORS_AT_EACH_END : end]
            )
        else:
            names = self._names[start:end]
        coauthors = set(names)
        coauthors.discard(self._names[row])
        listed = range(self._offsets[row], self._offsets[row + 1])[:_PLACES_OF_A_ROW]
        return Context(coauthors, [place for index in listed if (place := self._place(self._affiliations[index]))])

    def _place(self, affiliation: str) -> Place:
        if affiliation not in self._places:
            self._places[affiliation] = place_of(affiliation)
        return self._places[affiliation]


class Person:
    __slots__ = ("_context", "_read", "has_forename", "is_common", "names", "orcids", "papers", "rows", "serial")

    def __init__(self, serial: int) -> None:
        self.serial = serial
        self.rows: list[int] = []
        self.papers: set[int] = set()
        self.names: list[Name] = []
        self.orcids: tuple[str, ...] = ()  # the trusted ones
        self.has_forename = self.is_common = False
        self._context: Context | None = None
        self._read = 0

    def take(self, row: int, paper: int, name: Name, orcid: str | None) -> None:
        self.rows.append(row)
        self.papers.add(paper)
        if name not in self.names:
            self.names.append(name)
            self.has_forename = self.has_forename or bool(name.forenames.readings)
        if orcid and orcid not in self.orcids:
            self.orcids = (*self.orcids[-FEW:], orcid)

    def fit(self, name: Name) -> Fit:
        """The best fit to any of their names, unless one rules it out: a Chris who is Christopher is no Christine."""
        if name in self.names:
            return Fit.WHOLE
        if any(own.initials[:1] == name.initials[:1] and own.contradicts(name) for own in self.names):
            return Fit.NONE
        return max(map(name.fit, self.names))

    def prints(self, key: str) -> bool:
        return any(name.key == key for name in self.names)

    def resembles(self, name: Name, loosely: bool = False) -> bool:
        """Their bare initials are no match for a name that is unlike their forename."""
        spelt = [own for own in self.names if own.forenames.words]
        return any(name.resembles(own, loosely) for own in spelt or self.names)

    def may_be(self, other: "Person") -> bool:
        """Whether nothing tells the two apart: a common name, a joint paper, their ORCIDs or their names."""
        if self.is_common or other.is_common or not self.papers.isdisjoint(other.papers):
            return False
        if self.orcids and other.orcids and set(self.orcids).isdisjoint(other.orcids):
            return False
        return all(map(self.fit, other.names))

    def is_continued_by(self, row: int, name: Name, contexts: Contexts) -> bool:
        """Whether they have only initials so far, and two of their latest papers share a coauthor with this one."""
        if self.has_forename or self.names[0].surname != name.surname:
            return False
        coauthors = contexts.of(row).coauthors
        recent = [own for own in self.rows[-FEW:] if contexts.years[row] - contexts.years[own] <= _RECENT_YEARS]
        return sum(not coauthors.isdisjoint(contexts.of(own).coauthors) for own in recent) > 1

    def support(self, context: Context, contexts: Contexts) -> Support:
        known = self.context(contexts)
        place = likeness(context.places, known.places) if context.places and known.places else None
        return Support(len(context.coauthors & known.coauthors), place)

    def context(self, contexts: Contexts) -> Context:
        """All their coauthors, and their latest places."""
        if self._context is None:
            self._context = Context(set(), [])
        if self._read < len(self.rows):
            coauthors, places = self._context
            for new in map(contexts.of, self.rows[self._read :]):
                coauthors |= new.coauthors
                places += [place for place in new.places if place not in places]
                del places[:-_PLACES_OF_A_PERSON]
            self._read = len(self.rows)
        return self._context


class Shelf:
    """People with like names. Once they are many, they are found by the coauthors and words that they share."""

    __slots__ = ("_by_clue", "_unindexed", "people")

    def __init__(self) -> None:
        self.people: dict[Person, None] = {}
        self._unindexed: list[tuple[int, Person]] = []
        self._by_clue: dict[str, list[Person]] = {}

    def add(self, row: int, person: Person) -> None:
        self.people[person] = None
        self._unindexed.append((row, person))

    def nearest(self, row: int, contexts: Contexts) -> Iterable[Person]:
        if len(self.people) <= FEW:
            return self.people
        for filed, person in self._unindexed:
            for clue in _clues(contexts.of(filed)):
                holders = self._by_clue.setdefault(clue, [])
                if person not in holders:
                    holders.append(person)
                    del holders[:-FEW]
        self._unindexed.clear()
        votes = Counter(person for clue in _clues(contexts.of(row)) for person in self._by_clue.get(clue, ()))
        return [next(iter(self.people)), *nsmallest(FEW, votes, key=lambda person: (-votes[person], person.serial))]


def _clues(context: Context) -> set[str]:
    return context.coauthors.union(*context.places)
