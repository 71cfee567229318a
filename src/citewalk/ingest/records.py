"""What a source says, before anything is merged or resolved.

These fields are stored in the database as they stand, so a change to them changes its format.
"""

from typing import NamedTuple


class Byline(NamedTuple):
    """One author as printed on one paper. A group's whole name is its `last_name`."""

    last_name: str
    initials: str | None
    suffix: str | None
    forenames: str | None
    orcid: str | None
    affiliations: list[str]
    is_group: bool


class Paper(NamedTuple):
    id: str
    pmid: int | None
    version: int
    revised: int | None  # YYYYMMDD
    pmcid: str | None
    doi: str | None
    year: int | None
    title: str | None
    abstract: str | None
    journal: str | None
    authors: list[Byline]
    references: list[str]  # PMID:47, PMC:PMC123 or DOI:10.1/x


class Deletion(NamedTuple):
    """Withdraws a paper's records up to this version, unless they were revised after `issued`."""

    id: str
    version: int
    issued: int | None  # YYYYMMDD


class Gene(NamedTuple):
    id: str
    symbol: str
    systematic_name: str | None
    aliases: list[str]
    description: str | None
    taxon: int
    feature_type: str
    is_landmark: bool  # a nameless stretch of chromosome, which counts as a gene only once it is linked
    secondary_ids: list[str]


class Mention(NamedTuple):
    paper: str
    gene: str


class Term(NamedTuple):
    id: str
    released: int | None  # YYYYMMDD
    name: str | None
    namespace: str | None
    obsolete: bool
    alt_ids: list[str]
    replaced_by: list[str]
    is_a: list[str]
    part_of: list[str]


class Annotation(NamedTuple):
    gene: str
    gene_names: list[str]  # finds the gene when the file uses another database's ids
    taxon: int | None
    term: str
    relation: str
    reference: str
    evidence: str
    with_from: list[str]
    year: int


Record = Paper | Deletion | Gene | Mention | Term | Annotation

TABLES: dict[type[Record], str] = {
    Paper: "papers",
    Deletion: "deletions",
    Gene: "genes",
    Mention: "mentions",
    Term: "terms",
    Annotation: "annotations",
}


class Skip(NamedTuple):
    """A well-formed part of a file that gives no record."""

    table: str
    reason: str
    line: int | None


class FormatError(Exception):
    """A fault in a stream; whoever opened it adds the file's name."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line, self.cause = line, cause
