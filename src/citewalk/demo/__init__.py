"""A small sample in the real file formats. Every author, paper, gene and GO term in it is invented."""

from pathlib import Path

import citewalk

FOLDER = Path(__file__).parent / "sample"
AUTHOR = "Ada Quillfeather"
NEXT_GENE = "FIZ3"


def check_holds_no_real_data(graph: "citewalk.Graph") -> None:
    """Invented papers must not end up among someone's real ones."""
    try:
        others = graph.query(
            "MATCH (n) WHERE n.id CONTAINS ':' AND NOT (n.id STARTS WITH 'AUTHOR:' OR n.id CONTAINS ':9900' "
            "OR n.id STARTS WITH 'SGD:S9900') RETURN n.id LIMIT 1"
        )
    except citewalk.StoreError:
        return  # no graph yet; if it cannot be made either, the load says why
    if others:
        raise citewalk.StoreError("that graph holds other data, and the demo's is invented; give a new --db")
