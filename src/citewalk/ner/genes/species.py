"""Which organism a text gives a name to."""

import re
from bisect import bisect_left
from collections.abc import Collection
from typing import NamedTuple


class Species(NamedTuple):
    name: str
    words: str  # a pattern
    prefixes: tuple[str, ...] = ()  # as in ScCdc28
    taxa: tuple[int, ...] = ()


def _latin(genus: str, epithet: str) -> str:
    return rf"(?:{genus}|{genus[0]}\.?) ?{epithet}|{epithet}|{genus}"


# Of two that match at one place, the first counts.
SPECIES = (
    Species("S. pombe", _latin("Schizosaccharomyces", "pombe") + "|fission yeasts?", ("Sp", "sp"), (4896, 284812)),
    Species("S. cerevisiae", _latin("Saccharomyces", "cerevisiae") + "|yeasts?", ("Sc", "sc", "y"), (4932, 559292)),
    Species("C. albicans", _latin("Candida", "albicans"), ("Ca",), (5476, 237561)),
    Species("K. lactis", _latin("Kluyveromyces", "lactis"), ("Kl",), (28985,)),
    Species("P. pastoris", _latin("Pichia", "pastoris"), ("Pp",), (4922,)),
    Species("Neurospora", _latin("Neurospora", "crassa"), ("Nc",), (5141,)),
    Species("Aspergillus", _latin("Aspergillus", "nidulans"), ("An",), (162425,)),
    Species("Dictyostelium", _latin("Dictyostelium", "discoideum"), ("Dd",), (44689,)),
    Species("human", "humans?|Homo sapiens", ("Hs", "hs", "h"), (9606,)),
    Species("mouse", "mouse|mice|murine|Mus musculus", ("Mm", "m"), (10090,)),
    Species("rat", "rats?|Rattus", ("Rn",), (10116,)),
    Species("Xenopus", _latin("Xenopus", "laevis") + "|frogs?", ("Xl", "x"), (8355,)),
    Species("zebrafish", "zebrafish|Danio rerio", ("Dr", "z"), (7955,)),
    Species("Drosophila", _latin("Drosophila", "melanogaster") + "|fly|flies", ("Dm", "d"), (7227,)),
    Species("C. elegans", _latin("Caenorhabditis", "elegans") + "|worms?|nematodes?", ("Ce",), (6239,)),
    Species("Arabidopsis", _latin("Arabidopsis", "thaliana"), ("At",), (3702,)),
    Species("E. coli", _latin("Escherichia", "coli"), ("Ec",), (562, 83333, 511145)),
    Species("mammals", "mammals?|mammalian|bovine|porcine|rabbit|hamster"),
    Species("animals", "vertebrates?|metazoans?|chicken"),
    Species("plants", "plants?|rice|maize|tobacco", ("Os", "Zm")),
    Species("bacteria", "bacteria|bacterial|" + _latin("Bacillus", "subtilis")),
)
BY_PREFIX = {prefix: species.name for species in SPECIES for prefix in species.prefixes}

_ANY = "|".join(f"({species.words})" for species in SPECIES)
_WORDS = re.compile(rf"\b(?:{_ANY})\b", re.IGNORECASE)
_STARTS_ANEW = r"(?:of|to|in|and|or|but|with|by|for|from|as|than|that|the|is|are|has|have|\w+s|\w+ed|\w+log(?:ue)?)\b"
# "human FIZ1" and "the human bubble sensor FIZ1", but not "a human homolog of FIZ1".
_BEFORE_A_NAME = re.compile(rf"(?: (?!{_STARTS_ANEW})[\w-]{{1,30}}){{0,3}} | (?:\w+log(?:ue)?),? \(?")
_IN_A_SERIES = re.compile("[/-]|(?:,|,? and|,? or) ")
_AFTER_A_NAME = re.compile(r"(?: (?:gene|protein))? (?:of|from) (?:the )?")


class Named(NamedTuple):
    start: int
    end: int
    species: str


def names_of(taxa: Collection[int | None]) -> set[str]:
    return {species.name for species in SPECIES if any(taxon in taxa for taxon in species.taxa)}


def species_in(text: str) -> list[Named]:
    return [Named(*match.span(), SPECIES[(match.lastindex or 0) - 1].name) for match in _WORDS.finditer(text)]


def owner(text: str, start: int, end: int, named: list[Named], previous: Named | None) -> str | None:
    """The species that the words around a name give it to. `previous` is the last name that they gave to one."""
    after = bisect_left(named, (end,))
    if after and _BEFORE_A_NAME.fullmatch(text, named[after - 1].end, start):
        return named[after - 1].species
    if after < len(named) and _AFTER_A_NAME.fullmatch(text, end, named[after].start):
        return named[after].species
    return previous.species if previous and _IN_A_SERIES.fullmatch(text, previous.end, start) else None
