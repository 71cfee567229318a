"""Checks on free Cypher before a store sees it.

The stores' read-only modes protect the graph, but LadybugDB's still lets a statement write files or
download extensions, so reading is limited to statements that begin as queries do.
"""

import re
from collections.abc import Collection

from citewalk.errors import QueryError
from citewalk.graph.stores.cypher_text import code_of

_CLAUSE = "MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL"
_READS = re.compile(
    rf"\s*((EXPLAIN|PROFILE)\s+)?((USE\s+\S+\s+)?({_CLAUSE})|CYPHER|SHOW|LOAD\s+(FROM|CSV|WITH))\b",
    re.IGNORECASE,
)
_NEEDS_WRITE = "this statement does more than read; add --write to run it"
# How each store says that a statement tried to write.
_REFUSALS = ("read-only", "read access mode")


def check(cypher: str, parameters: Collection[str], write: bool) -> None:
    code = code_of(cypher).rstrip("; \t\r\n")
    if not code.strip():
        raise QueryError("the query is empty; give Cypher or the name of a query")
    if ";" in code:
        raise QueryError("this is more than one statement; run them one at a time")
    # Given no parameters at all, LadybugDB would drop the condition that uses one.
    if missing := set(re.findall(r"\$(\w+)", code)) - set(parameters):
        raise QueryError(f"the query uses ${min(missing)}; give --param {min(missing)}=...")
    if not write and not _READS.match(code):
        start = code.split()[0]
        raise QueryError(
            f"a query that only reads starts with MATCH, RETURN or the like, not {start!r}; mend it, or add --write"
        )


def explained(error: QueryError) -> QueryError:
    """A store's refusal to write, put in citewalk's terms."""
    return QueryError(_NEEDS_WRITE) if any(refusal in str(error) for refusal in _REFUSALS) else error
