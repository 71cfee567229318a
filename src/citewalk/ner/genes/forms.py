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
_DIMER_END = re.compile(rf"{_DASH}(\d+)p?(?= (?:hetero)?dimer)")
# Without a dash or a slash, a number must belong to a series that ends in "and 3", and must count nothing.
_NEXT_BARE_NUMBER = re.compile(
    r"(?:, (?=\d+(?:, \d+){0,8},? (?:and|or) \d)|,? (?:and|or) )(\d{1,3})\b"
    r"(?![-.,]\w| ?[%°]| (?:[mµμunk]?[MLlgm]|h|s|min|kb|bp|kDa|hours?|days?|times|of|others?|more|new|further)\b)"
)
_LONGEST_RANGE = 12
_PLAIN_WORDS = re.compile(
    "a|all|also|am|an|and|any|are|as|at|be|but|by|can|did|do|due|end|few|for|had|has|he|how|if|in|into|is|it|its|may|me|"
    "my|new|no|nor|not|of|off|on|one|or|our|out|set|so|than|that|the|this|to|two|up|us|use|via|was|we|who|why|with|yet"
)
_HIS_TAG = r"His(?:6|8|10)\b"
_IN_PASSING = re.compile(
    r"\bMAT(?:a|\u03b1|alpha)(?:/(?:MAT)?(?:\u03b1|alpha))?(?:,? [A-Za-z]{3}\d[^\s)]*){2,}"  # a strain's genotype
    r"|(?<=::)\w+"
    rf"|\b{_HIS_TAG}(?={_DASH})|(?<={_DASH}){_HIS_TAG}"
    rf"|\b\w+(?=(?:{_DASH}| )(?:(?:affinity|epitope|selectable|selection) )?"
    r"(?:like|tag(?:s|ged)?|markers?|cassettes?|promoters?|terminators?|reporters?)\b(?<! like)(?<! tagged))"
)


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


def is_plain_word(spelling: str) -> bool:
    """The fly has genes named `for`, `in` and `not`, which no text can be searched for."""
    return _PLAIN_WORDS.fullmatch(spelling[:1].lower() + spelling[1:]) is not None


def mutation_end(text: str, end: int) -> int:
    """Where the mark of a mutant, as in ste12Δ or cdc28-4, ends after a name. Without one, at `end`."""
    match = _MUTATION.match(text, end)
    return match.end() if match and match[0] != "::" else end


def is_mutant(text: str, end: int) -> bool:
    return _MUTATION.match(text, end) is not None


def in_passing(text: str) -> set[int]:
    """The offsets of the words that name a marker, a tag, a promoter or a likeness, and no subject of the paper."""
    return {offset for match in _IN_PASSING.finditer(text) for offset in range(*match.span())}


def in_range(name: str, text: str, end: int, is_symbol: Callable[[str], object]) -> Iterator[tuple[str, int]]:
    """The further names of CLN1-3, with where the range ends. In lower case, cln1-3 is an allele."""
    first, last = _NUMBERED.fullmatch(name), None if _DIMER_END.match(text, end) else _RANGE_END.match(text, end)
    if first and last and not name.islower() and not first[3] and int(last[1][:9]) - int(first[2]) <= _LONGEST_RANGE:
        names = [f"{first[1]}{number}" for number in range(int(first[2]) + 1, int(last[1][:9]) + 1)]
        if all(map(is_symbol, names)):
            yield from ((name, last.end()) for name in names)


def in_list(name: str, text: str, end: int) -> Iterator[tuple[str, int]]:
    """The further names of Arp2/3, RPL1A/B, "Clb1, -2 and -3" or "Msh2-6 dimer", each with where it ends."""
    if first := _NUMBERED.fullmatch(name):
        stem, number, letter = first.groups()
        while item := _next_item(text, end, number, letter):
            end = item.end()
            yield stem + ("" if item[1][0].isdigit() else number) + item[1], end


def _next_item(text: str, end: int, number: str, letter: str) -> re.Match[str] | None:
    if (bare := _NEXT_BARE_NUMBER.match(text, end)) and 0 < int(bare[1]) - int(number[:9]) <= _LONGEST_RANGE:
        return bare
    patterns = (_NEXT_NUMBER, _NEXT_LETTER if letter else _DIMER_END)
    return next(filter(None, (pattern.match(text, end) for pattern in patterns)), None)
