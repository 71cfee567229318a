"""Link batches of papers: find the names, walk from the authors and the sure genes, and weigh the rest."""

import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import CitewalkWarning, StoreError, UnknownNameError, abridged
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.ranking import Keys, unpack
from citewalk.ner.genes import species
from citewalk.ner.genes.descriptions import Descriptions
from citewalk.ner.genes.expectations import Expectations
from citewalk.ner.genes.labelling import labelled_abstracts
from citewalk.ner.genes.namings import NameFinder
from citewalk.ner.linking.results import Alternative, LinkedGene, LinkedPaper, SuggestedGene
from citewalk.ner.linking.settings import LinkSettings
from citewalk.ner.linking.weighing import DEEPEST_RANK, Ranks, Reading, Verdict
from citewalk.progress import Progress
from citewalk.text.document import Document, Mention, batches
from citewalk.text.tokens import Tokens

Tag = Callable[[list[Document]], Iterable[Document]]

FOUND = 0.5
_MAY_BE_MEANT = 0.25  # a candidate with this share of a name is no mere suggestion
_CHARACTERS_A_BATCH = 2_000_000
_DOCUMENTS_A_BATCH = 2_000
_GENE_LABEL = re.compile("gene|prot|dna|rna", re.IGNORECASE)
_LONGEST_EVIDENCE = 1_000


