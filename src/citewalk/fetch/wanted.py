"""The papers that a user names. PMIDs and PMC ids are kept apart, since one number is two different papers."""

import os
import re
from collections.abc import Iterable, Iterator

from citewalk.api.lists import read_paper_ids
from citewalk.api.opened import PathLike
from citewalk.errors import OptionError, abridged
from citewalk.ingest.identifiers import typed_ids

Entry = int | PathLike


def typed_pmids(entries: Entry | Iterable[Entry]) -> set[int]:
    pmids, pmcids = pmids_and_pmcids(entries, ("PMID",))
    if pmcids:
        raise OptionError(f"{abridged(sorted(pmcids))}: a PMC id is no PMID; give these to `citewalk fetch pmc`")
    return pmids


def pmids_and_pmcids(
    entries: Entry | Iterable[Entry], kinds: tuple[str, ...] = ("PMC", "PMID")
) -> tuple[set[int], set[str]]:
    """From ids, and from files that list them, whose rows give the first of `kinds` that they have."""
    pmids, pmcids, refused = set(), set(), []
    for entry in [entries] if isinstance(entries, int | str | os.PathLike) else entries:
        for text in _spelled_out(entry, kinds):
            ids = typed_ids(text)
            if "PMID" in ids:
                pmids.add(int(ids["PMID"]))
            elif "PMC" in ids:
                pmcids.add(ids["PMC"])
            else:
                refused.append(repr(text))
    if refused:
        raise OptionError(f"{abridged(refused)}: neither an id nor a file; give ids such as 47 or PMC123")
    if not pmids and not pmcids:
        raise OptionError("there are no ids to fetch; give at least one")
    return pmids, pmcids


def _spelled_out(entry: Entry, kinds: tuple[str, ...]) -> Iterator[str]:
    is_path = isinstance(entry, os.PathLike) or (isinstance(entry, str) and not typed_ids(entry) and _exists(entry))
    if not is_path:
        return filter(str.strip, re.split("[,;]", str(entry)))
    return (paper.partition(":")[2] for paper in read_paper_ids(str(entry), kinds))


def _exists(text: str) -> bool:
    return text == "-" or (bool(text) and os.path.exists(text))  # noqa: PTH110 - Path raises on a long list of ids
