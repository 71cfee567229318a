"""The named queries. A file starts with a line that describes it and a line for each parameter:

// An author's papers, newest first.
// $author: author
// $max_papers: number = 2

Statements after the first add their rows to its rows. They stand in for UNION, which has no order in
the shared dialect and mixes up columns in LadybugDB.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from citewalk.errors import QueryError

_PARAMETER = re.compile(r"^// \$(\w+): (author|gene|paper|term|number)(?: = (\d+))?$", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str  # a number, or the name of an author, gene, paper or term
    default: int | None

    def __str__(self) -> str:
        return self.name if self.default is None else f"[{self.name}={self.default}]"


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    statements: tuple[str, ...]

    def bind(self, given: Mapping[str, Any], id_of: Callable[[str, str], str]) -> dict[str, Any]:
        """Check the values, and turn typed names into ids with `id_of(node_type, typed)`."""
        takes = f"{self.name} takes {' '.join(map(str, self.parameters))}"
        if unknown := given.keys() - {parameter.name for parameter in self.parameters}:
            raise QueryError(f"there is no parameter {min(unknown)!r}; {takes}")
        values: dict[str, Any] = {}
        for parameter in self.parameters:
            value = given.get(parameter.name, parameter.default)
            if value is None:
                raise QueryError(f"{takes}; give --param {parameter.name}=...")
            if parameter.kind != "number":
                values[parameter.name] = id_of(f"{parameter.kind}s", str(value))
            elif re.fullmatch("[0-9]{1,9}", str(value).strip()):
                values[parameter.name] = int(value)
            else:
                raise QueryError(f"{parameter.name} is {value!r}; give a whole number from 0 to 999999999")
        return values


@cache
def named_queries() -> Mapping[str, NamedQuery]:
    queries = {}
    for file in sorted(files("citewalk.queries").iterdir(), key=lambda file: file.name):
        name, _, extension = file.name.partition(".")
        if extension == "cypher":
            text = file.read_text(encoding="utf-8")
            parameters = tuple(
                Parameter(key, kind, int(default) if default else None)
                for key, kind, default in _PARAMETER.findall(text)
            )
            queries[name] = NamedQuery(
                name, text.splitlines()[0].removeprefix("// "), parameters, tuple(text.split(";\n"))
            )
    return queries


def find_named(text: str) -> NamedQuery | None:
    """The query of this name, or None if the text is Cypher."""
    name = text.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[\w-]+", name):
        return None
    if name not in named_queries():
        raise QueryError(f"there is no query named {text!r}; choose from {', '.join(named_queries())}")
    return named_queries()[name]
