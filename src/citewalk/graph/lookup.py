"""From what people type to exactly one node, or to an error that lists the candidates."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import polars as pl

from citewalk.errors import AmbiguousNameError, Candidate, UnknownNameError
from citewalk.graph.author_names import AuthorNames
from citewalk.graph.folding import fold
from citewalk.graph.snapshot import UNDATED, Snapshot

_SHOWN = 8
_LONGEST_NAME = 1_000
_HINTS = {
    "authors": "write the name as PubMed does, such as 'Botstein D'",
    "genes": "give a symbol, systematic name, alias or id",
    "papers": "give the PMID, PMC id or DOI of a paper that was loaded",
    "terms": "give a GO id or a term's full name",
}


class Lookup:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def id_of(self, node_type: str, typed: str) -> str:
        return str(self._snapshot.nodes[node_type]["id"][self.row_of(node_type, typed)])

    def row_of(self, node_type: str, typed: str, must_be_linked: bool = False) -> int:
        """The node's row in its table. With `must_be_linked`, a walk has to be able to start there."""
        noun, typed = node_type[:-1], typed.strip()
        if len(typed) > _LONGEST_NAME:
            raise UnknownNameError(f"a name may have {_LONGEST_NAME:,} characters at most; give one {noun} at a time")
        rows = next(filter(None, self._readings(node_type, typed)), [])
        if not rows:
            candidates = self._candidates(node_type, self._nearest(node_type, typed))
            remedy = f"did you mean {_listed(candidates)}?" if candidates else _HINTS[node_type]
            raise UnknownNameError(f"no {noun} matches {typed!r}; {remedy}", candidates)
        if must_be_linked:
            linked = self._snapshot.linked[self._snapshot.span(node_type)]
            rows = [row for row in rows if linked[row]]
            if not rows:
                when = "" if self._snapshot.cutoff is None else f" before {self._snapshot.cutoff}"
                raise UnknownNameError(f"the {noun} {typed!r} has no links{when}, so no walk can start there")
        if len(set(rows)) > 1:
            candidates = self._candidates(node_type, self._most_published_first(node_type, rows))
            raise AmbiguousNameError(f"{typed!r} may be {_listed(candidates)}; give one by its id", candidates)
        return rows[0]

    def _readings(self, node_type: str, typed: str) -> Iterator[list[int]]:
        """Matches from the surest kind to the least sure; the first kind that has any decides."""
        table = self._snapshot.nodes[node_type]
        upper = typed.upper()

        def with_id(node_id: str) -> list[int]:
            row = bisect_left(table["id"], node_id)
            return [row] if row < len(table) and table["id"][row] == node_id else []

        def named(*values: str, columns: tuple[str, ...]) -> list[int]:
            cells = table.select(pl.concat_list([pl.col(c) for c in columns]).alias("name")).with_row_index()
            found = cells.explode("name").filter(pl.col("name").str.to_uppercase().is_in(values))
            return found["index"].unique(maintain_order=True).to_list()

        if ":" in typed:
            yield with_id(typed) or with_id(upper)
        if node_type == "authors":
            yield from self._author_names.readings(typed)
        elif node_type == "genes":
            yield with_id(f"SGD:{upper}") or named(upper, columns=("symbol",))
            yield named(upper, columns=("systematic_name",))
            yield named(upper, f"SGD:{upper}", columns=("aliases",)) + named(
                upper, f"SGD:{upper}", columns=("secondary_ids",)
            )
            if upper.endswith("P"):  # Cdc28p, the protein
                yield named(upper[:-1], columns=("symbol", "systematic_name"))
        elif node_type == "papers":
            bare = re.sub(r"^(PMID|DOI|PMCID):?\s*|^HTTPS?://[^/]+/|/$", "", upper)
            yield with_id(f"PMID:{bare}") or named(bare, columns=("pmcid", "doi"))
        else:
            yield named(upper, columns=("name",)) or named(upper, columns=("alt_ids",))

    @cached_property
    def _author_names(self) -> AuthorNames:
        return AuthorNames(self._snapshot.nodes["authors"], np.diff(self._snapshot.relations["wrote"].indptr))

    def _nearest(self, node_type: str, typed: str) -> list[int]:
        if node_type == "papers":
            return []
        if node_type == "authors" and (rows := self._author_names.same_surname(typed)):
            return self._most_published_first(node_type, rows)
        from rapidfuzz import fuzz, process  # only a failed lookup pays for this import

        names = self._folded_names[node_type]
        found = process.extract(fold(typed), names, scorer=fuzz.ratio, limit=5, score_cutoff=75)
        return [row for _, _, row in found]

    @cached_property
    def _folded_names(self) -> dict[str, list[str]]:
        columns = {"authors": "folded", "genes": "symbol", "terms": "name"}
        nodes = self._snapshot.nodes
        return {
            kind: nodes[kind][column].fill_null("").str.to_lowercase().to_list() for kind, column in columns.items()
        }

    def _most_published_first(self, node_type: str, rows: Iterable[int]) -> list[int]:
        distinct = list(dict.fromkeys(rows))
        return (
            sorted(distinct, key=lambda row: -len(self._years_of_papers(row))) if node_type == "authors" else distinct
        )

    def _years_of_papers(self, author: int) -> list[int]:
        indptr, _, years = self._snapshot.relations["wrote"]
        return sorted(np.asarray(years[indptr[author] : indptr[author + 1]]).tolist())

    def _candidates(self, node_type: str, rows: list[int]) -> list[Candidate]:
        candidates = []
        for row in rows:
            node = self._snapshot.nodes[node_type].row(row, named=True)
            details = [node["id"], node.get("systematic_name")]
            if node_type == "authors":
                years = self._years_of_papers(row)
                dated = [year for year in years if year != UNDATED]
                details.append(f"{len(years)} paper{'' if len(years) == 1 else 's'}")
                details.append("-".join(map(str, dict.fromkeys(dated[:1] + dated[-1:]))))
            name = node.get("symbol") or node.get("name") or node["id"]
            candidates.append(Candidate(node["id"], name, ", ".join(filter(None, details))))
        return candidates


def _listed(candidates: list[Candidate]) -> str:
    more = [f"{len(candidates) - _SHOWN} others"] if len(candidates) > _SHOWN else []
    *others, last = [*map(str, candidates[:_SHOWN]), *more]
    return f"{', '.join(others)} or {last}" if others else last
