"""From what people type to exactly one node, or to an error that lists the candidates."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import numpy as np
import polars as pl

from citewalk.errors import AmbiguousNameError, Candidate, UnknownNameError
from citewalk.graph.author_names import AuthorNames
from citewalk.graph.folding import fold
from citewalk.graph.identity.bylines import Address
from citewalk.graph.snapshot import UNDATED, Snapshot
from citewalk.ingest.identifiers import orcid_in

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
        self.snapshot = snapshot
        self._index = cache(self._make_index)
        self._ids = cache(lambda node_type: snapshot.nodes[node_type]["id"].to_list())

    def id_of(self, node_type: str, typed: str) -> str:
        return str(self.snapshot.nodes[node_type]["id"][self.row_of(node_type, typed)])

    def row_of(self, node_type: str, typed: str, must_be_linked: bool = False) -> int:
        """The node's row in its table. With `must_be_linked`, a walk has to be able to start there."""
        noun, typed = node_type[:-1], typed.strip()
        if len(typed) > _LONGEST_NAME:
            raise UnknownNameError(f"a name may have {_LONGEST_NAME:,} characters at most; give one {noun} at a time")
        rows = self.matches(node_type, typed)
        if not rows:
            candidates = self._candidates(node_type, self._nearest(node_type, typed))
            remedy = f"did you mean {_listed(candidates)}?" if candidates else _HINTS[node_type]
            if node_type == "authors" and orcid_in(typed):
                remedy = "no loaded paper prints this ORCID, so give the name, or run `citewalk fetch author` with it"
            raise UnknownNameError(f"no {noun} matches {typed!r}; {remedy}", candidates)
        if must_be_linked:
            linked = self.snapshot.linked[self.snapshot.span(node_type)]
            rows = [row for row in rows if linked[row]]
            if not rows:
                when = "" if self.snapshot.cutoff is None else f" before {self.snapshot.cutoff}"
                remedy = "; ask with --newcomer and their lab or genes" if node_type == "authors" else ""
                if node_type == "papers" and self.snapshot.retracted[self.matches(node_type, typed)].any():
                    raise UnknownNameError(
                        f"the paper {typed!r} is retracted; `recommend --include-retracted` takes it"
                    )
                if not when:
                    when = " but retracted papers" if self.snapshot.retracted.any() else ""
                raise UnknownNameError(f"the {noun} {typed!r} has no links{when}, so no walk can start there{remedy}")
        if len(rows) > 1:
            candidates = self._candidates(node_type, self._most_published_first(node_type, rows))
            more = f", or see more of each with `citewalk authors {typed!r}`" if node_type == "authors" else ""
            raise AmbiguousNameError(f"{typed!r} may be {_listed(candidates)}; give one by its id{more}", candidates)
        return rows[0]

    def matches(self, node_type: str, typed: str) -> list[int]:
        """The rows of all the nodes that the name may mean."""
        readings = self._readings(node_type, typed.strip()) if len(typed.strip()) <= _LONGEST_NAME else ()
        return list(dict.fromkeys(next(filter(None, readings), [])))

    def namesakes(self, typed: str) -> list[int]:
        """The rows of the authors that the name may mean, or else of all who have it as their surname."""
        rows = self.matches("authors", typed) or self._author_names.with_surname(typed[:_LONGEST_NAME])
        return rows or [self.row_of("authors", typed)]

    def similar_authors(self, typed: str) -> list[Candidate]:
        """The others with the surname and first initial of a namesake. Those with the same initials come first."""
        rows, names = self.namesakes(typed), self.snapshot.nodes["authors"]["folded"]
        printed = set(names[rows])
        others = self._most_published_first("authors", self._author_names.same_surname_and_initial(rows))
        return self._candidates("authors", sorted(others, key=lambda row: names[row] not in printed))

    def type_of(self, typed: str) -> str:
        """Whether a name is a gene's, an author's or a paper's. For an unknown name, what it looks like."""
        found = next((kind for kind in ("genes", "authors", "papers") if self.matches(kind, typed)), None)
        if found or orcid_in(typed) or not re.fullmatch(r"\s*(?i:PMID:? )?\S*\d\S*\s*", typed):
            return found or "authors"
        return "papers" if re.match(r"\s*(\d|PMID|PMC\d{2}|DOI\W|HTTP)", typed.upper()) else "genes"

    def _readings(self, node_type: str, typed: str) -> Iterator[list[int]]:
        """Matches from the surest kind to the least sure; the first kind that has any decides."""
        upper = typed.upper()

        def with_id(node_id: str) -> list[int]:
            ids = self._ids(node_type)
            row = bisect_left(ids, node_id)
            return [row] if ids[row : row + 1] == [node_id] else []

        def named(column: str, *values: str) -> list[int]:
            return [row for value in values for row in self._index(node_type, column).get(value, ())]

        if ":" in typed:
            yield with_id(typed) or with_id(upper)
        if node_type == "authors":
            if address := Address.of(typed):
                yield with_id(f"{address.key}{address.twin}") if address.paper is None else []
                yield named("other_ids", upper) or self._holders(address)
            elif orcid := orcid_in(typed):
                yield named("orcids", orcid)
            else:
                yield from self._author_names.readings(typed)
        elif node_type == "genes":
            yield with_id(f"SGD:{upper}") or named("symbol", upper)
            yield named("systematic_name", upper)
            yield named("aliases", upper, f"SGD:{upper}") + named("secondary_ids", upper, f"SGD:{upper}")
            if upper.endswith("P"):  # Cdc28p, the protein
                yield named("symbol", upper[:-1]) + named("systematic_name", upper[:-1])
        elif node_type == "papers":
            bare = re.sub(r"^(PMID|DOI|PMCID):?\s*|^PMC:|^HTTPS?://[^/]+/|/$", "", upper)
            yield with_id(f"PMID:{bare}") or named("pmcid", bare) + named("doi", bare)
        else:
            yield named("name", upper) or named("alt_ids", upper)

    def _holders(self, address: Address) -> list[int]:
        """Who has the authorship that an id was anchored on. Its paper may have got another id since."""
        papers = self.matches("papers", address.paper) if address.paper else []
        if not papers:
            return []
        anchored = address.anchored_on(self._ids("papers")[papers[0]])
        wrote, ids = self.snapshot.relations["wrote"], self._ids("authors")
        namesakes = [row for row in self._author_names.printed_as(address.name) if papers[0] in wrote.targets_of(row)]
        exact = [row for row in namesakes if ids[row] == anchored]
        return exact or self._index("authors", "other_ids").get(anchored.upper()) or ([] if address.twin else namesakes)

    def _make_index(self, node_type: str, column: str) -> dict[str, list[int]]:
        names = self.snapshot.nodes[node_type].select(name=pl.concat_list(column)).with_row_index().explode("name")
        rows = defaultdict(list)
        for row, name in names.drop_nulls().with_columns(pl.col("name").str.to_uppercase()).iter_rows():
            rows[name].append(row)
        return rows

    @cached_property
    def _author_names(self) -> AuthorNames:
        return AuthorNames(self.snapshot.nodes["authors"], self.snapshot.degrees("wrote"))

    def _nearest(self, node_type: str, typed: str) -> list[int]:
        if node_type == "papers" or (node_type == "authors" and orcid_in(typed)):
            return []
        if node_type == "authors" and (rows := self._author_names.same_surname(_name_in(typed))):
            return self._most_published_first(node_type, rows)
        from rapidfuzz import fuzz, process  # only a failed lookup pays for this import

        names = self._folded_names[node_type]
        found = process.extract(fold(typed), names, scorer=fuzz.ratio, limit=5, score_cutoff=75)
        return [row for _, _, row in found]

    @cached_property
    def _folded_names(self) -> dict[str, list[str]]:
        columns = {"authors": "folded", "genes": "symbol", "terms": "name"}
        nodes = self.snapshot.nodes
        return {
            kind: nodes[kind][column].fill_null("").str.to_lowercase().to_list() for kind, column in columns.items()
        }

    def _most_published_first(self, node_type: str, rows: Iterable[int]) -> list[int]:
        distinct = list(dict.fromkeys(rows))
        return (
            sorted(distinct, key=lambda row: -len(self._years_of_papers(row))) if node_type == "authors" else distinct
        )

    def _years_of_papers(self, author: int) -> list[int]:
        indptr, _, years = self.snapshot.relations["wrote"]
        return sorted(np.asarray(years[indptr[author] : indptr[author + 1]]).tolist())

    def _candidates(self, node_type: str, rows: list[int]) -> list[Candidate]:
        candidates = []
        for row in rows:
            node = self.snapshot.nodes[node_type].row(row, named=True)
            details = [node["id"], node.get("systematic_name")]
            if node_type == "authors":
                years = self._years_of_papers(row)
                dated = [year for year in years if year != UNDATED]
                details.append(max(node["forenames"] or [""], key=len))
                details.append(f"{len(years)} paper{'' if len(years) == 1 else 's'}")
                details.append("-".join(map(str, dict.fromkeys(dated[:1] + dated[-1:]))))
            name = node.get("symbol") or node.get("name") or node["id"]
            candidates.append(Candidate(node["id"], name, ", ".join(filter(None, details))))
        return candidates


def _name_in(typed: str) -> str:
    address = Address.of(typed)
    return address.name if address else typed


def _listed(candidates: list[Candidate]) -> str:
    more = [f"{len(candidates) - _SHOWN} others"] if len(candidates) > _SHOWN else []
    *others, last = [*map(str, candidates[:_SHOWN]), *more]
    return f"{', '.join(others)} or {last}" if others else last
