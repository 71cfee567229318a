"""The cells of table 2.4: each method in each setting that it suits."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.studies.settings import bayes, maxent, svm
from citewalk.studies.settings.task import Labelled, Learner, Mask, Task
from citewalk.studies.settings.tokens import labelled_rows, tagged
from citewalk.studies.tagging.design import Split
from citewalk.studies.tagging.papers import Papers, documents_of
from citewalk.studies.tagging.runner import Arm
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

INDUCTION, TRANSDUCTIVE, RELAXED, INDUCTIVE = SETTINGS = (
    "Induction",
    "TransductTransfer",
    "RelaxTransductTransfer",
    "InductTransfer",
)
MAXENT, MAXENT_EM, CHELBA, DAUME = "MaxEnt", "MaxEnt-EM", "Chelba-Acero", "Daumé"
ISVM, TSVM, NB_ML, NB_EM = "ISVM", "TSVM", "NB-ML", "NB-EM"

METHODS: dict[str, tuple[Learner, Sequence[str]]] = {
    MAXENT: (maxent.basic, SETTINGS),
    MAXENT_EM: (maxent.pseudo_labelled, (TRANSDUCTIVE, RELAXED)),
    CHELBA: (maxent.chelba_acero, (INDUCTIVE,)),
    DAUME: (maxent.daume, (INDUCTIVE,)),
    ISVM: (svm.inductive, SETTINGS),
    TSVM: (svm.transductive, SETTINGS),
    NB_ML: (bayes.maximum_likelihood, SETTINGS),
    NB_EM: (bayes.expectation_maximisation, (TRANSDUCTIVE, RELAXED)),
}


class Cell(NamedTuple):
    method: str
    setting: str

    def __str__(self) -> str:
        return f"{self.method} in {self.setting}"


CELLS = [Cell(method, setting) for method, (_, settings) in METHODS.items() for setting in settings]


class Domains:
    """The tokens of a source and a target, dealt out as in table 2.3."""

    def __init__(self, papers: Papers, source: list[Document]) -> None:
        tokens = Tokens.of([*documents_of(papers, papers), *source])
        bounds = tokens.document_bounds[np.cumsum([0, *map(len, papers.values())])]
        rows = labelled_rows(tokens)
        self._rows_of = dict(zip(papers, map(np.arange, bounds[:-1], bounds[1:]), strict=True))
        self.target, self.source = (rows.take(part) for part in np.split(np.arange(len(tokens)), [bounds[-1]]))
        self._nothing = rows.take(np.arange(0))
        self._answers_without_labels = cache(self._learn_without_labels)

    def arms(self) -> dict[str, Arm]:
        return {str(cell): partial(self._run, cell) for cell in CELLS}

    def _run(self, cell: Cell, split: Split, training: list[Document], test: list[Document]) -> Iterable[Document]:
        tested = self._rows(split.test)
        if cell.setting in (TRANSDUCTIVE, RELAXED):
            return tagged(test, self._answers_without_labels(cell)[tested])
        source = self.source if cell.setting == INDUCTIVE else self._nothing
        labelled = self.target.take(self._rows(split.training))
        return tagged(test, _answers(cell, Task(source, labelled, self.target.features[tested])))

    def _learn_without_labels(self, cell: Cell) -> Mask:
        """The whole target is the test, as in the thesis, so one fit serves all folds."""
        share = self.target.share if cell.setting == RELAXED else None
        return _answers(cell, Task(self.source, self._nothing, self.target.features, share))

    def _rows(self, papers: Iterable[str]) -> NDArray[np.intp]:
        return np.concatenate([self._rows_of[paper] for paper in papers])


def _answers(cell: Cell, task: Task) -> Mask:
    if not (task.test.shape[0] and has_both_classes(task.labelled)):
        return np.full(task.test.shape[0], task.labelled.is_name.any())
    learner, _ = METHODS[cell.method]
    return learner(task)


def has_both_classes(labelled: Labelled) -> bool:
    return bool(labelled.is_name.any() and not labelled.is_name.all())
