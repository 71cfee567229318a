"""From links as sources state them to edges between nodes, with an account of those that lack an end."""

from dataclasses import dataclass, field, replace

import polars as pl

from citewalk.graph import schema
from citewalk.graph.schema import EdgeKind, Kind


@dataclass(frozen=True)
class Waiting:
    """Links that the records state but that lack an end. They appear when it is loaded."""

    kind: str
    count: int
    cause: str
    example: str

    def __str__(self) -> str:
        hint = "; the ontology file may be partial" if self.kind in (schema.IS_A.name, schema.PART_OF.name) else ""
        return f"{self.kind}: {self.count:,} {self.cause}, such as {self.example}{hint}"


@dataclass
class Part:
    """Some of the graph's tables."""

    tables: dict[Kind, pl.DataFrame] = field(default_factory=dict)
    waiting: list[Waiting] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, kind: Kind, table: pl.DataFrame) -> None:
        self.tables[kind] = table.select(*kind.columns).cast(pl.Schema(kind.columns))

    def set_aside(self, kind: EdgeKind, links: pl.DataFrame, end: str, where: pl.Expr, cause: str) -> pl.DataFrame:
        """The other links."""
        lost = links.filter(where)[end]
        if len(lost):
            found = Waiting(kind.name, len(lost), cause, str(lost.min()))
            last = self.waiting[-1] if self.waiting else None
            if last and (last.kind, last.cause) == (kind.name, cause):  # both ends are of one kind
                found = replace(self.waiting.pop(), count=last.count + found.count)
            self.waiting.append(found)
        return links.remove(where)

    def link(self, kind: EdgeKind, links: pl.DataFrame, sources: pl.DataFrame, targets: pl.DataFrame) -> None:
        """Swap each end for its node's id, by the tables of aliases."""
        for end, node, ids in (("src", kind.src, sources), ("dst", kind.dst, targets)):
            links = links.join(ids, left_on=end, right_on="alias", how="left")
            cause = f"wait for {node.name} not in the graph"
            links = self.set_aside(kind, links, end, pl.col("node").is_null(), cause).drop(end).rename({"node": end})
        links = links.filter(pl.col("src") != pl.col("dst"))
        is_dated = "year" in kind.properties
        self.add(kind, links.group_by(kind.key).agg(pl.col("year").min()) if is_dated else links.unique(kind.key))
