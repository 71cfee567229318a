"""PubMed's query for an author, from a name or an ORCID as people type them."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from anyascii import anyascii

from citewalk.errors import FetchError, OptionError
from citewalk.fetch.eutils import EUtilities, Hits
from citewalk.fetch.spellings import Spelling, spellings_of
from citewalk.ingest.identifiers import orcid_in, pubmed_name
from citewalk.ingest.records import Byline, Paper

_OPERATORS = {"AND", "OR", "NOT"}
# PubMed does not index these, and a word that it cannot find ends a search.
_STOP_WORDS = {*_OPERATORS, "A", "AN", "AT", "BY", "FOR", "IN", "OF", "ON", "THE", "TO"}


class AuthorSearch(NamedTuple):
    spellings: list[Spelling]
    orcid: str | None
    filters: dict[str, str]
    """Each option's part of the query."""

    @property
    def query(self) -> str:
        who = f"{self.orcid}[auid]" if self.orcid else " OR ".join(map(_term, self.spellings))
        return " AND ".join([f"({who})" if len(self.spellings) > 1 else who, *self.filters.values()])


def author_search(typed: str, affiliation: str | None, since: int | None) -> AuthorSearch:
    orcid, filters = orcid_in(typed), {}
    if affiliation:
        words = re.findall(r"\w+", re.sub(r"'s\b", "", anyascii(affiliation)))
        if not (terms := [f"{word}[ad]" for word in words if word.upper() not in _STOP_WORDS]):
            raise OptionError(f"--affiliation {affiliation!r} has no word to search for; give one such as Stanford")
        filters["--affiliation"] = " AND ".join(terms)
    if since is not None:
        if not 1000 <= since <= 2999:
            raise OptionError(f"{since} is no year; write it in full, as in --since 2015")
        filters["--since"] = f"{since}:3000[dp]"
    return AuthorSearch([] if orcid else spellings_of(typed), orcid, filters)


def _term(spelling: Spelling) -> str:
    """Unquoted, `Botstein D` also finds `Botstein DA`, as on PubMed's own page. But `Homann OR` needs its quotes."""
    needs_quotes = _OPERATORS & set(spelling.text.upper().split())
    return f'"{spelling.text}"[{spelling.field}]' if needs_quotes else f"{spelling.text}[{spelling.field}]"


def first_hits(eutils: EUtilities, search: AuthorSearch) -> tuple[str, Hits]:
    """The query that finds papers, and its hits."""
    query, hits = search.query, eutils.first_hits(search.query)
    if not hits.total and len(search.spellings) > 1:
        # One spelling that PubMed does not know voids the answer for all.
        alone = {one: eutils.first_hits(search._replace(spellings=[one]).query) for one in search.spellings}
        if known := [one for one, its_hits in alone.items() if its_hits.total]:
            query = search._replace(spellings=known).query
            hits = alone[known[0]] if len(known) == 1 else eutils.first_hits(query)
    if not hits.total:
        remedies = [f"loosen or leave out {' and '.join(search.filters)}"] if search.filters else []
        remedies.append("try the name" if search.orcid else "try last name and initials, as in Botstein D")
        raise FetchError(f"PubMed finds nothing for {query}; {', or '.join(remedies)}")
    return query, hits


def printed_name(papers: Iterable[Paper], search: AuthorSearch) -> str | None:
    """How the papers most often print the name that was searched for."""
    names = Counter(
        pubmed_name(author.last_name, author.initials, author.suffix)
        for paper in papers
        for author in paper.authors
        if any(_goes_by(author, spelling.text) for spelling in search.spellings)
    )
    return max(sorted(names), key=names.__getitem__, default=None)


def _goes_by(author: Byline, name: str) -> bool:
    words, last_name = name.lower().split(), anyascii(author.last_name).lower().split()
    if author.is_group:
        return set(words) <= set(last_name)
    given = "".join(word for word in words if word not in last_name)
    return set(last_name) <= set(words) and anyascii(author.initials or "").lower().startswith(given[:1])
