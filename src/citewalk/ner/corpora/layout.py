"""Which files hold documents, and which only go with another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from citewalk.ingest.sources import File, Listing
from citewalk.ner.corpora import bc2gm, knowtator, standoff
from citewalk.ner.corpora.formats import Reader

_NOTICE = re.compile(
    r"(readme|licen[cs]e|copying|copyright|notice|citation|changelog|changes|note|source)(\..*)?"
    r"|(readme|licen[cs]e)[-_].*",
    re.IGNORECASE,
)
_SIDE_SUFFIXES = (".a2", ".rel", ".idmap", ".ids", ".conf", ".dtd", ".css", ".key")
_SIDE_NAMES = (bc2gm.GOLD, bc2gm.ALTERNATIVES, Path(standoff.PMID_MAP).name)


class Entry(NamedTuple):
    file: File
    reader: Reader | None = None
    """None if the content is to tell."""


def entries(listing: Listing) -> list[Entry]:
    texts, labels, roots = {}, defaultdict(list), set()
    for file in filter(knowtator.holds_mentions, listing.files):
        text = knowtator.text_of(file)
        texts[text.path] = text
        labels[text.path].append(file)
        roots.add(next(folder for folder in file.path.absolute().parents if folder in text.path.absolute().parents))
    # CRAFT holds each article several times, so nothing else in its folder counts.
    others = [file for file in listing.files if not roots or roots.isdisjoint(file.path.absolute().parents)]
    knowtator_entries = [Entry(text, partial(knowtator.read, labels[path])) for path, text in texts.items()]
    return knowtator_entries + list(_entries(listing._replace(files=others)))


def _entries(listing: Listing) -> Iterator[Entry]:
    pmids: dict[Path, dict[str, str]] = {}
    paths = {file.path for file in listing.files}
    for file in listing.files:
        if file.suffix in standoff.SUFFIXES:
            file = standoff.text_of(file)
            if file.path in paths:
                continue
        if labels := standoff.labels_of(file):
            if (folder := file.path.parent) not in pmids:
                pmids[folder] = standoff.pmids_near(file)
            yield Entry(file, partial(standoff.read, labels, pmids[folder]))
        elif not (listing.is_folder and is_side_file(file.name)):
            yield Entry(file)


def is_side_file(name: str) -> bool:
    return name.endswith(_SIDE_SUFFIXES) or name in _SIDE_NAMES or _NOTICE.fullmatch(name) is not None
