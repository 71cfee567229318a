"""The study of the thesis' chapters 4 and 5."""

from collections.abc import Iterable
from typing import Protocol

from citewalk.graph.walks.threads import Workers
from citewalk.ner.corpora.reading import PathLike
from citewalk.ner.genes.expectations import Expectations
from citewalk.progress import Progress, no_progress
from citewalk.report import folder, structure
from citewalk.studies.structure.experiment import experiment
from citewalk.studies.tagging.design import FEATURES, Design
from citewalk.studies.tagging.results import Experiment
from citewalk.text.document import Document


class _Graph(Protocol):
    def expectations(self, hide_later: bool) -> Expectations: ...


def structure_experiment(
    documents: Iterable[Document],
    *,
    out: PathLike | None = None,
    rich: bool = True,
    graph: _Graph | None = None,
    held_out: Iterable[str] = (),
    folds: int = 5,
    repeats: int = 1,
    seed: int = 2009,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Experiment:
    """Cross-validate frequency features and snippets on labelled full texts, and report to the folder `out`.

    `rich` adds two arms with the rich features, and a `graph` one with the genes that the authors lead to.
    The papers `held_out` are also scored on their own.
    """
    features = FEATURES if rich else "thesis"
    design = Design.of({"features": features, "folds": folds, "repeats": repeats, "sizes": (), "seed": seed})
    workers = Workers(threads, progress)

    def run() -> Experiment:
        return experiment(documents, design, held_out, graph.expectations(hide_later=True) if graph else None, workers)

    return folder.reported(run, structure.files, out, progress)
