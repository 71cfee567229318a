"""People's names that come as one string, in the parts that PubMed gives them."""

import re
from typing import NamedTuple

_SUFFIX = r"Jr|Sr|[2-9](?:nd|rd|th)|II|III|IV"
_ENDS_IN_SUFFIX = re.compile(rf"(.*?[^\s,])[\s,]+({_SUFFIX})\.?")
_ORDINALS = {"II": "2nd", "III": "3rd", "IV": "4th"}
_PARTICLES = frozenset(("van", "von", "de", "del", "della", "di", "da", "dos", "du", "la", "le", "ten", "ter", "el"))
# Some initials take two letters, as the Russian Iu does.
_LONG_INITIAL = re.compile(r"(?<=[A-Z])(?:h|[aeu](?<=I.)|s(?<=T.))")


class Name(NamedTuple):
    last: str
    first: str | None
    """Forenames or initials."""
    suffix: str | None


def suffix_in(text: str | None) -> str | None:
    """`Jr` or `3rd`, as PubMed spells them. A degree is no suffix."""
    match = re.search(rf"\b({_SUFFIX})\b", text or "")
    return _ORDINALS.get(match[1], match[1]) if match else None


def without_suffix(text: str) -> tuple[str, str | None]:
    match = _ENDS_IN_SUFFIX.fullmatch(text)
    return (match[1], suffix_in(match[2])) if match else (text, None)


def last_name_first(text: str) -> Name:
    """From `van Roe, Ann B Jr` or `van Roe AB Jr`."""
    name, suffix = without_suffix(text)
    if "," in name:
        last, _, first = name.partition(",")
        return Name(last.strip(), first.strip() or None, suffix)
    last, _, first = name.rpartition(" ")
    if last and _are_initials(first):
        return Name(last, first, suffix)
    # In `Roe IV`, the numeral is the initials.
    last, _, first = text.rpartition(" ")
    return Name(last, first, None) if last and _are_initials(first) else Name(name, None, suffix)


def in_any_order(text: str) -> Name:
    """From those forms too, or from `Ann B. van Roe Jr`."""
    name = last_name_first(text)
    words = name.last.split()
    if name.first or len(words) < 2:
        return name
    start = next((at for at, word in enumerate(words) if at and word.lower() in _PARTICLES), len(words) - 1)
    return Name(" ".join(words[start:]), " ".join(words[:start]), name.suffix)


def _are_initials(word: str) -> bool:
    letters = _LONG_INITIAL.sub("", word.replace(".", "").replace("-", ""))
    return len(letters) <= 5 and letters.isalpha() and letters.isupper()
