"""How alike two affiliations are."""

import re
from collections.abc import Iterable

from citewalk.graph.folding import fold

Place = frozenset[str]

_LONGEST = 400  # some publishers give each author the whole paper's affiliations
_WORD = re.compile(r"[a-z]{3,}|\d{4,}")
_GENERIC = frozenset(
    re.findall(
        r"\w+",
        """
        the and for des der del und fur department dept departamento departement dipartimento division section unit
        university universite universitat universidad universidade universita institute institut instituto istituto
        school college faculty graduate hospital center centre centro laboratory lab laboratoire key state national
        research science sciences medical medicine health clinical affiliated academy program ministry education
        biology molecular technology engineering electronic address email com edu org road street province
        usa united states america china republic people kingdom japan germany france italy spain canada korea india
        """,
    )
)


def place_of(affiliation: str) -> Place:
    """The words that tell one workplace from another."""
    words = frozenset(_WORD.findall(fold(affiliation[:_LONGEST])))
    return words - _GENERIC or words


def likeness(these: Iterable[Place], those: Iterable[Place]) -> float:
    """Dice's coefficient of the most alike pair: twice the shared words, over the words of both."""
    best = 0.0
    for one in these:
        for other in those:
            if shared := len(one & other):
                best = max(best, 2 * shared / (len(one) + len(other)))
    return best
