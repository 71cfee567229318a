"""Whether two printed forenames can be one person's."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from citewalk.graph.folding import fold

# A short form, then what it may stand for. A mere prefix is no guide: Paul is not Paula, nor Yan Yang.
_SHORT_FORMS = """
    abby abigail; al alan albert alfred; alex alexander alexandra alexandre alexandros alexis alejandro;
    aleksandr alexander; andy andrew andreas; art arthur; barb barbara; becky rebecca; ben benjamin benedict;
    bernie bernard; beth elizabeth; bill william; bob robert; brad bradley; cathy catherine; charlie charles;
    chris christopher christian christine christina christoph christophe; chuck charles; cindy cynthia;
    dan daniel; danny daniel; dave david; deb deborah; debbie deborah; dick richard; don donald; doug douglas;
    ed edward edwin edmund; eddie edward; fred frederick frederic; gabe gabriel; geoff geoffrey; greg gregory;
    jake jacob; jeff jeffrey; jen jennifer; jenny jennifer; jess jessica; jim james; jimmy james; joe joseph;
    jon jonathan; josh joshua; judy judith; kate katherine kathryn katharine; kathy katherine kathleen kathryn;
    katie katherine kathryn; ken kenneth; kim kimberly; larry lawrence laurence; len leonard; liz elizabeth;
    matt matthew; max maximilian maxwell; meg margaret megan; mick michael; mike michael; mitch mitchell;
    mohamed muhammad; mohammad muhammad; nate nathan nathaniel; nick nicholas; pam pamela; pat patrick patricia;
    pete peter; phil philip; ray raymond; rich richard; rick richard; rob robert; ron ronald; russ russell;
    sam samuel samantha; stan stanley; steve steven stephen; stu stuart; sue susan; ted edward theodore;
    tim timothy; tom thomas; tony anthony; vicky victoria; vince vincent; walt walter; will william; zach zachary
"""
_SYLLABLE = (
    r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:ang|an|ao|ai|a)|i?ong|[ei]ng|[eiu]n|[eu]i|ou|[iu]e|iu|uo|[eiou])"
)
_PINYIN = re.compile(f"(?:{_SYLLABLE}){{1,2}}")
_ONE_SYLLABLE = re.compile(_SYLLABLE)
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("(?<=[ou])e(?=.)", ""),  # Juergen
        ("ph", "f"),
        ("ks", "x"),
        ("(?<=[tk])h|(?<=a)h$", ""),
        ("c(?=[aou])", "k"),
        ("(?<=.)y", "i"),
        (r"([^aeou])\1", r"\1"),
    )
]
_CACHED = 1 << 17


def _sound(word: str) -> str:
    """One spelling for Sergei and Sergey. In pinyin, every letter counts."""
    if len(word) > 3 and not _PINYIN.fullmatch(word):
        for letters, sound in _SOUNDS:
            word = letters.sub(sound, word)
    return word


def _full_forms() -> dict[str, set[str]]:
    forms: dict[str, set[str]] = defaultdict(set)
    for short, *full in map(str.split, _SHORT_FORMS.split(";")):
        forms[short].update(map(_sound, full))
    return dict(forms)


_FULL_FORMS = _full_forms()


@lru_cache(_CACHED)
def _readings(word: str) -> frozenset[str]:
    return frozenset({_sound(word), *_FULL_FORMS.get(word, ())})


class Forenames(NamedTuple):
    words: tuple[str, ...]
    """Folded. There are none where only initials are printed."""
    readings: frozenset[str]
    """What the first forename may be in full. Empty for `J Michael`."""

    def agree(self, other: "Forenames") -> bool:
        """Whether nothing that both print differs."""
        if self.equal(other):
            return True
        return all(map(_words_agree, self.words, other.words)) and not (self._halves(other) or other._halves(self))

    def _halves(self, other: "Forenames") -> bool:
        """`Ji` is not `Ji-Young` without a middle name."""
        is_syllable = len(self.words) == 1 and _ONE_SYLLABLE.fullmatch(self.words[0])
        return bool(is_syllable and len(other.words) > 1 and 1 < len(other.words[1]) <= 5)

    def equal(self, other: "Forenames") -> bool:
        return "".join(self.words) == "".join(other.words)

    def resemble(self, other: "Forenames") -> bool:
        """Loosely, for names that share an ORCID: `J Michael` is like `Mike`."""
        fewer, more = sorted((self._spelt, other._spelt), key=len)
        return self.agree(other) or all(any(_words_agree(one, two) for two in more) for one in fewer)

    def are_near(self, other: "Forenames") -> bool:
        """More loosely: `Katya` is near `Katja`, but so is `Daniel` near `Daniela`."""
        return self.resemble(other) or any(_words_are_near(one, two) for one in self._spelt for two in other._spelt)

    @property
    def _spelt(self) -> list[str]:
        return [word for word in self.words if len(word) > 1]


@lru_cache(_CACHED)
def forenames_of(printed: str | None, initials: str | None = None) -> Forenames:
    printed = printed or ""
    words = re.findall("[a-z]+", fold(printed).replace("'", ""))
    run_together = printed.isupper() and len(printed) <= 3 and not re.search("[aeiouy]", "".join(words))
    if run_together or all(len(word) == 1 for word in words) or "".join(words) == fold(initials or ""):
        return Forenames((), frozenset())
    if len(words) > 1 and _PINYIN.fullmatch(words[0] + words[1]) and len(words[0]) > 1 and len(words[1]) > 1:
        words[:2] = [words[0] + words[1]]  # Xiao-Ming is one name, and no Xiao with a middle name
    if len(words[0]) == 1:
        return Forenames(tuple(words), frozenset())
    joined = [_sound(words[0] + words[1])] if len(words) > 1 and len(words[1]) > 1 else []
    return Forenames(tuple(words), _readings(words[0]).union(joined))


def _words_are_near(one: str, two: str) -> bool:
    from rapidfuzz import fuzz

    short, long = sorted((one, two), key=len)
    if _words_agree(one, two):
        return True
    if _PINYIN.fullmatch(one) and _PINYIN.fullmatch(two):  # Jian may be Jianguo cut short, but Yan is no Yang
        return long.startswith(short) and _ONE_SYLLABLE.fullmatch(long, len(short)) is not None
    return long.startswith(short) or fuzz.ratio(one, two) >= 80


def _words_agree(one: str, two: str) -> bool:
    if len(one) == 1 or len(two) == 1:
        return one[0] == two[0]
    return not _readings(one).isdisjoint(_readings(two))
