"""The two databases behind one contract."""

from pathlib import Path

from citewalk.errors import StoreError
from citewalk.graph.stores.base import Store


def open_store(db: str) -> Store:
    """A `bolt://` or `neo4j://` address means Neo4j; anything else is a folder for the embedded store."""
    scheme, is_address, _ = db.partition("://")
    if not is_address:
        from citewalk.graph.stores.embedded import EmbeddedStore

        return EmbeddedStore(Path(db).expanduser())
    if scheme.lower().partition("+")[0] not in ("bolt", "neo4j"):
        raise StoreError(f"cannot open a {scheme}:// address; give a folder, or Neo4j's bolt:// or neo4j:// address")
    from citewalk.graph.stores.server import Neo4jStore

    return Neo4jStore(db)
