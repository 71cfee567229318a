"""PubMed's query for an author, from a name or an ORCID as people type them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from citewalk.errors import OptionError
from citewalk.ingest.identifiers import orcid_in, pubmed_name
from citewalk.ingest.records import Byline, Paper

_QUERY_MARKS = re.compile(r'[\[\]"()*:;|&#\d]')
_OPERATORS = {"AND", "OR", "NOT"}
_SUFFIXES = {"Jr", "Sr"}


class AuthorSearch(NamedTuple):
    query: str
    name: str | None
    orcid: str | None


def author_search(typed: str, affiliation: str | None, since: int | None) -> AuthorSearch:
    orcid = orcid_in(typed)
    name = None if orcid else _pubmed_spelling(typed)
    # Unquoted, `Botstein D` also finds `Botstein DA`, as on PubMed's own page. But `Homann OR` needs its quotes.
    phrase = f'"{name}"' if name and _OPERATORS & set(name.upper().split()) else name
    parts = [f"{orcid}[auid]" if orcid else f"{phrase}[au]"]
    if place := " ".join(re.findall(r"\w+", affiliation or "")):
        parts.append(f'"{place}"[ad]')
    if since is not None:
        if not 1000 <= since <= 2999:
            raise OptionError(f"{since} is no year; write it in full, as in --since 2015")
        parts.append(f"{since}:3000[dp]")
    return AuthorSearch(" AND ".join(parts), name, orcid)


def _pubmed_spelling(typed: str) -> str:
    """`Botstein, D.` and `D. Botstein` become `Botstein D`. PubMed takes full names in either order."""
    text = unicodedata.normalize("NFC", typed).replace("\u2019", "'")
    if re.search(r"\d{4}", text):
        raise OptionError(f"{typed!r} is no valid ORCID; check its 16 digits, as in 0000-0002-1825-0097")
    words = re.sub(r"\.-|[.,]", " ", text).split()
    if not words or _QUERY_MARKS.search(text):
        raise OptionError(f"{typed!r} is no name; write one author as in PubMed, such as 'Botstein D', or an ORCID")
    suffix = [word for word in words if word in _SUFFIXES]
    initials = [word for word in words if len(word) == 1 or (len(word) <= 3 and word.isupper() and not text.isupper())]
    names = [word for word in words if word not in initials and word not in suffix]
    if initials and names and (words[: len(initials)] == initials or words[: len(names)] == names):
        # PubMed keeps two initials.
        return " ".join([*names, "".join(initials)[:2].upper(), *suffix])
    return " ".join(words)


def printed_name(papers: Iterable[Paper], search: AuthorSearch) -> str | None:
    """How the papers most often print the author."""
    names = Counter(
        pubmed_name(author.last_name, author.initials, author.suffix)
        for paper in papers
        for author in paper.authors
        if (_goes_by(author, search.name) if search.name else author.orcid == search.orcid)
    )
    return max(sorted(names), key=names.__getitem__, default=None)


def _goes_by(author: Byline, name: str) -> bool:
    words, last_name = name.casefold().split(), author.last_name.casefold().split()
    given = "".join(word for word in words if word not in last_name)
    return set(last_name) <= set(words) and (author.initials or "").casefold().startswith(given[:1])
