"""The study of the thesis' chapter 3."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from citewalk.graph.walks.threads import Workers
from citewalk.ner.corpora.reading import PathLike
from citewalk.progress import Progress, no_progress
from citewalk.report import folder, priors
from citewalk.studies.priors.domains import MOST_TOKENS
from citewalk.studies.priors.experiment import PERCENTS, check_percents, experiment
from citewalk.studies.priors.plan import Plan
from citewalk.studies.tagging.design import Design
from citewalk.studies.tagging.results import Experiment
from citewalk.text.document import Document


def priors_experiment(
    target: Iterable[Document],
    sources: Mapping[str, Iterable[Document]] | Iterable[Document],
    *,
    out: PathLike | None = None,
    name: str = "target",
    source_labels: Sequence[str] = (),
    genres: Iterable[Iterable[str]] = (),
    also_targets: Iterable[str] = (),
    features: str = "thesis",
    percents: Sequence[int] = PERCENTS,
    max_tokens: int = MOST_TOKENS,
    folds: int = 2,
    repeats: int = 2,
    seed: int = 2009,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Experiment:
    """Draw learning curves under each prior, and report to the folder `out`.

    `sources` is one corpus, or several by name, and `name` is the target's. The target learns from each source and from
    all of them joined, and so do the sources named in `also_targets`. Each of the `genres` names domains that learn
    from each other under every prior. Without any, the target does so from the first source.
    """
    named = dict(sources) if isinstance(sources, Mapping) else {"source": sources}
    plan = Plan.of(name, list(named), genres, also_targets)
    check_percents(percents)
    design = Design.of({"features": features, "folds": folds, "repeats": repeats, "sizes": percents, "seed": seed})
    corpora, workers = {name: target, **named}, Workers(threads, progress)
    run = partial(experiment, corpora, plan, source_labels, max_tokens, design, workers)
    return folder.reported(run, priors.files, out, progress)
