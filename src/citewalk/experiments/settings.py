"""The study of the thesis' section 2.2."""

from collections.abc import Iterable
from functools import partial

from citewalk.graph.walks.threads import Workers
from citewalk.ner.corpora.reading import PathLike
from citewalk.progress import Progress, no_progress
from citewalk.report import folder, settings
from citewalk.studies.settings.experiment import experiment
from citewalk.studies.settings.tokens import FEATURES
from citewalk.studies.tagging.design import Design
from citewalk.studies.tagging.results import Experiment
from citewalk.text.document import Document


def settings_experiment(
    target: Iterable[Document],
    source: Iterable[Document],
    *,
    out: PathLike | None = None,
    folds: int = 5,
    repeats: int = 1,
    seed: int = 2009,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Experiment:
    """Compare naive Bayes, MaxEnt and SVMs on the target's tokens in four settings, and report to the folder `out`."""
    design = Design.of({"features": FEATURES, "folds": folds, "repeats": repeats, "sizes": (), "seed": seed})
    run = partial(experiment, target, source, design, Workers(threads, progress))
    return folder.reported(run, settings.files, out, progress)
