"""A paper's genes as users get them."""

from collections.abc import Sequence
from typing import NamedTuple


class Alternative(NamedTuple):
    """Another gene that has the same name."""

    gene_id: str
    symbol: str
    share: float
    """The chance that the name means this gene, if it means any."""


class LinkedGene(NamedTuple):
    """A gene that the text names, or may name."""

    gene_id: str
    symbol: str
    confidence: float
    """Roughly the chance that a curator would link the paper to the gene."""
    name: str
    """As the text has it, from `start` to `end`."""
    start: int
    end: int
    matched: str
    """What kind of name it is, such as "alias, protein"."""
    mentions: int
    evidence: str
    """The sentence with the name."""
    alternatives: Sequence[Alternative]
    species: Sequence[str]
    """The other species that the text gives the name to, once or more, or else those of a paper on others."""


class SuggestedGene(NamedTuple):
    """A gene that the graph expects and the text does not name."""

    gene_id: str
    symbol: str
    score: float
    """Of the walk. It compares within one paper only."""


class LinkedPaper(NamedTuple):
    """No gene is in two of the lists, and each has its best first."""

    document: str
    genes: Sequence[LinkedGene]
    """Found, with a confidence of 0.5 or more."""
    doubtful: Sequence[LinkedGene]
    other_species: Sequence[LinkedGene]
    """Genes whose name the text gives only to another species."""
    suggested: Sequence[SuggestedGene]
    unknown_names: Sequence[str]
    """What a tagger took for genes, and the graph has no gene for."""
