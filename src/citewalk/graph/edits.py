"""Changes that users make with Cypher."""

import re

from citewalk.graph.schema import NODE_KINDS
from citewalk.graph.stores.base import Parameters, Rows, State, Store, Writer
from citewalk.graph.stores.cypher_text import code_of
from citewalk.progress import Progress


def run(store: Store, cypher: str, parameters: Parameters, progress: Progress) -> Rows:
    """Run a statement that may write. The stored records outlive it, unless it empties the graph."""
    with store.existing_writer(progress) as writer:
        # A broad pattern, as in a clean-up of orphans, also matches the nodes that hold the records.
        state = writer.state()
        deletes = re.search(r"\bDELETE\b", code_of(cypher), re.IGNORECASE) is not None
        parts = {name: store.get_part(name) for name in state.parts} if deletes else {}
        try:
            return writer.edit(cypher, parameters)
        finally:
            # Even a statement that failed may have committed some of its batches on Neo4j.
            if writer.state() != state and _is_empty(writer):
                state, parts = State(), {}
            writer.save_state(state)
            for name, content in parts.items():
                writer.put_part(name, content)


def note_outside_changes(store: Store, progress: Progress) -> None:
    with store.existing_writer(progress) as writer:
        writer.save_state(writer.state())


def _is_empty(writer: Writer) -> bool:
    return not any(writer.run(f"{kind.match} RETURN n.id LIMIT 1").rows for kind in NODE_KINDS)
