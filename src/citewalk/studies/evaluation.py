"""The whole link-prediction study, for one test year or several."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import index
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from citewalk.errors import OptionError
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import UNDATED, Snapshot
from citewalk.graph.walks.options import WalkOptions
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import last_complete_year
from citewalk.predict.models import MODELS, check_model
from citewalk.predict.shelf import Shelf
from citewalk.predict.uptake import NO_GENE, Uptake
from citewalk.studies import protocol, statistics, tables
from citewalk.studies.findings import findings
from citewalk.studies.own_rankers import OwnRanker, TrecRun, check_names
from citewalk.studies.protocol import Trial
from citewalk.studies.study import Study, graph_facts, versions
from citewalk.studies.tagging.design import check_seed
from citewalk.studies.trials import YearRun

MOST_YEARS, LARGEST_TOP = 30, 1_000


@dataclass(frozen=True)
class Plan:
    years: list[int]
    top: int
    seed: int
    models: Sequence[str]
    own: Mapping[str, OwnRanker | Path]

    def __post_init__(self) -> None:
        if not 1 <= len(self.years) <= MOST_YEARS or not all(0 < year < UNDATED for year in self.years):
            raise OptionError(f"give 1 to {MOST_YEARS} test years, such as 2006 or 2003-2006")
        if not 1 <= self.top <= LARGEST_TOP:
            raise OptionError(f"top is {self.top}; give 1 to {LARGEST_TOP:,}")
        check_seed(self.seed)
        if not (self.models or self.own):
            raise OptionError("there is nothing to evaluate; name a model or give a ranker")
        for model in self.models:
            check_model(model, WalkOptions())
        check_names(self.own)

    @classmethod
    def of(
        cls,
        years: int | Iterable[int],
        top: int,
        seed: int,
        models: str | Iterable[str],
        rankers: Mapping[str, OwnRanker | str | os.PathLike[str]],
    ) -> Self:
        own = {name: Path(item) if isinstance(item, str | os.PathLike) else item for name, item in rankers.items()}
        distinct = sorted(set(map(index, years if isinstance(years, Iterable) else [years])))
        return cls(distinct, index(top), index(seed), [models] if isinstance(models, str) else list(models), own)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Study):
    """The tables are `summary`, `comparisons`, `queries` and so on."""

    trials: list[Trial]

    def __repr__(self) -> str:
        return f"<Evaluation of {self.manifest['years']}: {', '.join(self.tables)}>"

    def headline(self, test: str = protocol.NEW_GENES, authors: str = "all") -> pl.DataFrame:
        """A row for each model with its mean of each measure, best MAP first."""
        rows = self.tables["summary"].filter(test=test, authors=authors)
        wide = rows.pivot("measure", list(protocol.MEASURES), index=["model", "queries"], values="mean")
        return wide.sort("map", descending=True, maintain_order=True)


def evaluate(snapshot: Snapshot, plan: Plan, shelf: Shelf, workers: Workers, db: str) -> Evaluation:
    runs = [YearRun(Uptake(snapshot, year), plan.top, plan.seed, workers) for year in plan.years]
    for run in runs:  # a wrong year fails before the long work
        protocol.query_authors(run.uptake)
    lookup = Lookup(snapshot)
    own = {
        name: TrecRun(item, lookup, plan.years) if isinstance(item, Path) else item for name, item in plan.own.items()
    }
    models = [model for model in MODELS if model in plan.models]
    trials: list[Trial] = []
    notes = []
    for run in runs:
        trials += run.trials(models, own, shelf)
        # The first year has the least history, and a model has to answer in every year to be compared.
        if run.untrainable:
            notes.append(f"Left out for too little history before {run.uptake.year}: {', '.join(run.untrainable)}.")
            models = [model for model in models if model not in run.untrainable]
    trials = _with_common_models(trials)
    for name in own:
        first_places = np.concatenate([t.rankings[name][:, 0] for t in trials if t.test == protocol.NEW_GENES])
        if missing := np.count_nonzero(first_places == NO_GENE):
            notes.append(
                f"{name} lists no new gene for {missing:,} of {len(first_places):,} queries, which score zero."
            )
    if plan.years[-1] > (last_complete_year(snapshot) or 0):
        notes.append(f"The graph covers {plan.years[-1]} thinly or in part, so its figures rest on few papers.")
    workers.progress("Working out the statistics", 0.0)
    return Evaluation(_tables(snapshot, trials, plan), _manifest(snapshot, plan, runs, own, db), notes, trials)


def _with_common_models(trials: list[Trial]) -> list[Trial]:
    for trial in trials:
        peers = [other for other in trials if other.test == trial.test]
        for model in [model for model in trial.rankings if any(model not in peer.rankings for peer in peers)]:
            del trial.rankings[model]
    return [trial for trial in trials if trial.rankings]


def _tables(snapshot: Snapshot, trials: list[Trial], plan: Plan) -> dict[str, pl.DataFrame]:
    scores = pl.concat(trial.scores() for trial in trials)
    main, small = ([t for t in trials if t.test == test] for test in (protocol.NEW_GENES, protocol.SMALL_PAPERS))
    summary, comparisons = tables.summary_and_comparisons(scores, plan.seed)
    cohorts = tables.cohorts(main, small)
    papers = snapshot.nodes["papers"].filter(pl.col("year") <= plan.years[-1])
    return {
        "summary": summary,
        "comparisons": comparisons,
        "queries": scores,
        "breakdowns": tables.breakdowns(scores, plan.seed),
        "popularity": tables.by_gene_popularity(main),
        "coverage": tables.coverage(main),
        "cohorts": cohorts,
        "findings": findings(summary, comparisons, cohorts),
        "papers-by-year": papers.group_by("year").len("papers").sort("year"),
    }


def _manifest(
    snapshot: Snapshot, plan: Plan, runs: list[YearRun], own: Mapping[str, OwnRanker], db: str
) -> dict[str, Any]:
    return {
        "years": plan.years,
        "top": plan.top,
        "seed": plan.seed,
        "resamples": statistics.RESAMPLES,
        "large_paper": protocol.LARGE_PAPER,
        "inputs": graph_facts(snapshot.before(plan.years[-1] + 1), db),
        "walk": {"restart": WalkOptions().restart, "tolerance": WalkOptions().tolerance},
        "trained": [
            {"model": model.name, "test_year": run.uptake.year, "trained_through": model.through, **model.settings}
            for run in runs
            for model in run.trained
        ],
        "own_rankers": {
            name: {"run": str(plan.own[name]), "sha256": ranker.sha256}
            if isinstance(ranker, TrecRun)
            else {"class": type(ranker).__qualname__}
            for name, ranker in own.items()
        },
        "versions": versions(),
    }
