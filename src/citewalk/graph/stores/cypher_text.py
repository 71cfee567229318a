"""Just enough reading of Cypher to check a statement before a database sees it."""

import re

_NOT_CODE = re.compile(r"""(//[^\r\n]*|/\*.*?\*/)|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`""", re.DOTALL)
_CLAUSES = "RETURN|WITH|ORDER|SKIP|LIMIT|WHERE|MATCH|OPTIONAL|UNWIND|UNION|CALL|CREATE|MERGE|SET|DETACH|DELETE"
_LANDMARK = re.compile(
    rf"(?:STARTS|ENDS)\s+WITH|\bAS\s+\w+|(?<![\w.:$])(?P<clause>{_CLAUSES})\b(?:\s+DISTINCT\b)?|[][(){{}},;]|\Z",
    re.IGNORECASE,
)


def code_of(cypher: str) -> str:
    """The text at the same offsets, with comments blanked and anything in quotes masked."""
    return _NOT_CODE.sub(lambda found: (" " if found[1] else "~") * len(found[0]), cypher)


def projections(cypher: str) -> list[list[slice]]:
    """Where the items are, for each WITH and RETURN outside subqueries."""
    found: list[list[slice]] = []
    depth, item_start = 0, None
    for mark in _LANDMARK.finditer(code_of(cypher)):
        if mark[0] in ("(", "[", "{", ")", "]", "}"):
            depth += 1 if mark[0] in "([{" else -1
        elif depth == 0 and (mark["clause"] or mark[0] in (",", ";", "")):
            if item_start is not None:
                found[-1].append(slice(item_start, mark.start()))
                item_start = mark.end() if mark[0] == "," else None
            if (mark["clause"] or "").upper() in ("WITH", "RETURN"):
                found.append([])
                item_start = mark.end()
    return found
