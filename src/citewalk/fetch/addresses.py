"""Where each service is."""

import os
from collections.abc import Mapping
from typing import NamedTuple

import httpx

from citewalk.errors import OptionError

DEFAULTS = {
    "sgd-features": "http://sgd-archive.yeastgenome.org/curation/chromosomal_feature/SGD_features.tab",
    "sgd-literature": "http://sgd-archive.yeastgenome.org/curation/literature/gene_literature.tab",
    "go": "https://purl.obolibrary.org/obo/go/go-basic.obo",
    "gaf": "https://current.geneontology.org/annotations/gaf/YEAST-mod.gaf.gz",
    "ncbi-gene": "https://ftp.ncbi.nlm.nih.gov/gene/DATA",
    "eutils": "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    "pmc": "https://pmc-oa-opendata.s3.amazonaws.com",
    "github-files": "https://raw.githubusercontent.com",
    "github-archives": "https://codeload.github.com",
}


class Address(NamedTuple):
    service: str
    url: httpx.URL

    def __truediv__(self, path: str) -> "Address":
        return self._replace(url=self.url.copy_with(path=f"{self.url.path.rstrip('/')}/{path}"))

    def __str__(self) -> str:
        """Without a password or a query, which may be secret."""
        return str(self.url.copy_with(userinfo=b"", query=None, fragment=None))

    @property
    def how_to_change(self) -> str:
        return f"give another address with --url {self.service}=URL"


def addresses(chosen: Mapping[str, str], mirror: str | None) -> dict[str, Address]:
    """By service: the caller's choice, or else the environment's, the mirror's or the default."""
    if unknown := chosen.keys() - DEFAULTS.keys():
        raise OptionError(f"there is no service named {min(unknown)!r}; choose from {', '.join(DEFAULTS)}")
    mirror = mirror or os.environ.get("CITEWALK_MIRROR")
    found = {}
    for service, default in DEFAULTS.items():
        fallback = f"{mirror.rstrip('/')}/{default.partition('://')[2]}" if mirror else default
        variable = f"CITEWALK_URL_{service.upper().replace('-', '_')}"
        found[service] = _checked(service, chosen.get(service, os.environ.get(variable) or fallback))
    return found


def _checked(service: str, text: str) -> Address:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65_535:
        raise OptionError(f"the address given for {service} is no web address; write it as https://HOST/PATH")
    return Address(service, url)
