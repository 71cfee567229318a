"""The organisms that a selection means, and the words for what it leaves out."""

from collections.abc import Iterable

from citewalk.ingest.gene_ids import USUAL_TAXA, usual_taxon
from citewalk.ingest.records import Selection

OTHER_ORGANISM = "not of a taxon that was asked for"
NOT_LINKED = "not among the papers linked to a gene"


def selection_of(taxa: Iterable[int]) -> Selection:
    """With each number that their organisms go by."""
    chosen = frozenset(map(usual_taxon, taxa))
    return Selection(chosen | {other for other, usual in USUAL_TAXA.items() if usual in chosen})
