"""Genes' ids and taxa, in one spelling for all sources."""

import re
from functools import lru_cache

from citewalk.ingest.cells import whole_number
from citewalk.ingest.identifiers import LONGEST_ID

YEAST_TAXON = 559292
YEAST_SPECIES = 4932  # older files name the species, newer ones its reference strain
USUAL_TAXA = {YEAST_SPECIES: YEAST_TAXON, 284812: 4896}  # the second is fission yeast's reference strain
OWN_PREFIX = "GENE"
NCBI_GENE = "NCBIGene"
SGD_ID = re.compile(r"(?:SGD:)?(S\d{9})", re.IGNORECASE)

_TAXON_LABEL = re.compile(r"^(?:NCBI)?[:_ ]?(?:taxon|taxid|txid)[:_ ]*", re.IGNORECASE)
_STRAIN = re.compile(r"\(.*| (s288c|972h?-?)$")  # as UniProt and NCBI add it to a name
_ORGANISMS = {
    YEAST_TAXON: ("saccharomyces cerevisiae", "yeast"),
    4896: ("schizosaccharomyces pombe", "fission yeast"),
    3702: ("arabidopsis thaliana", "arabidopsis"),
    6239: ("caenorhabditis elegans", "worm"),
    7227: ("drosophila melanogaster", "fly"),
    7955: ("danio rerio", "zebrafish"),
    9606: ("homo sapiens", "human"),
    10090: ("mus musculus", "mouse"),
    10116: ("rattus norvegicus", "rat"),
}
_TAXA = {
    name: taxon
    for taxon, (latin, common) in _ORGANISMS.items()
    for name in (latin, common, f"{latin[0]}. {latin.split()[1]}")
}
_PREFIXES = {"FLYBASE": "FB", "WORMBASE": "WB"}
_NCBI_PREFIXES = {"NCBIGENE", "GENEID", "ENTREZ", "ENTREZGENE"}


@lru_cache(maxsize=1 << 16)  # a GAF repeats its ids
def prefixed_id(text: str) -> str:
    """`sgd:s000000001` and `MGI:MGI:97490` become `SGD:S000000001` and `MGI:97490`."""
    prefix, _, local = short_id(text).upper().partition(":")
    local = local.strip().removeprefix(prefix + ":")
    return f"{NCBI_GENE if prefix in _NCBI_PREFIXES else _PREFIXES.get(prefix, prefix)}:{local}"


def short_id(text: str) -> str:
    if len(text) > LONGEST_ID:
        raise ValueError(f"the id {text[:30]!r}... has over {LONGEST_ID} characters; mend or remove the row")
    return text


def usual_taxon(taxon: int) -> int:
    return USUAL_TAXA.get(taxon, taxon)


def typed_taxon(cell: str) -> int | None:
    """From `9606`, `taxon:9606` or the name of a model organism. It raises ValueError for anything else."""
    name = _STRAIN.sub("", cell.lower()).strip()
    taxon = whole_number(_TAXON_LABEL.sub("", name)) or _TAXA.get(name)
    if cell and not taxon:
        raise ValueError(f"{cell[:60]!r} is not a taxon; give NCBI's number for it, such as 559292 for yeast")
    return usual_taxon(taxon) if taxon else None
