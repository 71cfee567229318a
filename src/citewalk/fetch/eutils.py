"""NCBI's E-utilities, within their rate limit. Every request is a POST, so no address holds the key."""

import math
import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

import httpx

from citewalk.errors import FetchError
from citewalk.fetch.addresses import Address
from citewalk.fetch.answers import parts_of, require_root
from citewalk.fetch.web import TRIES, BadContentError, Web, body_of, require_success
from citewalk.ingest.identifiers import NUMBER
from citewalk.ingest.markup import Element, text_of

T = TypeVar("T")

SEARCH_CAP = 9_999
# A little under 3 and 10 a second, since requests can catch up with each other on the way.
_SECONDS_APART = 0.37
_SECONDS_APART_WITH_KEY = 0.11
_ALL_DAYS = (date(1700, 1, 1), date(2200, 1, 1))


class Hits(NamedTuple):
    total: int
    pmids: set[int]


class EUtilities:
    def __init__(self, web: Web, address: Address, key: str, email: str) -> None:
        self._web, self._address = web, address
        self._caller = {name: value for name, value in (("api_key", key), ("email", email)) if value}
        self._seconds_apart = _SECONDS_APART_WITH_KEY if key else _SECONDS_APART
        self._last_sent = -math.inf

    def ask(self, program: str, form: dict[str, str], read: Callable[[bytes], T], tries: int = TRIES) -> T:
        address = self._address / f"{program}.fcgi"
        form = {"db": "pubmed", "retmode": "xml", "tool": "citewalk"} | self._caller | form
        return self._web.retrying(address, lambda: read(self._post(address, form)), tries)

    def reported(self, error: Element) -> BadContentError:
        return BadContentError(f"reported an error ({self._web.redacted(text_of(error) or '')[:200]})")

    def first_hits(self, query: str) -> Hits:
        """The true total, and as many PMIDs as one search gives."""
        return self._search({"term": query})

    def all_hits(self, query: str, first: Hits) -> set[int]:
        """Paging stops at the cap too, so a larger result is gathered by halves of the calendar."""
        pmids = set(first.pmids)
        spans = _halves(*_ALL_DAYS) if first.total > SEARCH_CAP else []
        while spans:
            start, end = spans.pop()
            days = {"datetype": "edat", "mindate": f"{start:%Y/%m/%d}", "maxdate": f"{end:%Y/%m/%d}"}
            hits = self._search({"term": query} | days)
            if hits.total <= SEARCH_CAP:
                pmids |= hits.pmids
            elif start < end:
                spans += _halves(start, end)
            else:
                raise FetchError(
                    f"PubMed lists {SEARCH_CAP:,} papers at most, and has {hits.total:,} for {query} "
                    f"on {start} alone; narrow the search"
                )
        return pmids

    def _search(self, form: dict[str, str]) -> Hits:
        return self.ask("esearch", form | {"retmax": str(SEARCH_CAP)}, self._hits)

    def _hits(self, body: bytes) -> Hits:
        require_root(body, "eSearchResult")
        *_, hits = map(self._hits_in, parts_of(body, "eSearchResult"))
        return hits

    def _hits_in(self, result: Element) -> Hits:
        if (error := result.find("ERROR")) is not None:
            raise self.reported(error)
        # PubMed drops a phrase that it does not know and searches for the rest, which is another question.
        if result.xpath("ErrorList/PhraseNotFound | ErrorList/FieldNotFound | WarningList/QuotedPhraseNotFound"):
            return Hits(0, set())
        total, *pmids = [text_of(part) or "" for part in (result.find("Count"), *result.iterfind("IdList/Id"))]
        if not all(map(NUMBER.fullmatch, (total, *pmids))) or len(pmids) < min(int(total), SEARCH_CAP):
            raise BadContentError("sent a list of papers that does not match its own count")
        return Hits(int(total), set(map(int, pmids)))

    def _post(self, address: Address, form: dict[str, str]) -> bytes:
        clock = self._web.clock
        if (early := self._last_sent + self._seconds_apart - clock.now()) > 0:
            clock.sleep(min(early, self._seconds_apart))
        self._last_sent = clock.now()
        with self._web.opened(address, "POST", data=form) as response:
            body = body_of(response)
            if "api_key" in form and response.is_client_error and re.search(rb"(?i)api.key (is )?invalid", body):
                raise FetchError("NCBI does not accept the API key; correct NCBI_API_KEY, or unset it")
            # NCBI answers 400 to passing faults of its own, and explains them as it does under 200.
            if response.status_code == httpx.codes.BAD_REQUEST:
                if b"<ERROR>" not in body:
                    raise BadContentError("answered 400 Bad Request")
            else:
                require_success(response)
            return body


def _halves(start: date, end: date) -> list[tuple[date, date]]:
    middle = start + (end - start) // 2
    return [(start, middle), (middle + timedelta(days=1), end)]
