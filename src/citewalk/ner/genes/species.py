"""Which organism a text gives a name to."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple


class Species(NamedTuple):
    name: str
    words: str  # a pattern
    prefixes: tuple[str, ...] = ()  # as in ScCdc28
    taxa: tuple[int, ...] = ()


def _latin(genus: str, epithet: str) -> str:
    return rf"{genus} ?{epithet}|{genus[0]}\.? ?{epithet}|{epithet}"


def _genus(genus: str, epithets: str, prefixes: tuple[str, ...] = (), taxa: tuple[int, ...] = ()) -> Species:
    return Species(genus, rf"{genus}(?: ?(?:{epithets}))?|{genus[0]}\.? ?(?:{epithets})", prefixes, taxa)


def _model(genus: str, epithet: str) -> str:
    """For a genus that papers name alone when they mean its one model organism."""
    return f"{_latin(genus, epithet)}|{genus}"


_BAKERS_YEAST = "S. cerevisiae"
_ITS_SIBLINGS = ("paradoxus", "bayanus", "eubayanus", "uvarum", "mikatae", "kudriavzevii", "pastorianus", "castellii")
_ITS_NAMES = _model("Saccharomyces", "cerevisiae") + r"|budding yeasts?|baker['\u2019]?s['\u2019]? yeast|yeasts?"

# Of two that match at one place, the first counts.
_YEASTS = (
    Species("S. pombe", _model("Schizosaccharomyces", "pombe") + "|fission yeasts?", ("Sp", "sp"), (4896, 284812)),
    *(Species(f"S. {epithet}", _latin("Saccharomyces", epithet)) for epithet in _ITS_SIBLINGS),
    Species(_BAKERS_YEAST, _ITS_NAMES, ("Sc", "sc", "y"), (4932, 559292)),
    Species("C. albicans", _latin("Candida", "albicans"), ("Ca",), (5476, 237561)),
    Species("C. glabrata", _latin("Candida", "glabrata"), ("Cg",), (5478, 284593)),
    _genus("Candida", "auris|tropicalis|parapsilosis|krusei|dubliniensis|utilis|boidinii|maltosa"),
    Species("K. lactis", _latin("Kluyveromyces", "lactis"), ("Kl",), (28985,)),
    _genus("Kluyveromyces", "marxianus"),
    Species("P. pastoris", _latin("Pichia", "pastoris") + "|" + _model("Komagataella", "phaffii"), ("Pp",), (4922,)),
    _genus("Pichia", "stipitis|kudriavzevii"),
    _genus("Cryptococcus", "neoformans|gattii", ("Cn",), (5207,)),
    _genus("Yarrowia", "lipolytica", ("Yl",), (4952,)),
    _genus("Hansenula", "polymorpha"),
)
SPECIES = (
    *_YEASTS,
    _genus("Aspergillus", "nidulans|fumigatus|niger|oryzae|flavus", ("An", "Af"), (162425,)),
    _genus("Fusarium", "graminearum|oxysporum"),
    _genus("Magnaporthe", "oryzae|grisea"),
    _genus("Ustilago", "maydis"),
    _genus("Trichoderma", "reesei"),
    _genus("Ashbya", "gossypii"),
    _genus("Plasmodium", "falciparum|berghei|vivax", ("Pf",), (5833, 36329)),
    _genus("Trypanosoma", "brucei|cruzi", ("Tb",), (5691,)),
    _genus("Leishmania", "major|donovani|infantum"),
    _genus("Toxoplasma", "gondii", ("Tg",), (5811,)),
    Species("Neurospora", _model("Neurospora", "crassa"), ("Nc",), (5141,)),
    Species("Dictyostelium", _model("Dictyostelium", "discoideum"), ("Dd",), (44689,)),
    Species("human", "humans?|Homo sapiens", ("Hs", "hs", "h"), (9606,)),
    Species("mouse", "mouse|mice|murine|Mus musculus", ("Mm", "m"), (10090,)),
    Species("rat", "rats?|Rattus", ("Rn",), (10116,)),
    Species("Xenopus", _model("Xenopus", "laevis") + "|frogs?", ("Xl", "x"), (8355,)),
    Species("zebrafish", "zebrafish|Danio rerio", ("Dr", "z"), (7955,)),
    Species("Drosophila", _model("Drosophila", "melanogaster") + "|fly|flies", ("Dm", "d"), (7227,)),
    Species("C. elegans", _model("Caenorhabditis", "elegans") + "|worms?|nematodes?", ("Ce",), (6239,)),
    Species("Arabidopsis", _model("Arabidopsis", "thaliana"), ("At",), (3702,)),
    Species("E. coli", _model("Escherichia", "coli"), ("Ec",), (562, 83333, 511145)),
    Species("mammals", "mammals?|mammalian|bovine|porcine|rabbit|hamster"),
    Species("animals", "vertebrates?|metazoans?|chicken"),
    Species("plants", "plants?|rice|maize|tobacco", ("Os", "Zm")),
    Species("bacteria", "bacteria|bacterial|" + _model("Bacillus", "subtilis")),
)
BY_PREFIX = {prefix: species.name for species in SPECIES for prefix in species.prefixes}

_WORDS = re.compile(rf"\b(?=[a-z])(?:{'|'.join(species.words for species in SPECIES)})\b", re.IGNORECASE)
_OTHER_YEASTS = {species.name for species in _YEASTS} - {_BAKERS_YEAST}
# A species that only supplies a method or a reagent.
_A_TOOL = re.compile(
    r"yeasts?[ -](?:(?:one|two|three|[123])[ -]hybrid|artificial chromosome)"
    r"|(?:rabbit|mouse|rat|chicken|bovine) (?:polyclonal|monoclonal|anti-|serum|reticulocyte|(?:\S+ )?anti(?:bod|ser))"
    r"|(?:bacterial|(?:E\.?|Escherichia) ?coli) (?:cell )?(?:lysate|extract|expression)"
    r"|(?:(?<=expressed in )|(?<=produced in )|(?<=purified from ))(?:bacteria|(?:E\.?|Escherichia) ?coli)",
    re.IGNORECASE,
)
_CLINICAL = re.compile(r"\b(?:patients|(?:breast|lung|prostate|colorectal|ovarian) cancers?|carcinomas?)\b")
_JOINS_SPECIES = re.compile("/|,? (?:and|or) (?:the )?")
_SHORTEST_SURVEY = 4
_STARTS_ANEW = r"(?:of|to|in|and|or|but|with|by|for|from|as|than|that|the|is|are|has|have|\w+s|\w+ed|\w+log(?:ue)?)\b"
# "human FIZ1" and "the human bubble sensor FIZ1", but not "a human homolog of FIZ1".
_BEFORE_A_NAME = re.compile(rf"(?: (?!{_STARTS_ANEW})[\w-]{{1,30}}){{0,3}} | (?:\w+log(?:ue)?),? \(?")
_IN_A_SERIES = re.compile("[/-]|(?:,|,? and|,? or) ")
_AFTER_A_NAME = re.compile(r"(?: (?:gene|protein))? (?:of|from) (?:the )?")


class Named(NamedTuple):
    start: int
    end: int
    species: tuple[str, ...]  # several in "yeast and human"


def names_of(taxa: Collection[int | None]) -> set[str]:
    return {species.name for species in SPECIES if any(taxon in taxa for taxon in species.taxa)}


def species_in(text: str) -> list[Named]:
    named: list[Named] = []
    for one in reversed(_single_species_in(text)):
        gap = text[one.end : named[-1].start] if named else ""
        if _JOINS_SPECIES.fullmatch(gap) or (gap == ", " and len(named[-1].species) > 1):
            named[-1] = Named(one.start, named[-1].end, tuple(dict.fromkeys(one.species + named[-1].species)))
        else:
            named.append(one)
    return named[::-1]


def subjects(text: str, named: list[Named]) -> set[str]:
    """The species that a text may be about. A long list of them only says how widely something is conserved."""
    implied = {"human"} if _CLINICAL.search(text) else set()
    return implied.union(*(one.species for one in named if len(one.species) < _SHORTEST_SURVEY))


def _single_species_in(text: str) -> list[Named]:
    matches = (match for match in _WORDS.finditer(text) if not _A_TOOL.match(text, match.start()))
    named = [Named(*match.span(), (_called(match[0]),)) for match in matches]
    others = {one.start for one in named if one.species[0] in _OTHER_YEASTS}
    # As in "the budding yeast Candida albicans".
    named = [one for one in named if one.species != (_BAKERS_YEAST,) or one.end + 1 not in others]
    bare = {one for one in named if text[one.start : one.end].lower() in ("yeast", "yeasts")}
    if others and all(one in bare for one in named if one.species == (_BAKERS_YEAST,)):
        return [one for one in named if one not in bare]
    return named


@lru_cache(maxsize=1_000)
def _called(words: str) -> str:
    return next(species.name for species in SPECIES if re.fullmatch(species.words, words, re.IGNORECASE))


def owners(text: str, start: int, end: int, named: list[Named], previous: Named | None) -> tuple[str, ...]:
    """The species that the words around a name give it to. `previous` is the last name that they gave to one."""
    after = bisect_left(named, (end,))
    if after and _BEFORE_A_NAME.fullmatch(text, named[after - 1].end, start):
        return named[after - 1].species
    if after < len(named) and _AFTER_A_NAME.fullmatch(text, end, named[after].start):
        return named[after].species
    return previous.species if previous and _IN_A_SERIES.fullmatch(text, previous.end, start) else ()
