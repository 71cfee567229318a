"""The years, ids and names that every bibliographic format holds, in one spelling."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from citewalk.ingest.records import Ids

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_ORCID = re.compile(r"(?<![0-9])(?<![0-9]-)([0-9]{4})-?([0-9]{4})-?([0-9]{4})-?([0-9]{3}[0-9X])(?!-?[0-9])")
_FORENAME = re.compile(r"\w[\w'\u2019\u0300-\u036f-]*")
_BARE_INITIALS = re.compile(r"[A-Z]{2}|[B-DF-HJ-NP-TV-XZ]{3}")
_ALL_INITIALS_SINCE = 2017
LARGEST_PMID = 999_999_999
LONGEST_ID = 500
"""In characters. Neo4j cannot index an id of over 8 kB, and a load that had one could never be finished."""
NUMBER = re.compile(r"[0-9]{1,12}")
_PMC_PREFIX = r"PMC(?:ID)?[-:_ ]*(?:PMC ?)?"
_PMCID = re.compile(rf"\s*(?:{_PMC_PREFIX})?0*([1-9][0-9]{{0,11}})(?:\.[0-9]+)?\s*", re.IGNORECASE)
_CLEAN_DOI = re.compile(r"10\.[0-9]+/[!-$&-~]*[0-9A-Za-z]")
_DOI = re.compile(
    r"(?:(?:info:)?doi[:/]?)*+(?P<address>(?:https?://)?(?:dx\.|www\.)?doi\.org/(?:doi:)?)?(?P<doi>10\.[0-9][0-9.]*/.+)",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"[\s\x00-\x1f\u00ad\u200b-\u200d\u2060\ufeff]+")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"))
_OPENERS = {")": "(", "]": "[", ">": "<"}

# Nine digits leave PubMed room to grow, and keep ISBNs out.
_TYPED_PMID = re.compile(r"(?:(?:PMID|PubMed(?: ?ID)?)[-:_#= ]*)?(?=[0-9]{1,9}\b)(0*[1-9][0-9]*)(?:\.0{1,2})?", re.I)
_TYPED_PMCID = re.compile(rf"{_PMC_PREFIX}([0-9]+)(?:\.[0-9]+)?", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?:https?://)?(?:www\.)?(?:"
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed|pubmed\.gov|europepmc\.org/\w+/MED)"
    r"(?:/|/?\?term=)([1-9][0-9]{0,8})"
    r"|(?:pmc\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/(?:labs/)?pmc|europepmc\.org)/articles?/(?:PMC/?)*([0-9]+)"
    r"(?:\.[0-9]+)?)(?:[/?#]\S*)?",
    re.IGNORECASE,
)


def year_in(text: str | None) -> int | None:
    match = _YEAR.search(text or "")
    return int(match[0]) if match else None


def orcid_in(text: str | None) -> str | None:
    """The first ORCID that has its full length and the right check digit (ISO 7064, MOD 11-2)."""
    for groups in _ORCID.findall((text or "").upper()):
        digits = "".join(groups)
        # The check weighs the digits by powers of 2, and 13 is 2 modulo 11.
        if "0123456789X"[(12 - 2 * int(digits[:15], 13)) % 11] == digits[15]:
            return "-".join(groups)
    return None


def initials_of(forenames: str | None, year: int | None = None) -> str | None:
    """As PubMed gives them for a paper of that year: the first two, and in recent papers one for each forename."""
    words = _FORENAME.findall((forenames or "").translate(_DASHES))
    if len(words) == 1 and "-" in words[0]:
        words = re.findall(r"\w[^-]*", words[0])
    # Some publishers give `AB` as the forenames.
    letters = words[0] if len(words) == 1 and _BARE_INITIALS.fullmatch(words[0]) else "".join(w[0] for w in words)
    return (letters if year and year >= _ALL_INITIALS_SINCE else letters[:2]).upper() or None


def pubmed_name(last_name: str, initials: str | None, suffix: str | None = None) -> str:
    return " ".join(filter(None, (last_name, initials, suffix)))


def paper_ids(pmid: str | None = None, pmcid: str | None = None, doi: str | None = None) -> dict[str, str]:
    """Those that are given and well formed, by kind, the preferred first."""
    ids = {}
    if pmid and NUMBER.fullmatch(pmid) and (number := pmid.lstrip("0")):
        ids["PMID"] = number
    if pmcid and (match := _PMCID.fullmatch(pmcid)):
        ids["PMC"] = "PMC" + match[1]
    if doi and len(doi) <= LONGEST_ID and (bare := doi if _CLEAN_DOI.fullmatch(doi) else _bare_doi(doi)):
        ids["DOI"] = bare
    return ids


def _bare_doi(text: str) -> str | None:
    """Without its label or resolver, and without what typesetting and the sentence around it added."""
    match = _DOI.fullmatch(_INVISIBLE.sub("", unquote(text)).translate(_DASHES))
    if not match:
        return None
    doi = (match["doi"].partition("?")[0] if match["address"] else match["doi"]).rstrip(".,;")
    if doi[-1] in _OPENERS and doi.count(doi[-1]) > doi.count(_OPENERS[doi[-1]]):
        doi = doi[:-1].rstrip(".,;")
    return None if doi.endswith("/") and doi.count("/") == 1 else doi


def typed_ids(text: str) -> dict[str, str]:
    """One id as people type it or link to it, as `paper_ids` gives it. A bare number is a PMID."""
    text = " ".join(text.split()).lstrip("\ufeff\"'\u201c\u2018([< ").rstrip("\"'\u201d\u2019.,; ")
    unbracketed = text.rstrip(")]>., ")
    if match := _TYPED_PMID.fullmatch(unbracketed):
        return paper_ids(match[1])
    if match := _TYPED_PMCID.fullmatch(unbracketed):
        return paper_ids(pmcid=match[1])
    if match := _ADDRESS.fullmatch(unbracketed):
        return paper_ids(*match.groups())
    # Any other space parts the DOI from a remark or from a second id.
    doi = re.sub(r"(?i)^doi:? | ?/ ?", lambda spaced: spaced[0].strip(), text.replace(" :", ":"))
    return {} if " " in doi else paper_ids(doi=doi)


def typed_paper_id(text: str) -> str | None:
    """`PMID:47`, `PMC:PMC123` or `DOI:10.1/x` for an id or address as people type it, or else None."""
    return preferred_id(typed_ids(text))


def as_ids(ids: Mapping[str, str]) -> Ids:
    return Ids(int(ids["PMID"]) if "PMID" in ids else None, ids.get("PMC"), ids.get("DOI"))


def preferred_id(ids: Mapping[str, str]) -> str | None:
    """`PMID:47`, or else `PMC:PMC123` or `DOI:10.1/x`."""
    for kind, value in ids.items():
        return f"{kind}:{value}"
    return None