class Linker:
    """The genes of texts, on one snapshot. `taxa` tells which organism the graph is about."""

    def __init__(self, lookup: Lookup, taxa: Callable[[], Collection[int | None]], progress: Progress) -> None:
        self._lookup, self._taxa, self._progress = lookup, taxa, progress
        self._genes: list[tuple[str, str]] = lookup.snapshot.nodes["genes"].select("id", "symbol").rows()
        self.expectations = cache(partial(Expectations, lookup.snapshot, lookup))
        """Takes `hide_later`."""

    def link(self, documents: Iterable[Document], tag: Tag | None, options: LinkSettings) -> Iterator[LinkedPaper]:
        if not self._genes:
            raise StoreError("the graph has no genes to link to; ingest a gene table such as SGD_features.tab")
        return (paper for batch in self._batches(documents) for paper in self._link_batch(batch, tag, options))

    def seeds(self, documents: Iterable[Document], snapshot: Snapshot) -> dict[str, float]:
        """The found genes that have edges in this view of the graph, by symbol where that is unique."""
        options = LinkSettings(hide_later=snapshot.cutoff is not None)
        drafts = (document._replace(year=snapshot.cutoff) for document in documents)
        papers = list(self.link(drafts, None, options))
        genes = [gene for paper in papers for gene in paper.genes]
        foreign = {
            gene.symbol: f"{gene.symbol} ({', '.join(gene.species)})"
            for paper in papers
            for gene in (*paper.other_species, *paper.doubtful)
            if gene.species
        }
        left_out = abridged([foreign[symbol] for symbol in sorted(foreign.keys() - {gene.symbol for gene in genes})])
        if not genes:
            cause = f", only those of other species: {left_out}" if foreign else ""
            raise UnknownNameError(
                f"the text names no gene of the graph{cause}; check the file, or give genes with --gene"
            )
        if left_out:
            message = f"genes of the text left out, as they are of other species: {left_out}"
            warnings.warn(message, CitewalkWarning, stacklevel=3)
        seeds: dict[str, float] = {}
        unlinked, linked = set(), snapshot.linked[snapshot.span("genes")]
        for gene in sorted(genes, key=lambda gene: -gene.confidence):
            row = self._lookup.row_of("genes", gene.gene_id)
            if linked[row]:
                name = gene.symbol if self._lookup.matches("genes", gene.symbol) == [row] else gene.gene_id
                seeds.setdefault(name, gene.confidence)
            else:
                unlinked.add(gene.symbol)
        if unlinked:
            message = f"genes of the text left out, as they have no links to walk: {abridged(sorted(unlinked))}"
            warnings.warn(message, CitewalkWarning, stacklevel=3)
        return seeds

    def label(self, abstracts: Sequence[Document]) -> list[Document]:
        return labelled_abstracts(abstracts, self._lookup, self._finder)

    @cached_property
    def _descriptions(self) -> Descriptions:
        return Descriptions(self._lookup.snapshot.nodes["genes"])

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self.expectations(False).names, self._descriptions.spelled_out_names())

    @cached_property
    def _own_species(self) -> set[str]:
        return species.names_of(self._taxa())

    def _batches(self, documents: Iterable[Document]) -> Iterator[list[Document]]:
        """A stream has no length, so its progress is for its source to report."""
        done, total = 0, len(documents) if isinstance(documents, Sized) else 0
        for batch in batches(documents, _CHARACTERS_A_BATCH):
            # Each document has two walks' results, however short its text.
            for first in range(0, len(batch), _DOCUMENTS_A_BATCH):
                if total > len(part := batch[first : first + _DOCUMENTS_A_BATCH]):
                    self._progress("Linking", done / total)
                yield part
                done += len(part)

    def _link_batch(self, documents: list[Document], tag: Tag | None, options: LinkSettings) -> Iterator[LinkedPaper]:
        tokens = Tokens.of(documents)
        tagged = map(_gene_mentions, tag(documents)) if tag else [None] * len(documents)
        readings = [
            Reading(document, found, self._own_species, self._descriptions, mentions)
            for document, found, mentions in zip(documents, self._finder.find(tokens), tagged, strict=True)
        ]
        by_authors = by_all = np.zeros((len(documents), 0), np.int64)
        if options.use_walks:
            walks = self.expectations(options.hide_later)
            by_authors = walks.keys(documents, DEEPEST_RANK)
            by_all = walks.keys(documents, DEEPEST_RANK, [reading.sure_genes for reading in readings])
        for reading, *keys in zip(readings, by_authors, by_all, strict=True):
            yield self._paper(reading, keys, tokens, options)

    def _paper(self, reading: Reading, keys: list[Keys], tokens: Tokens, options: LinkSettings) -> LinkedPaper:
        (authors_genes, _), (genes, scores) = (unpack(walk[walk > 0]) for walk in keys)
        others = genes[~np.isin(genes, list(reading.sure_genes))]
        verdicts = list(reading.verdicts(Ranks(_ranks(authors_genes), _ranks(others))))
        verdicts.sort(key=lambda verdict: (-verdict.confidence, verdict.gene))
        found: list[Verdict] = []
        doubtful: list[Verdict] = []
        foreign: list[Verdict] = []
        for verdict in verdicts:
            # A symbol that is given to another species is always shown, so that nobody wonders where it went.
            if verdict.is_foreign and verdict.namings[0].name.shape == "distinct":
                foreign.append(verdict)
            elif verdict.confidence >= options.min_confidence:
                (foreign if verdict.is_foreign else found if verdict.confidence >= FOUND else doubtful).append(verdict)
        named = reading.sure_genes | {verdict.gene for verdict in verdicts}
        named |= {gene for verdict in verdicts for gene, share in verdict.alternatives if share >= _MAY_BE_MEANT}
        places = np.flatnonzero(~np.isin(genes, list(named)))[: options.suggestions]
        suggested = [SuggestedGene(*self._genes[int(genes[place])], float(scores[place])) for place in places]
        found_genes, doubtful_genes, foreign_genes = (
            [self._gene(verdict, reading.document, tokens) for verdict in part] for part in (found, doubtful, foreign)
        )
        unknown = reading.unknown_names()
        return LinkedPaper(reading.document.id, found_genes, doubtful_genes, foreign_genes, suggested, unknown)

    def _gene(self, verdict: Verdict, document: Document, tokens: Tokens) -> LinkedGene:
        naming = verdict.namings[0]
        first, stop = tokens.sentence_bounds[naming.sentence : naming.sentence + 2].tolist()
        origin = int(tokens.origins[tokens.document_ids[first]])
        start = max(int(tokens.starts[first]) - origin, naming.start - _LONGEST_EVIDENCE // 2)
        end = min(int(tokens.ends[stop - 1]) - origin, naming.end + _LONGEST_EVIDENCE // 2)
        return LinkedGene(
            *self._genes[verdict.gene],
            confidence=verdict.confidence,
            name=document.text[naming.start : naming.end],
            start=naming.start,
            end=naming.end,
            matched=verdict.kind if naming.form == "plain" else f"{verdict.kind}, {naming.form}",
            mentions=len(verdict.namings),
            evidence=document.text[start:end],
            alternatives=[Alternative(*self._genes[gene], share) for gene, share in verdict.alternatives],
            species=verdict.species,
        )


def _ranks(genes: NDArray[np.int64]) -> dict[int, int]:
    return dict(zip(genes.tolist(), range(1, len(genes) + 1), strict=True))


def _gene_mentions(document: Document) -> Sequence[Mention]:
    return [mention for mention in document.mentions if _GENE_LABEL.search(mention.label)]
