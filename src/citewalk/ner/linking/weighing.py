"""How sure it is that a paper is about a gene, and which gene a name means.

All weights are log odds, as round numbers that were adjusted on development text and not fitted.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from citewalk.ner.genes import forms
from citewalk.ner.genes.descriptions import Descriptions, stems
from citewalk.ner.genes.namings import DESCRIPTION, STEM, Found, Name, Naming, Sense
from citewalk.text.document import Document, Mention, Section

DEEPEST_RANK = 500

# For one bare mention in an abstract: the odds for a gene's own name, those for an alias, and how much a walk says.
_BY_SHAPE = {"distinct": (1.75, 1.25, 0.5), "short": (0.0, -1.5, 1.0), "spelled out": (-0.5, -0.5, 1.0)}
_BY_FORM = {"plain": 0.0, "protein": 0.5, "mutant": 0.5, "list": 0.0, "range": -0.5}
_FROM_A_DESCRIPTION = -0.5
_IN_THE_TITLE = 1.0
_IN_THE_BODY = -2.75  # of a paper that has an abstract; it takes several mentions to make up for it
_IN_A_COMPARISON = -1.5
_IN_PASSING = -2.0
_IN_A_PAPER_ON_OTHERS = -2.0  # one that names other species only
_OF_ANOTHER_SPECIES = -2.0
_AN_ABBREVIATION = 2.0
_NOT_TAGGED = -1.0
_DESCRIBES_ANOTHER = -1.5  # a spelled-out name, when a sure gene's description has its words
_PER_DOUBLING_OF_MENTIONS = 0.4
_PER_DOUBLING_OF_USERS = 0.25
_PER_HALVING_OF_RANK = 0.4
_NEUTRAL_RANK = 30

# No title, repeat or walk lifts a gene above these.
_MOST_IN_DOUBT = -0.1  # named only in passing, or for another species
_MOST_IF_IMPLIED = 0.5  # by a range

# In choosing among the genes of one name.
_AN_OWN_NAME = 3.0
_A_STEM = 2.5
_NAMED_SURELY_TOO = 5.0
_WHOLE_DESCRIPTION = 8.0
_LEAST_SHARE_OF_A_TWIN = 0.1

_COMPARISON = re.compile(r"[- ](?:like|related|type|family|superfamily|domain|motif)\b")
_LONG_FORM_REACH = 120


class Verdict(NamedTuple):
    gene: int
    confidence: float
    kind: str
    namings: list[Naming]  # the best evidence first
    alternatives: list[tuple[int, float]]
    species: list[str]
    is_foreign: bool


class Ranks(NamedTuple):
    """Of genes in two walks, each empty if it could not start."""

    by_authors: Mapping[int, int]
    by_all: Mapping[int, int]  # from the authors and the sure genes, which it leaves out


class _Support(NamedTuple):
    odds: float
    share: float
    naming: Naming
    kind: str
    shares: Mapping[int, float]


@dataclass(eq=False)
class Reading:
    """One paper's names. `tagged` is None without a tagger."""

    document: Document
    found: Found
    own_species: Set[str]
    descriptions: Descriptions
    tagged: Sequence[Mention] | None

    @cached_property
    def sure_genes(self) -> set[int]:
        """Those with a symbol or systematic name that can mean nothing else. A walk starts from them."""
        return {
            name.senses[0].gene
            for name, namings in self._by_name.items()
            if _is_own_and_distinct(name, name.senses[0]) and len(name.senses) == 1
            if any(naming.form != "range" and self._counts(naming) for naming in namings)
        }

    def verdicts(self, ranks: Ranks) -> Iterator[Verdict]:
        supports: dict[int, list[_Support]] = defaultdict(list)
        for name, namings in self._by_name.items():
            shares = self._shares(name, ranks)
            meant = self._meant(name, shares)
            share = min(sum(shares[sense.gene] for sense in meant), 1.0)
            for sense in meant:
                odds = self._odds_of_name(name, sense, namings, ranks)
                supports[sense.gene] += [
                    _Support(odds + self._odds_of_place(naming), share, naming, sense.kind, shares)
                    for naming in namings
                ]
        return (self._verdict(gene, items) for gene, items in supports.items())

    def unknown_names(self) -> list[str]:
        """What was tagged, and has no gene's name in it."""
        named = _offsets(self.found.namings if self.tagged else ())
        unknown = (mention for mention in self.tagged or () if named.isdisjoint(range(mention.start, mention.end)))
        return list(dict.fromkeys(map(self.document.text_of, unknown)))

    def _meant(self, name: Name, shares: Mapping[int, float]) -> list[Sense]:
        """The likeliest sense. Two copies of a gene share an alias such as "histone H4", and it then means both."""
        best, is_alias = max(shares, key=shares.__getitem__), not _is_own(name.senses[0].kind)
        likely = [gene for gene, share in shares.items() if is_alias and share >= _LEAST_SHARE_OF_A_TWIN]
        pair = {sense.gene for sense in name.senses if sense.kind == STEM}
        meant = {best, *(gene for gene in likely if {gene, best} <= pair or self.descriptions.are_twins(gene, best))}
        return [sense for sense in name.senses if sense.gene in meant]

    def _verdict(self, gene: int, supports: list[_Support]) -> Verdict:
        own = [support for support in supports if not self._is_foreign(support.naming)]
        firm = [support for support in own if self._counts(support.naming)]
        counted = sorted(firm or own or supports, key=lambda support: -_chance(support.odds) * support.share)
        best, namings = counted[0], [support.naming for support in counted]
        odds = best.odds + _PER_DOUBLING_OF_MENTIONS * math.log2(len(firm) or 1)
        odds += _IN_A_PAPER_ON_OTHERS * self._is_on_others if own else _OF_ANOTHER_SPECIES
        if self._is_on_others or not firm:
            odds = min(odds, _MOST_IN_DOUBT)
        elif all(naming.form == "range" for naming in namings):
            odds = min(odds, _MOST_IF_IMPLIED)
        rivals = sorted((item for item in best.shares.items() if item[0] != gene), key=lambda item: -item[1])
        given = {species for support in supports for species in support.naming.species}
        species = sorted((given or (self.found.species if self._is_on_others else given)).difference(self.own_species))
        return Verdict(gene, _chance(odds) * best.share, best.kind, namings, rivals, species, not own)

    def _shares(self, name: Name, ranks: Ranks) -> dict[int, float]:
        if len(name.senses) == 1:
            return {name.senses[0].gene: 1.0}
        weights = {
            gene: math.exp(
                _AN_OWN_NAME * _is_own(kind)
                + _A_STEM * (kind == STEM)
                + (_NAMED_SURELY_TOO if gene in self.sure_genes and not _is_own(name.senses[0].kind) else 0)
                + self._odds_of_company(gene, ranks)
                + _WHOLE_DESCRIPTION * self.descriptions.fit(gene, self._stems)
            )
            for gene, kind in name.senses
        }
        whole = sum(weights.values())
        return {gene: weight / whole for gene, weight in weights.items()}

    def _odds_of_name(self, name: Name, sense: Sense, namings: list[Naming], ranks: Ranks) -> float:
        as_own, as_alias, trust_in_walk = _BY_SHAPE[name.shape]
        odds = as_own if _is_own(sense.kind) else as_alias + _FROM_A_DESCRIPTION * (sense.kind == DESCRIPTION)
        # The second walk would favour a range's members merely for its first gene.
        is_implied = all(naming.form == "range" for naming in namings)
        if is_implied or (sense.gene in self.sure_genes and _is_own_and_distinct(name, sense)):
            return odds + trust_in_walk * _odds_of_rank(sense.gene, ranks.by_authors)
        if name.shape == "spelled out":
            odds -= _PER_DOUBLING_OF_USERS * math.log2(max(self.descriptions.users(name.text), 1))
            others = self.sure_genes - {other.gene for other in name.senses}
            odds += _DESCRIBES_ANOTHER * any(self.descriptions.shared(gene, name.text) == 1 for gene in others)
        elif not _is_own_and_distinct(name, sense) and (long_form := self._long_form(namings)):
            odds += _AN_ABBREVIATION * (1 if self.descriptions.shared(sense.gene, long_form) > 0.5 else -1)
        return odds + trust_in_walk * self._odds_of_company(sense.gene, ranks)

    def _odds_of_company(self, gene: int, ranks: Ranks) -> float:
        return _odds_of_rank(gene, {gene: 1} if gene in self.sure_genes else ranks.by_all)

    def _odds_of_place(self, naming: Naming) -> float:
        odds = _BY_FORM[naming.form] + _IN_THE_TITLE * (naming.start < self._title_end)
        if self._summary and not any(part.start <= naming.start < part.end for part in self._summary):
            odds += _IN_THE_BODY
        if naming.start in self._in_passing:
            odds += _IN_PASSING
        elif _COMPARISON.match(self.document.text, naming.end):
            odds += _IN_A_COMPARISON
        if self.tagged is not None and not _is_own_and_distinct(naming.name, naming.name.senses[0]):
            odds += _NOT_TAGGED * self._tagged_offsets.isdisjoint(range(naming.start, naming.end))
        return odds

    def _long_form(self, namings: list[Naming]) -> str | None:
        """The words that the text says the name is short for, as in "cell wall protein (CWP)"."""
        text, letters = self.document.text, re.sub("[^a-z]", "", namings[0].name.text)
        for naming in namings:
            if naming.start and len(letters) > 1 and text[naming.start - 1] + text[naming.end : naming.end + 1] == "()":
                before = text[max(naming.start - _LONG_FORM_REACH, 0) : naming.start].lower()
                words = re.findall("[a-z]+", before)[-len(letters) :]
                if "".join(word[0] for word in words) == letters:
                    return " ".join(words)
        return None

    def _counts(self, naming: Naming) -> bool:
        return naming.start not in self._in_passing and not self._is_foreign(naming)

    def _is_foreign(self, naming: Naming) -> bool:
        if naming.species:
            return bool(self.own_species) and self.own_species.isdisjoint(naming.species)
        # A paper that never names the graph's organism, and says "human FIZ1" once, means that one throughout.
        return self._is_on_others and naming.name in self._names_given_away

    @cached_property
    def _names_given_away(self) -> set[Name]:
        return {naming.name for naming in self.found.namings if naming.species}

    @cached_property
    def _is_on_others(self) -> bool:
        return bool(self.found.species and self.own_species) and self.found.subjects.isdisjoint(self.own_species)

    @cached_property
    def _by_name(self) -> dict[Name, list[Naming]]:
        """A name means one thing throughout a paper."""
        namings = defaultdict(list)
        for naming in self.found.namings:
            namings[naming.name].append(naming)
        return namings

    @cached_property
    def _tagged_offsets(self) -> set[int]:
        return _offsets(self.tagged or ())

    @cached_property
    def _stems(self) -> set[str]:
        return stems(self.document.text)

    @cached_property
    def _in_passing(self) -> set[int]:
        return forms.in_passing(self.document.text)

    @cached_property
    def _summary(self) -> list[Section]:
        """The title and the abstract. Without an abstract, nothing tells a paper's subject from the rest."""
        parts = [part for part in self.document.sections if part.kind in ("title", "abstract")]
        return parts if any(part.kind == "abstract" for part in parts) else []

    @cached_property
    def _title_end(self) -> int:
        return next((section.end for section in self.document.sections if section.kind == "title"), 0)


def _offsets(spans: Sequence[Naming] | Sequence[Mention]) -> set[int]:
    return {offset for span in spans for offset in range(span.start, span.end)}


def _odds_of_rank(gene: int, ranks: Mapping[int, int]) -> float:
    return _PER_HALVING_OF_RANK * math.log2(_NEUTRAL_RANK / ranks.get(gene, DEEPEST_RANK)) if ranks else 0.0


def _is_own(kind: str) -> bool:
    return kind in ("symbol", "systematic name")


def _is_own_and_distinct(name: Name, sense: Sense) -> bool:
    return name.shape == "distinct" and _is_own(sense.kind)


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
