"""The years, ids and names that every bibliographic format holds, in one spelling."""

import re
from collections.abc import Mapping

from citewalk.ingest.records import Ids

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_ORCID = re.compile(r"(?<!\d)(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])(?!\d)")
NUMBER = re.compile(r"[0-9]{1,12}")


def year_in(text: str | None) -> int | None:
    match = _YEAR.search(text or "")
    return int(match[0]) if match else None


def orcid_in(text: str | None) -> str | None:
    match = _ORCID.search((text or "").upper())
    return "-".join(match.groups()) if match else None


def initials_of(forenames: str | None) -> str | None:
    """PubMed keeps the first two."""
    return "".join(word[0] for word in re.findall(r"\w+", forenames or "")[:2]).upper() or None


def pubmed_name(last_name: str, initials: str | None, suffix: str | None = None) -> str:
    return " ".join(filter(None, (last_name, initials, suffix)))


def paper_ids(pmid: str | None = None, pmcid: str | None = None, doi: str | None = None) -> dict[str, str]:
    """Those that are given and well formed, by kind, the preferred first."""
    ids = {}
    if pmid and NUMBER.fullmatch(pmid):
        ids["PMID"] = str(int(pmid))
    if pmcid:
        ids["PMC"] = "PMC" + pmcid.upper().removeprefix("PMC")
    if doi:
        ids["DOI"] = doi
    return ids


def as_ids(ids: Mapping[str, str]) -> Ids:
    return Ids(int(ids["PMID"]) if "PMID" in ids else None, ids.get("PMC"), ids.get("DOI"))


def preferred_id(ids: Mapping[str, str]) -> str | None:
    """`PMID:47`, or else `PMC:PMC123` or `DOI:10.1/x`."""
    for kind, value in ids.items():
        return f"{kind}:{value}"
    return None
