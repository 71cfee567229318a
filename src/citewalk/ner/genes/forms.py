"""The ways in which papers bend a gene's symbol: prefixes, mutants and lists."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from citewalk.ner.genes.species import BY_PREFIX

_DASH = r"[-\u2010-\u2013]"
_DELETION = "(?:[Dd]elta|[δ∆])"
_BENT = re.compile(
    rf"(?:(?P<prefix>{'|'.join(BY_PREFIX)})(?=[A-Z])|(?P<deleted>{_DELETION}))?"
    r"(?P<name>[A-Za-z]{3,4}\d+[ABab]??p?|Y[A-P][LR]\d{3}[WCwc]p?)"
    rf"(?P<mutation>{_DELETION}\w*|D|ts|[A-Z]\d+[A-Z])?"
)
_MUTATION = re.compile(rf"{_DASH}?(?:[Δ∆]|{_DELETION}\b)|::|{_DASH}(?:\d+|ts)\b")
_NUMBERED = re.compile(r"([A-Za-z]{3,4})(\d+)([A-Za-oq-z]?)p?")
_NEXT_NUMBER = re.compile(rf"(?:[/,]{_DASH}?|(?:,|,? and|,? or) {_DASH})(\d+[A-Za-oq-z]?)p?\b(?![.%]\d)")
_NEXT_LETTER = re.compile(rf"(?:[/,]|(?:,|,? and|,? or) {_DASH}| and (?=[B-D]))([A-Da-d])p?\b")
_RANGE_END = re.compile(rf"{_DASH}(\d+)p?\b(?! (?:mutant|mutation|allele|strain))")
_LONGEST_RANGE = 12


class Bent(NamedTuple):
    name: str
    species: str | None
    is_mutant: bool


def unbent(word: str) -> Bent | None:
    """The name in a word such as ScCdc28, ste12Delta or Rad53K227A."""
    match = _BENT.fullmatch(word)
    if not match or match["name"] == word:
        return None
    return Bent(match["name"], BY_PREFIX.get(match["prefix"]), bool(match["deleted"] or match["mutation"]))


def mutation_end(text: str, end: int) -> int:
    """Where the mark of a mutant, as in ste12Δ or cdc28-4, ends after a name. Without one, at `end`."""
    match = _MUTATION.match(text, end)
    return match.end() if match and match[0] != "::" else end


def is_mutant(text: str, end: int) -> bool:
    return _MUTATION.match(text, end) is not None


def in_range(name: str, text: str, end: int, is_symbol: Callable[[str], bool]) -> Iterator[tuple[str, int]]:
    """The further names of CLN1-3, with where the range ends. In lower case, cln1-3 is an allele."""
    first, last = _NUMBERED.fullmatch(name), _RANGE_END.match(text, end)
    if first and last and not name.islower() and not first[3] and int(last[1][:9]) - int(first[2]) <= _LONGEST_RANGE:
        names = [f"{first[1]}{number}" for number in range(int(first[2]) + 1, int(last[1][:9]) + 1)]
        if all(map(is_symbol, names)):
            yield from ((name, last.end()) for name in names)


def in_list(name: str, text: str, end: int) -> Iterator[tuple[str, int]]:
    """The further names of Arp2/3, RPL1A/B or "Clb1, -2 and -3", each with where it ends."""
    if first := _NUMBERED.fullmatch(name):
        stem, number, letter = first.groups()
        while item := _NEXT_NUMBER.match(text, end) or (letter and _NEXT_LETTER.match(text, end)):
            end = item.end()
            yield stem + ("" if item[1][0].isdigit() else number) + item[1], end
