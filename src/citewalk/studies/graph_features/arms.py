"""The dictionaries that each arm gives each paper. docs/graph-features.md explains the reading of the thesis."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.threads import Workers
from citewalk.ner.genes.expectations import TOP, Expectations
from citewalk.ner.genes.names import NO_GENE, GeneLists, GeneNames
from citewalk.studies.tagging.design import Split
from citewalk.studies.tagging.papers import Papers
from citewalk.text.codes import Ids
from citewalk.text.tokens import Tokens

LEXICAL, SUPERVISED, TRANSDUCTIVE, WHOLE = "CRF_LEX", "GRAPH_SUPERVISED", "GRAPH_TRANSDUCTIVE", "GRAPH_WHOLE"
FULL, POPULAR, SHUFFLED, LEAKY = "FULL_DICTIONARY", "POPULAR_GENES", "SHUFFLED_AUTHORS", "LEAKY_OWN_LINKS"
CONTROLS = (FULL, POPULAR, SHUFFLED)
ARMS = (LEXICAL, SUPERVISED, TRANSDUCTIVE, WHOLE, *CONTROLS, LEAKY)

_STAGE = "Asking the graph about the authors"
_Ranked = Mapping[str, GeneLists]
"""A row of genes for each paper."""


@dataclass(frozen=True, eq=False)
class Dictionaries:
    """Stands in for a graph before a tagger. Without `ranked`, every gene has the first rank."""

    names: GeneNames
    ranked: _Ranked | None

    def expectations(self, hide_later: bool) -> Self:
        return self

    def token_ranks(self, tokens: Tokens) -> Ids:
        if self.ranked is None:
            everything = np.arange(self.names.gene_count, dtype=np.int32)[np.newaxis]
            return self.names.token_ranks(tokens, everything).clip(max=1)
        return self.names.token_ranks(tokens, np.stack([self.ranked[str(item.paper)] for item in tokens.documents]))


def dictionaries(
    papers: Papers, lookup: Lookup, splits: Sequence[Split], seed: int, workers: Workers
) -> dict[Split, dict[str, Dictionaries]]:
    """For each split and each arm but the lexical one. The papers must be dated in the graph, and go by its ids."""
    workers.progress(_STAGE, 0.0)
    walks, names = _Walks(papers, lookup), GeneNames(lookup.snapshot.nodes["genes"])
    whole = walks.ranked(lookup.snapshot, papers, threads=workers.count)
    popular = {year: _most_popular(lookup.snapshot.before(year)) for year in set(walks.years.values())}
    common = {WHOLE: whole, FULL: None, POPULAR: {paper: popular[year] for paper, year in walks.years.items()}}
    found = {}

    def work(numbers: Iterator[int]) -> None:
        for split in map(splits.__getitem__, numbers):
            shuffled = _shuffled(whole, walks.years, np.random.default_rng([seed, split.repeat]))
            ranked = {**common, **walks.of_the_thesis(split), SHUFFLED: shuffled}
            found[split] = {arm: Dictionaries(names, ranked[arm]) for arm in ARMS if arm != LEXICAL}

    workers.share(work, range(len(splits)), _STAGE)
    return {split: found[split] for split in splits}


class _Walks:
    def __init__(self, papers: Papers, lookup: Lookup) -> None:
        self._papers, self._lookup = papers, lookup
        self._rows = {paper: lookup.row_of("papers", paper) for paper in papers}
        years = lookup.snapshot.nodes["papers"]["year"]
        self.years: dict[str, int] = {paper: years[row] for paper, row in self._rows.items()}

    def ranked(self, network: Snapshot, papers: Iterable[str], *, leaky: bool = False, threads: int = 1) -> _Ranked:
        expectations = Expectations(network, self._lookup, not leaky, leak_own_links=leaky, threads=threads)
        asked = list(papers)
        return dict(zip(asked, expectations.top_genes([self._papers[paper][0] for paper in asked]), strict=True))

    def of_the_thesis(self, split: Split) -> dict[str, _Ranked]:
        training, test = self._network(split.training, split.training), self._network(split.test, split.test)
        return {
            SUPERVISED: self.ranked(training, self._papers),
            TRANSDUCTIVE: self.ranked(self._network(self._papers, split.training), self._papers),
            LEAKY: {**self.ranked(training, split.training, leaky=True), **self.ranked(test, split.test, leaky=True)},
        }

    def _network(self, papers: Iterable[str], with_genes: Iterable[str]) -> Snapshot:
        """These papers' authors, the citations among them, and the genes of some."""
        snapshot, is_in, has_genes = self._lookup.snapshot, self._mask(papers), self._mask(with_genes)
        wrote, mentions, cites = (snapshot.relations[name] for name in ("wrote", "mentions", "cites"))
        kept = {
            "wrote": wrote.where(is_in[wrote.indices]),
            "mentions": mentions.where(has_genes[mentions.sources]),
            "cites": cites.where(is_in[cites.sources] & is_in[cites.indices]),
        }
        # The other relations are not walked, and would only slow each look at the past.
        none = {name: edges.where(np.zeros(len(edges.years), np.bool_)) for name, edges in snapshot.relations.items()}
        return replace(snapshot, relations=none | kept)

    def _mask(self, papers: Iterable[str]) -> NDArray[np.bool_]:
        return np.isin(np.arange(self._lookup.snapshot.count("papers")), [self._rows[paper] for paper in papers])


def _most_popular(past: Snapshot) -> GeneLists:
    genes = np.argsort(-past.papers_of_genes, kind="stable")[:TOP]
    return np.where(past.papers_of_genes[genes] > 0, genes, NO_GENE).astype(np.int32)


def _shuffled(ranked: _Ranked, years: Mapping[str, int], rng: np.random.Generator) -> _Ranked:
    """Each paper takes the list of another's authors: of its own year, or for one paper a year, of the last before.

    Authors of any year would have no past yet, or a list that had seen this paper's links.
    """
    order = sorted(rng.permutation(list(ranked)).tolist(), key=years.__getitem__)
    lists = [np.full(TOP, NO_GENE, np.int32), *(ranked[paper] for paper in order)]
    return dict(zip(order, lists, strict=False))
