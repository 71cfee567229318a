"""The public Python API: `citewalk.open(db)` and what hangs off it."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from citewalk.errors import CitewalkWarning, OptionError, QueryError
from citewalk.graph import edits, stats, texts
from citewalk.graph.bibliography import references
from citewalk.graph.gene_lists import gene_names
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.snapshot_cache import current_snapshot
from citewalk.graph.stores import open_store
from citewalk.graph.stores.base import Rows
from citewalk.graph.walks.threads import Workers
from citewalk.ner.linking.results import LinkedPaper
from citewalk.ner.linking.settings import LinkOptions, LinkSettings
from citewalk.predict import turned
from citewalk.predict.models import LEARNED, MODELS, TRAINED
from citewalk.predict.recommender import Recommender
from citewalk.predict.results import Recommendations
from citewalk.predict.seeds import Names, find_seeds, weighted
from citewalk.predict.settings import Options, Settings
from citewalk.predict.shelf import Shelf, TrainedModel
from citewalk.predict.turned import Expert, Reading
from citewalk.progress import Progress, no_progress
from citewalk.queries import guard
from citewalk.queries.library import find_named
from citewalk.studies.tagging.design import ExperimentOptions
from citewalk.text.document import Document

if TYPE_CHECKING:
    from citewalk.graph.load import LoadReport
    from citewalk.ner.genes.expectations import Expectations
    from citewalk.ner.linking.linker import Linker
    from citewalk.ner.tagger import Tagger
    from citewalk.studies.evaluation import Evaluation
    from citewalk.studies.own_rankers import OwnRanker
    from citewalk.studies.tagging.results import Experiment

DEFAULT_DB = "citewalk-db"
PathLike = str | os.PathLike[str]


def open(db: PathLike | None = None, *, progress: Progress = no_progress) -> "Graph":
    """Open a graph: a folder, or Neo4j's `bolt://` or `neo4j://` address.

    The default is `CITEWALK_DB`, or else `./citewalk-db`. Nothing is created until the first `ingest`.
    `progress(stage, share)` is called during long work.
    """
    return Graph(os.fspath(db or os.environ.get("CITEWALK_DB") or DEFAULT_DB), progress)


def read_list(path: PathLike) -> list[str]:
    """The entries of a file that has one a line, such as authors for `Graph.recommend_each`."""
    from citewalk.ingest import files, text

    with files.opened(Path(path)) as (stream, _):
        return text.read_list(stream)


class Graph:
    """An annotated citation network. Every call sees the latest finished load, whoever made it."""

    def __init__(self, db: str, progress: Progress) -> None:
        self._store = open_store(db)
        self._shelf = Shelf(self._store.model_folder)
        self._progress = progress
        self._snapshot: tuple[str, Snapshot] | None = None
        self._recommender_on = lru_cache(maxsize=4)(self._make_recommender)
        self._linker_on = lru_cache(maxsize=1)(self._make_linker)

    def __repr__(self) -> str:
        return f"citewalk.open({self._store.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def ingest(self, *paths: PathLike | Iterable[PathLike], replace: str | Iterable[str] = ()) -> "LoadReport":
        """Load files and folders, all or nothing. Formats are told from content.

        For each source named in `replace`, what these files say replaces what was loaded from it earlier.
        """
        from citewalk.graph.load import load  # its parsers would slow the start of every other command

        flat = [Path(path) for item in paths for path in ([item] if isinstance(item, str | os.PathLike) else item)]
        return load(self._store, flat, [replace] if isinstance(replace, str) else list(replace), self._progress)

    def restore(self) -> None:
        """Bring back whatever Cypher has deleted or changed of what was loaded. Additions stay."""
        from citewalk.graph.load import restore

        restore(self._store, self._progress)

    def refresh(self) -> None:
        """Take note of changes that other clients have made to the database."""
        edits.note_outside_changes(self._store, self._progress)
        self._recommender(None)

    def stats(self) -> dict[str, int]:
        """How many nodes and edges of each kind there are."""
        self._warn_if_unfinished()
        return stats.count(self._store)

    def query(self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> Rows:
        """Run one statement of Cypher, or one of `named_queries()`, whose parameters may be typed names."""
        parameters = parameters or {}
        if named := find_named(query):
            ids = named.bind(
                parameters, lambda node_type, typed: self._recommender(None).lookup.id_of(node_type, typed)
            )
            self._warn_if_unfinished()
            answers = [self._store.read(statement, ids) for statement in named.statements]
            return Rows(answers[0].columns, [row for answer in answers for row in answer.rows])
        guard.check(query, parameters, write)
        if write:
            return edits.run(self._store, query, parameters, self._progress)
        self._warn_if_unfinished()
        try:
            return self._store.read(query, parameters)
        except QueryError as error:
            raise guard.explained(error) from None

    def recommend(
        self,
        authors: Names = (),
        *,
        genes: Names = (),
        papers: Names = (),
        before: int | None = None,
        **options: Unpack[Options],
    ) -> Recommendations:
        """The genes that these authors, genes and papers lead to, taken together as one query.

        Each is a name, several names, or a mapping from names to weights. With `before`, only what is dated
        earlier than that year counts. `Options` describes the other arguments.

        Raises:
            UnknownNameError, AmbiguousNameError: with the `candidates`.
        """
        settings, recommender = Settings(**options), self._recommender(before)
        seeds = recommender.seeds(authors=authors, genes=genes, papers=papers)
        return recommender.together(seeds, settings, Workers(None, self._progress))

    def recommend_each(
        self,
        authors: Iterable[str] | None = None,
        *,
        genes: Names = (),
        papers: Names = (),
        before: int | None = None,
        threads: int | None = None,
        **options: Unpack[Options],
    ) -> Recommendations:
        """As `recommend`, with a query for each author, or for every author in the graph if None.

        `genes` and `papers` join each query. An author who is not found goes into `failures`, and the
        rest go on.
        """
        settings, workers = Settings(**options), Workers(threads, self._progress)
        recommender = self._recommender(before)
        names = [authors] if isinstance(authors, str) else authors
        return recommender.each(names, recommender.seeds(genes=genes, papers=papers), settings, workers)

    def read_genes(self, path: PathLike) -> list[str]:
        """The genes named in a list or table, as `candidates` for a `GeneFilter`."""
        from citewalk.ingest import files, text

        with files.opened(Path(path)) as (stream, _):
            return gene_names(text.read_list(stream), self._recommender(None).lookup)

    def train(self, model: str = LEARNED, *, before: int | None = None, threads: int | None = None) -> TrainedModel:
        """Train a model now and keep it. `recommend` does so by itself when it has to."""
        if model not in TRAINED:
            raise OptionError(f"{model!r} is no model that can be trained; choose from {', '.join(TRAINED)}")
        workers = Workers(threads, self._progress)
        trained = self._shelf.model(model, self._recommender(before).snapshot, workers, reuse="never")
        self._recommender_on.cache_clear()
        return trained

    def experts(
        self,
        genes: Names,
        *,
        top: int = 20,
        before: int | None = None,
        without_coauthors_of: Names = (),
        years: int = 5,
    ) -> list[Expert]:
        """The authors who know these genes best, with recent and focused work counting most.

        `without_coauthors_of` leaves out those people, and whoever wrote with them in their last `years` years.
        """
        recommender = self._recommender(before)
        seeds, avoided = recommender.seeds(genes=genes), recommender.seeds(authors=without_coauthors_of)
        chain = recommender.chain("full", turned.EXPERT_WALK)
        return turned.experts(recommender.snapshot, chain, seeds, avoided, years, top)

    def papers(self, names: Names, *, top: int = 20, before: int | None = None) -> list[Reading]:
        """A reading list for genes, authors or papers, without the authors' own papers."""
        recommender = self._recommender(before)
        seeds, chain = find_seeds(recommender.lookup, None, names), recommender.chain("full", turned.READING_WALK)
        return turned.reading_list(recommender.snapshot, chain, seeds, top, partial(references, self._store))

    def documents(self, papers: Names | None = None) -> Iterator[Document]:
        """The titles and abstracts of these papers, or of all that have any."""
        lookup = self._recommender(None).lookup
        ids = None if papers is None else [lookup.id_of("papers", typed) for typed, _ in weighted(papers)]
        return texts.documents(self._store, ids, self._progress)

    def labelled_abstracts(self) -> list[Document]:
        """The graph's abstracts with `Gene` mentions that follow from their curated genes, to train a tagger on."""
        return self._linker().label(list(self.documents()))

    def link(
        self, documents: Iterable[Document], tagger: "Tagger | None" = None, **options: Unpack[LinkOptions]
    ) -> Iterator[LinkedPaper]:
        """The genes of each document, by id. Nothing is written to the graph. `LinkOptions` describes the rest."""
        settings = LinkSettings(**options)
        tag = partial(tagger.tag, graph=self, hide_later=settings.hide_later) if tagger else None
        return self._linker().link(documents, tag, settings)

    def draft_genes(self, documents: Iterable[Document], *, before: int | None = None) -> dict[str, float]:
        """The genes that a draft names and a walk can start from, weighted by confidence, for `recommend`."""
        return self._linker().seeds(documents, self._recommender(before).snapshot)

    def expectations(self, hide_later: bool) -> "Expectations":
        """The genes that documents' authors lead to, without their own gene links, and perhaps their years on."""
        return self._linker().expectations(hide_later)

    def evaluate(
        self,
        years: int | Iterable[int],
        *,
        out: PathLike | None = None,
        top: int = 20,
        models: str | Iterable[str] = MODELS,
        rankers: "Mapping[str, OwnRanker | PathLike] | None" = None,
        seed: int = 2009,
        threads: int | None = None,
    ) -> "Evaluation":
        """Predict each year from the earlier ones with every model, and write the report to the folder `out`.

        `rankers` adds your own by name, each an object with a `rank` method or the path of a TREC run.
        """
        from citewalk.report import evaluation, folder  # plotting would slow the start of every other command
        from citewalk.studies.evaluation import Plan, evaluate

        plan, workers = Plan.of(years, top, seed, models, rankers or {}), Workers(threads, self._progress)
        run = partial(evaluate, self._recommender(None).snapshot, plan, self._shelf, workers, self._store.name)
        return folder.reported(run, evaluation.files, out, self._progress)

    def graph_experiment(
        self, documents: Iterable[Document], *, out: PathLike | None = None, **options: Unpack[ExperimentOptions]
    ) -> "Experiment":
        """Cross-validate taggers with and without graph features on labelled papers, and report to the folder `out`."""
        from citewalk.report import folder, graph_features
        from citewalk.studies.graph_features.experiment import experiment

        run = partial(experiment, documents, self._recommender(None).lookup, options, self._store.name, self._progress)
        return folder.reported(run, graph_features.files, out, self._progress)

    def _recommender(self, before: int | None) -> Recommender:
        if self._snapshot is None or self._snapshot[0] != self._store.revision():
            self._recommender_on.cache_clear()
            self._snapshot = current_snapshot(self._store, self._progress)
        return self._recommender_on(self._snapshot[1], before)

    def _make_recommender(self, snapshot: Snapshot, before: int | None) -> Recommender:
        return Recommender(snapshot if before is None else snapshot.before(before), self._shelf, self._annotated_genes)

    def _linker(self) -> "Linker":
        return self._linker_on(self._recommender(None).lookup)

    def _make_linker(self, lookup: Lookup) -> "Linker":
        from citewalk.ner.linking.linker import Linker  # Numba would slow the start of every other command

        return Linker(lookup, partial(stats.taxa, self._store), self._progress)

    def _annotated_genes(self, term: str) -> list[tuple[str, int | None]]:
        return [(row["gene_id"], row["first_year"]) for row in self.query("term-genes", {"term": term})]

    def _warn_if_unfinished(self) -> None:
        if self._store.is_unfinished():
            message = f"a load into {self._store.name} is still running or was interrupted, so this may be partial"
            warnings.warn(message, CitewalkWarning, stacklevel=3)
