"""Each way in which PubMed may index a name that someone has typed."""

import re
import unicodedata
from typing import NamedTuple

from anyascii import anyascii

from citewalk.errors import OptionError
from citewalk.graph.author_names import TITLES
from citewalk.graph.identity.names import TWO_LETTERS
from citewalk.ingest.identifiers import initials_of, pubmed_name
from citewalk.ingest.names import in_any_order, without_suffix

_NAME = re.compile(r"'?[A-Za-z][A-Za-z' ,-]*")
_GROUP = re.compile(
    r"(?i)\b(alliance|association|cent(er|re)|collaborati\w+|collaborators|committee|consorti\w+|database|group"
    r"|initiative|institute|investigators|network|program(me)?|project|society|study|team)\b"
)
_QUERY_MARKS = re.compile(r"[\[\]*;|#]")
_DEGREES = re.compile(r"(?:[ ,]+(?:Ph ?D|DPhil|MSc|FRS)\b ?)+$")
_ENDS_IN_MD = re.compile(r"([A-Z].*\w[ ,]+[A-Z][\w'-]*) ?, ?M ?D")
_SUFFIX_BEFORE_COMMA = re.compile(r"^([^,]+?),? (Jr|Sr|III|\d(?:nd|rd|th)) ?, ?(.+)")


class Spelling(NamedTuple):
    text: str
    field: str = "au"
    has_forenames: bool = False


def spellings_of(typed: str) -> list[Spelling]:
    """The likeliest first. PubMed drops accents, and some journals print `Müller` as `Mueller`."""
    text = unicodedata.normalize("NFC", typed)
    found = [one for form in (text, text.translate(TWO_LETTERS)) for one in _spellings(anyascii(form))]
    if not found and re.search(r"\d{4}", text):
        raise OptionError(f"{typed!r} is no valid ORCID; check its 16 digits, as in 0000-0002-1825-0097")
    if not found:
        raise OptionError(f"{typed!r} is no name; write one author as in PubMed, such as 'Botstein D', or an ORCID")
    return list(dict.fromkeys(found))


def _spellings(text: str) -> list[Spelling]:
    if _QUERY_MARKS.search(text):
        return []
    words = re.findall(r"\w[\w'-]*", text)
    group = Spelling(" ".join(words), "cn")
    if _GROUP.search(text):
        # Team and Center are surnames too.
        is_only_group = len(words) > 2 or (len(words[0]) > 2 and words[0].isupper())
        return [group] if is_only_group else [group, *_people(text)]
    people = _people(text)
    return [*people, group] if people and len(words) == 1 else people


def _people(text: str) -> list[Spelling]:
    text = _SUFFIX_BEFORE_COMMA.sub(r"\1, \3 \2", _bare(text))
    if match := _ENDS_IN_MD.fullmatch(text):
        # It is a degree in `Ann Roe, MD`, but initials in `Garcia Roe, MD`.
        found = _people(match[1])
        return found + (_readings(text, None) if found and found[0].has_forenames and "," not in match[1] else [])
    # Suffixes are matched in their usual case, but `JR` stays initials.
    name, suffix = without_suffix(re.sub(r"(?<=\w\w )(\S+,? )(jr|sr|iii)$", _usual_case, text))
    if not _NAME.fullmatch(name) or name.count(",") > 1:
        return []
    found = _readings(name, suffix)
    if text.endswith((" II", " III", " IV")) and not any(map(_is_initials, name.replace(",", " ").split())):
        # In `Ann Roe IV`, the numeral may be the initials, and in `van Roe IV` it is.
        return [one for one in found if one.has_forenames and name[0].isupper()] + _readings(text, None)
    return found


def _usual_case(match: re.Match[str]) -> str:
    return match[1] + (match[2].upper() if match[2] == "iii" else match[2].title())


def _bare(text: str) -> str:
    """Without titles, degrees, quotes and full stops."""
    words = _DEGREES.sub("", " ".join(re.sub(r'[."]', " ", text.replace(".-", "-")).split())).split()
    # `DR Smith` and `dr smith` may begin with initials.
    while len(words) > 1 and words[0].lower() in TITLES and (words[0] not in ("DR", "dr") or _is_title(words)):
        del words[0]
    return " ".join(words).strip(" ,")


def _is_title(words: list[str]) -> bool:
    return len(words) > 2 and words[0].isupper() == words[-1].isupper()


def _readings(name: str, suffix: str | None) -> list[Spelling]:
    def by_initials(last: list[str], given: list[str]) -> Spelling:
        letters = (word.replace("-", "") if _is_initials(word) else initials_of(word) or "" for word in given)
        # PubMed keeps two initials.
        return Spelling(pubmed_name(" ".join(last), "".join(letters)[:2].upper(), suffix))

    if "," in name:
        last, given = (part.split() for part in name.split(","))
        while len(given) > 1 and len(given[-1]) > 1 and given[-1].islower() and not name.islower():  # Berg, L van der
            last.insert(0, given.pop())
        if not given or _is_initials(given[0]):
            return [by_initials(last, given)]
        return [Spelling(" ".join(last + given), has_forenames=len(given[0]) > 2 or given[0].istitle())]

    words = name.split()
    # In one case throughout, `LI` may be a name or initials.
    case_tells = not (name.isupper() or name.islower())
    is_name = [not _is_initials(word, case_tells) for word in words]
    if len(words) == 1 or not any(is_name):
        return [by_initials(words[:1], words[1:])]
    start, end = is_name.index(True), len(words) - is_name[::-1].index(True)
    if end < len(words) and all(is_name[1:end]):
        return [by_initials(words[:end], words[end:])]
    if start:
        # The `Michael` of `J Michael Cherry` is a forename, but the `Garcia` of `G Garcia Marquez` is not.
        cut = len(words) - len(in_any_order(name).last.split())
        cuts = [cut, start] if all(is_name[start:]) else [cut]
        return [by_initials(words[cut:], words[:cut]) for cut in cuts]
    # PubMed takes full names in either order.
    found = [Spelling(name, has_forenames=case_tells or len(words[-1]) > 2)]
    if not case_tells and len(words) == 2 and len(words[0]) == 2 < len(words[1]):
        found.append(Spelling(pubmed_name(words[1], words[0].upper(), suffix)))
    return found


def _is_initials(word: str, case_tells: bool = True) -> bool:
    return all(len(part) <= 1 or (case_tells and len(part) <= 3 and part.isupper()) for part in word.split("-"))
