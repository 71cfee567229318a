"""What a source says, before anything is merged or resolved.

These fields are stored in the database as they stand, so a change to them changes its format.
"""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import polars as pl


class Byline(NamedTuple):
    """One author as printed on one paper. A group's whole name is its `last_name`."""

    last_name: str
    initials: str | None
    suffix: str | None
    forenames: str | None
    orcid: str | None
    affiliations: list[str]
    is_group: bool


class Ids(NamedTuple):
    """Another paper, by each id that is given for it."""

    pmid: int | None
    pmcid: str | None  # PMC123
    doi: str | None


class Section(NamedTuple):
    """A part of a full text. Its paragraphs are a line each."""

    kind: str  # body or caption
    title: str | None
    text: str


class Paper(NamedTuple):
    id: str  # PMID:47, or else PMC:PMC123 or DOI:10.1/x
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
    references: list[Ids]
    references_without_id: int
    retracted: bool
    retracted_year: int | None  # of the earliest notice, as this record cites it
    retracts: list[Ids]  # if this is a notice
    sections: list[Section]


class Deletion(NamedTuple):
    """Withdraws a paper's records up to this version, unless they were revised after `issued`."""

    id: str
    version: int
    issued: int | None  # YYYYMMDD


class Citation(NamedTuple):
    citing: int  # PMID
    cited: int


class Gene(NamedTuple):
    id: str
    revised: int | None  # YYYYMMDD
    symbol: str
    systematic_name: str | None
    aliases: list[str]
    description: str | None
    taxon: int | None
    feature_type: str | None
    is_landmark: bool  # a nameless stretch of chromosome, which counts as a gene only once it is linked
    secondary_ids: list[str]  # retired ids, and those of other databases


class Mention(NamedTuple):
    paper: str  # by any of its ids, written as a Paper's id is
    gene: str  # an id with or without its prefix, a symbol, a systematic name or an alias
    taxon: int | None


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


class Correction(NamedTuple):
    """A user's word on who wrote a paper. Rows with the same `person` are one author."""

    action: str  # merge: the whole author who holds this authorship; split: this authorship alone
    paper: str  # by any of its ids, written as a Paper's id is
    name: str  # as printed
    person: str


class SourceFile(NamedTuple):
    name: str  # without its folder, so that a shared graph tells nothing of its maker's disk
    sha256: str  # of the bytes as they lie in the folder or archive
    size: int


Record = Paper | Deletion | Citation | Gene | Mention | Term | Annotation | Correction | SourceFile

TABLES: dict[type[Record], str] = {
    Paper: "papers",
    Deletion: "deletions",
    Citation: "citations",
    Gene: "genes",
    Mention: "mentions",
    Term: "terms",
    Annotation: "annotations",
    Correction: "corrections",
    SourceFile: "files",
}

RELEASED = (Gene, Mention, Term, Annotation)
"""These are stored with their file's name, so that a new release can spare a user's own additions."""


class Batch(NamedTuple):
    """Many records of a kind, from a reader that works on whole columns."""

    kind: type[Record]
    rows: "pl.DataFrame"


class Selection(NamedTuple):
    """The records that are wanted. A reader may pass over the others early, and says so with a Skip."""

    taxa: frozenset[int] = frozenset()  # none means all
    pmids: frozenset[int] | None = None
    other_ids: frozenset[str] = frozenset()  # more papers, as PMC:PMC123 or DOI:10.1/X in capitals


EVERYTHING = Selection()


class Skip(NamedTuple):
    """A well-formed part of a file that gives no record."""

    table: str
    reason: str
    line: int | None
    times: int = 1


class FormatError(Exception):
    """A fault in a stream; whoever opened it adds the file's name."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line, self.cause = line, cause
