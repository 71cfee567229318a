"""The organisms that a selection means, and the words for what it leaves out."""

from collections.abc import Iterable

from citewalk.ingest.gene_ids import YEAST_SPECIES, YEAST_TAXON
from citewalk.ingest.records import Selection

OTHER_ORGANISM = "not of a taxon that was asked for"
NOT_LINKED = "not among the papers linked to a gene"
_YEAST = frozenset((YEAST_SPECIES, YEAST_TAXON))


def selection_of(taxa: Iterable[int]) -> Selection:
    chosen = frozenset(taxa)
    return Selection(chosen | _YEAST if chosen & _YEAST else chosen)
