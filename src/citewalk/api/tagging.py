"""The graph's part in finding and linking gene names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Unpack

from citewalk.api.opened import Opened, PathLike
from citewalk.graph import stats, texts
from citewalk.graph.lookup import Lookup
from citewalk.ner.linking.results import LinkedPaper
from citewalk.ner.linking.settings import LinkOptions, LinkSettings
from citewalk.progress import Progress
from citewalk.studies.tagging.design import ExperimentOptions
from citewalk.text.document import Document

if TYPE_CHECKING:
    from citewalk.ner.genes.expectations import Expectations
    from citewalk.ner.linking.linker import Linker
    from citewalk.ner.tagger import Tagger
    from citewalk.predict.seeds import Names
    from citewalk.studies.tagging.results import Experiment


class Tagging(Opened):
    def __init__(self, db: str, progress: Progress) -> None:
        super().__init__(db, progress)
        self._linker_on = lru_cache(maxsize=1)(self._make_linker)

    def documents(self, papers: Names | None = None, *, full_text: bool = True) -> Iterator[Document]:
        """The titles, abstracts and any full text of these papers, or of all that have text."""
        from citewalk.predict.seeds import weighted

        lookup = self._lookup()
        ids = None if papers is None else [lookup.id_of("papers", typed) for typed, _ in weighted(papers)]
        return texts.documents(self._store, ids, full_text, self._progress)

    def labelled_abstracts(self) -> list[Document]:
        """The graph's abstracts with `Gene` mentions that follow from their curated genes, to train a tagger on."""
        return self._linker().label(list(self.documents(full_text=False)))

    def link(
        self, documents: Iterable[Document], tagger: Tagger | None = None, **options: Unpack[LinkOptions]
    ) -> Iterator[LinkedPaper]:
        """The genes of each document, by id. Nothing is written to the graph. `LinkOptions` describes the rest."""
        settings = LinkSettings(**options)
        tag = partial(tagger.tag, graph=self, hide_later=settings.hide_later) if tagger else None
        return self._linker().link(documents, tag, settings)

    def draft_genes(self, documents: Iterable[Document], *, before: int | None = None) -> dict[str, float]:
        """The genes that a draft names and a walk can start from, weighted by confidence, for `recommend`."""
        return self._linker().seeds(documents, self._recommender(before).snapshot)

    def expectations(self, hide_later: bool) -> Expectations:
        """The genes that documents' authors lead to, without their own gene links, and perhaps their years on."""
        return self._linker().expectations(hide_later)

    def graph_experiment(
        self, documents: Iterable[Document], *, out: PathLike | None = None, **options: Unpack[ExperimentOptions]
    ) -> Experiment:
        """Cross-validate taggers with and without graph features on labelled papers, and report to the folder `out`."""
        from citewalk.report import folder, graph_features
        from citewalk.studies.graph_features.experiment import experiment

        run = partial(experiment, documents, self._lookup(), options, self._store.name, self._progress)
        return folder.reported(run, graph_features.files, out, self._progress)

    def _linker(self) -> Linker:
        return self._linker_on(self._lookup())

    def _make_linker(self, lookup: Lookup) -> Linker:
        from citewalk.ner.linking.linker import Linker

        return Linker(lookup, partial(stats.taxa, self._store), self._progress)
