"""Node labels and relationship types, as both stores hold them."""

from dataclasses import dataclass, field

import polars as pl

FORMAT_VERSION = 1
"""Of the stored records and of the graph that follows from them."""

Columns = dict[str, pl.DataType]
TEXT, INTEGER, FLAG, TEXTS = pl.String(), pl.Int64(), pl.Boolean(), pl.List(pl.String)


@dataclass(frozen=True, eq=False)
class NodeKind:
    name: str
    label: str
    properties: Columns

    @property
    def key(self) -> list[str]:
        return ["id"]

    @property
    def columns(self) -> Columns:
        return {"id": TEXT, **self.properties}

    @property
    def match(self) -> str:
        """Binds `n`. The shape of the id leaves out other people's nodes that share the label."""
        return f"MATCH (n:{self.label}) WHERE n.id CONTAINS ':'"


@dataclass(frozen=True, eq=False)
class EdgeKind:
    name: str
    type: str
    src: NodeKind
    dst: NodeKind
    properties: Columns = field(default_factory=dict)
    distinguished_by: tuple[str, ...] = ()  # properties that tell parallel edges apart

    @property
    def ends(self) -> dict[str, NodeKind]:
        """The kind of node in each of the two columns that name one."""
        return {"src": self.src, "dst": self.dst}

    @property
    def key(self) -> list[str]:
        return ["src", "dst", *self.distinguished_by]

    @property
    def columns(self) -> Columns:
        return {"src": TEXT, "dst": TEXT, **self.properties}

    @property
    def match(self) -> str:
        """Binds `a`, `r` and `b`."""
        pattern = f"(a:{self.src.label})-[r:{self.type}]->(b:{self.dst.label})"
        return f"MATCH {pattern} WHERE a.id CONTAINS ':' AND b.id CONTAINS ':'"


Kind = NodeKind | EdgeKind

AUTHOR = NodeKind(
    "authors",
    "Author",
    {
        "name": TEXT,
        "last_name": TEXT,
        "initials": TEXT,
        "forenames": TEXTS,
        "is_group": FLAG,
        "spellings": TEXTS,
        "orcids": TEXTS,
        "other_ids": TEXTS,
    },
)
PAPER = NodeKind(
    "papers",
    "Paper",
    {
        "pmid": INTEGER,
        "pmcid": TEXT,
        "doi": TEXT,
        "year": INTEGER,
        "title": TEXT,
        "abstract": TEXT,
        "journal": TEXT,
        "reference_count": INTEGER,
        "retracted": FLAG,
        "retracted_year": INTEGER,
        "has_full_text": FLAG,
    },
)
GENE = NodeKind(
    "genes",
    "Gene",
    {
        "symbol": TEXT,
        "systematic_name": TEXT,
        "aliases": TEXTS,
        "description": TEXT,
        "taxon": INTEGER,
        "feature_type": TEXT,
        "secondary_ids": TEXTS,
    },
)
TERM = NodeKind("terms", "Term", {"name": TEXT, "namespace": TEXT, "obsolete": FLAG, "alt_ids": TEXTS})
SECTION = NodeKind("sections", "Section", {"position": INTEGER, "kind": TEXT, "title": TEXT, "text": TEXT})

WROTE = EdgeKind(
    "authorships",
    "WROTE",
    AUTHOR,
    PAPER,
    {"position": INTEGER, "name": TEXT, "forenames": TEXT, "orcid": TEXT, "affiliations": TEXTS},
)
MENTIONS = EdgeKind("mentions", "MENTIONS", PAPER, GENE, {"source": TEXT}, ("source",))
CITES = EdgeKind("citations", "CITES", PAPER, PAPER)
RELATES_TO = EdgeKind("gene_relations", "RELATES_TO", GENE, GENE, {"year": INTEGER})
ANNOTATED_WITH = EdgeKind(
    "annotations",
    "ANNOTATED_WITH",
    GENE,
    TERM,
    {"year": INTEGER, "evidence": TEXT, "reference": TEXT, "relation": TEXT},
    ("evidence", "reference", "relation"),
)
IS_A = EdgeKind("is_a", "IS_A", TERM, TERM)
PART_OF = EdgeKind("part_of", "PART_OF", TERM, TERM)
HAS_SECTION = EdgeKind("has_section", "HAS_SECTION", PAPER, SECTION)

NODE_KINDS = (PAPER, AUTHOR, GENE, TERM, SECTION)
EDGE_KINDS = (WROTE, MENTIONS, CITES, RELATES_TO, ANNOTATED_WITH, IS_A, PART_OF, HAS_SECTION)
KINDS: tuple[Kind, ...] = (*NODE_KINDS, *EDGE_KINDS)
