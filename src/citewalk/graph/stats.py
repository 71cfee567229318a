"""Counts of what a store holds, asked of the store itself."""

from citewalk.graph import schema
from citewalk.graph.stores.base import Store

_COUNTS = {
    **{kind.name: f"{kind.match} RETURN count(*)" for kind in schema.KINDS},
    "printed_author_names": f"{schema.WROTE.match} RETURN count(DISTINCT r.name)",
    "genes_with_papers": f"{schema.MENTIONS.match} RETURN count(DISTINCT b.id)",
    "retracted_papers": f"{schema.PAPER.match} AND n.retracted RETURN count(*)",
    "full_texts": f"{schema.PAPER.match} AND n.has_full_text RETURN count(*)",
    "references": f"{schema.PAPER.match} RETURN sum(n.reference_count)",
}


def count(store: Store) -> dict[str, int]:
    return {name: store.read(cypher).rows[0][0] or 0 for name, cypher in _COUNTS.items()}


def taxa(store: Store) -> list[int | None]:
    """The organisms that the graph's genes belong to."""
    return [taxon for [taxon] in store.read(f"{schema.GENE.match} RETURN DISTINCT n.taxon").rows]
