"""The whole study of priors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from citewalk.errors import OptionError
from citewalk.graph.walks.threads import Workers
from citewalk.ner.settings import TrainSettings
from citewalk.studies.priors import findings
from citewalk.studies.priors.arms import Trainer
from citewalk.studies.priors.domains import Domains
from citewalk.studies.priors.leads import Curves
from citewalk.studies.priors.plan import Line, Plan
from citewalk.studies.tagging import results, runner
from citewalk.studies.tagging.design import Design, Split
from citewalk.studies.tagging.papers import Papers
from citewalk.studies.tagging.results import Experiment
from citewalk.text.document import Document

PERCENTS = (5, 25)
_WHOLE = 100


class PriorsExperiment(Experiment):
    def headline(self) -> pl.DataFrame:
        """Token F1 on the main target, by source, arm and percent of the training papers."""
        rows = self.tables["summary"].filter(target=self.manifest["domains"][0], scheme="token")
        return rows.with_columns(pl.format("f1_at_{}%", "percent").alias("percent")).pivot(
            "percent", index=["source", "arm"], values="f1"
        )


@dataclass(frozen=True, eq=False)
class _Target:
    name: str
    papers: Papers
    sources: Mapping[str, list[Document]]
    splits: Sequence[Split]
    percents: Mapping[int, int]
    """By number of training papers."""


def experiment(
    corpora: Mapping[str, Iterable[Document]],
    plan: Plan,
    source_labels: Sequence[str],
    most_tokens: int,
    design: Design,
    workers: Workers,
) -> Experiment:
    """The design's sizes are in percent of the training papers, since a paper may be an article or a tweet."""
    workers.progress("Looking for shared documents", 0.0)
    domains = Domains(corpora, source_labels, most_tokens, design.seed)
    targets = [_prepared(name, plan, domains, design) for name in plan.targets]  # so that bad input fails at once
    parts, notes = [], []
    curves: dict[str, dict[Line, Any]] = {scheme: {} for scheme in runner.SCHEMES}
    for number, target in enumerate(targets, 1):
        stage = f"Training for {target.name} ({number} of {len(targets)})"
        outcome = _outcome(target, plan, design.features[0], workers, stage)
        parts.append(_tables(target, plan, outcome, design.seed))
        notes += outcome.notes
        for scheme, f1 in zip(runner.SCHEMES, results.f1_and_draws(outcome, design.seed)[0], strict=True):
            for line in _lines(plan, target.name):
                curves[scheme][line] = dict(
                    zip(target.percents.values(), f1[outcome.arms.index(line.fit)], strict=True)
                )

    papers = {target.name: len(target.papers) for target in targets}
    tables = {name: pl.concat(part[name] for part in parts) for name in parts[0]}
    tables["comparisons"] = results.judged(tables["comparisons"]).drop("slice")
    tables["leads"] = pl.DataFrame(
        {"scheme": scheme, **line._asdict(), "other": other.arm, "other_source": other.source}
        | Curves(own, papers).lead([(line, other)])._asdict()
        for scheme, own in curves.items()
        for target in plan.targets
        for line, other in plan.pairs(target)
    )
    tables["findings"] = pl.DataFrame(
        {"scheme": scheme, **row}
        for scheme, own in curves.items()
        for row in findings.findings(plan, Curves(own, papers))
    )
    tables["samples"] = pl.DataFrame(domains.facts)
    manifest = {
        **results.manifest("priors", design, sorted({*design.sizes, _WHOLE})),
        "min_leaves": TrainSettings.min_leaves,
        "max_tokens": most_tokens,
        "domains": list(plan.domains),
        "related": [list(transfer) for transfer in plan.related],
        "surveyed": [list(transfer) for transfer in plan.surveyed],
        "samples": domains.facts,
    }
    if any(sample["tokens"] < sample["available_tokens"] for sample in domains.facts):
        domains.notes.append(f"Larger corpora are cut to about {most_tokens:,} tokens; --max-tokens changes that.")
    answer = list(findings.answer(plan, Curves(curves["token"], papers)))
    return PriorsExperiment(tables, manifest, [*domains.notes, *runner.one_of_each_kind(notes)], answer)


def check_percents(percents: Iterable[int]) -> None:
    if bad := [percent for percent in percents if not 1 <= percent <= _WHOLE]:
        raise OptionError(f"{bad[0]} is no percent of the training papers; give 1 to {_WHOLE}")


def _prepared(name: str, plan: Plan, domains: Domains, design: Design) -> _Target:
    papers, parts = domains.target(name), {transfer.source: plan.parts(transfer) for transfer in plan.of_target(name)}
    try:
        splits = design.splits(list(papers))
    except OptionError as error:
        raise OptionError(f"in {name}, {error}") from None
    texts = {part: domains.source(part, name) for part in plan.domains if any(part in own for own in parts.values())}
    sources = {source: [document for part in own for document in texts[part]] for source, own in parts.items()}
    most = max(len(split.training) for split in splits)
    percents = {max(round(most * percent / _WHOLE), 1): percent for percent in (*design.sizes, _WHOLE)}
    return _Target(name, papers, sources, splits, percents)


def _lines(plan: Plan, target: str) -> list[Line]:
    return [transfer.line(arm) for transfer in plan.of_target(target) for arm in plan.arms(transfer)]


def _outcome(target: _Target, plan: Plan, features: str, workers: Workers, stage: str) -> runner.Outcome:
    trainers = {}
    with runner.warnings_as_notes() as notes:
        for number, (source, documents) in enumerate(target.sources.items()):
            workers.progress(f"Training on the sources of {target.name}", number / len(target.sources))
            trainers[source] = Trainer.of(documents, features, workers.count)
    arms = {line.fit: partial(trainers[line.source].run, line.arm) for line in _lines(plan, target.name)}
    slices = {results.ALL: runner.everything}
    outcome = runner.cross_validate(target.papers, arms, target.splits, list(target.percents), slices, workers, stage)
    outcome.notes.extend(notes)
    return outcome


def _tables(target: _Target, plan: Plan, outcome: runner.Outcome, seed: int) -> dict[str, pl.DataFrame]:
    """The shared tables, in which each fit's name gives way to its target, source and arm."""
    pairs = list(plan.pairs(target.name))
    shared = results.tables(outcome, list(dict.fromkeys((line.fit, other.fit) for line, other in pairs)), seed)
    lines = pl.DataFrame({**line._asdict(), "fit": line.fit} for line in _lines(plan, target.name))
    compared = pl.DataFrame(
        {**line._asdict(), "other": other.arm, "other_source": other.source, "fit": line.fit, "other_fit": other.fit}
        for line, other in pairs
    )

    def named(names: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
        fits = {old: new for old, new in {"arm": "fit", "other": "other_fit"}.items() if old in table.columns}
        percent = pl.col("training_papers").replace_strict(target.percents)
        rows = table.rename(fits).select(percent.alias("percent"), pl.all())
        return names.join(rows, list(fits.values()), maintain_order="left_right").drop(fits.values())

    return {
        "summary": named(lines, shared["summary"]).drop("slice"),
        "comparisons": named(compared, shared["comparisons"]),
        "folds": results.folds(target.splits).select(pl.lit(target.name).alias("target"), pl.all()),
    }
