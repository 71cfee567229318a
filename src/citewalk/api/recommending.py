"""Rankings of genes, authors and papers, and their study."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Unpack

from citewalk.api.opened import Opened, PathLike
from citewalk.errors import OptionError
from citewalk.graph.bibliography import references
from citewalk.graph.walks.threads import Workers

if TYPE_CHECKING:
    from citewalk.predict.results import Recommendations
    from citewalk.predict.seeds import Names
    from citewalk.predict.settings import Options
    from citewalk.predict.shelf import TrainedModel
    from citewalk.predict.turned import Expert, Reading
    from citewalk.studies.evaluation import Evaluation
    from citewalk.studies.own_rankers import OwnRanker


class Recommending(Opened):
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
        from citewalk.predict.settings import Settings

        settings = Settings(**options)
        recommender = self._recommender(before, settings.include_retracted)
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
        from citewalk.predict.settings import Settings

        settings, workers = Settings(**options), Workers(threads, self._progress)
        recommender = self._recommender(before, settings.include_retracted)
        names = [authors] if isinstance(authors, str) else authors
        return recommender.each(names, recommender.seeds(genes=genes, papers=papers), settings, workers)

    def train(self, model: str = "learned", *, before: int | None = None, threads: int | None = None) -> TrainedModel:
        """Train a model now and keep it. `recommend` does so by itself when it has to."""
        from citewalk.predict.models import TRAINED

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
        from citewalk.predict import turned

        recommender = self._recommender(before)
        seeds, avoided = recommender.seeds(genes=genes), recommender.seeds(authors=without_coauthors_of)
        chain = recommender.chain("full", turned.EXPERT_WALK)
        return turned.experts(recommender.snapshot, chain, seeds, avoided, years, top)

    def papers(self, names: Names, *, top: int = 20, before: int | None = None) -> list[Reading]:
        """A reading list for genes, authors or papers, without the authors' own papers."""
        from citewalk.predict import turned
        from citewalk.predict.seeds import find_seeds

        recommender = self._recommender(before)
        seeds, chain = find_seeds(recommender.lookup, None, names), recommender.chain("full", turned.READING_WALK)
        return turned.reading_list(recommender.snapshot, chain, seeds, top, partial(references, self._store))

    def evaluate(
        self,
        years: int | Iterable[int],
        *,
        out: PathLike | None = None,
        top: int = 20,
        models: str | Iterable[str] | None = None,
        rankers: Mapping[str, OwnRanker | PathLike] | None = None,
        seed: int = 2009,
        threads: int | None = None,
    ) -> Evaluation:
        """Predict each year from the earlier ones with `models` (default all), and report to the folder `out`.

        `rankers` adds your own by name, each an object with a `rank` method or the path of a TREC run.
        """
        from citewalk.predict.models import MODELS
        from citewalk.report import evaluation, folder
        from citewalk.studies.evaluation import Plan, evaluate

        plan = Plan.of(years, top, seed, MODELS if models is None else models, rankers or {})
        workers = Workers(threads, self._progress)
        run = partial(evaluate, self._current_snapshot(), plan, self._shelf, workers, self._store.name)
        return folder.reported(run, evaluation.files, out, self._progress)
