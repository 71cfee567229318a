"""Genes' ids and taxa, in one spelling for all sources."""

import re

YEAST_TAXON = 559292
YEAST_SPECIES = 4932  # older files name the species, newer ones its reference strain
NCBI_GENE = "NCBIGene"
SGD_ID = re.compile(r"(?:SGD:)?(S\d{9})", re.IGNORECASE)

_PREFIXES = {"FLYBASE": "FB", "WORMBASE": "WB"}
_NCBI_PREFIXES = {"NCBIGENE", "GENEID", "ENTREZ", "ENTREZGENE"}


def prefixed_id(text: str) -> str:
    """`sgd:s000000001` and `MGI:MGI:97490` become `SGD:S000000001` and `MGI:97490`."""
    prefix, _, local = text.upper().partition(":")
    local = local.strip().removeprefix(prefix + ":")
    return f"{NCBI_GENE if prefix in _NCBI_PREFIXES else _PREFIXES.get(prefix, prefix)}:{local}"


def usual_taxon(taxon: int) -> int:
    return YEAST_TAXON if taxon == YEAST_SPECIES else taxon
