"""Trained models on disk, one file for each model and last year of training, apart from any snapshot."""

import warnings
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from citewalk.errors import CitewalkWarning, StoreError, TooLittleHistoryError
from citewalk.graph.snapshot import RELATIONS, Snapshot
from citewalk.graph.stores.files import locked, publish
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import History, last_complete_year
from citewalk.predict.interface import Parameters, Ranker
from citewalk.predict.models import TRAINED

MODEL_FORMAT = 1
"""Of the files, and of the features that their weights refer to."""

Reuse = Literal["similar data", "same data", "never"]

_DRIFT = 0.1  # the share by which a relation may grow or shrink, in the years trained on, before a model is stale
_SLACK = 200  # edges


class TrainedModel(NamedTuple):
    name: str
    through: int
    """The last year that it has seen."""
    path: Path
    parameters: Parameters

    def ranker(self, snapshot: Snapshot) -> Ranker:
        return TRAINED[self.name].load(snapshot, self.parameters)

    @property
    def settings(self) -> dict[str, float | str]:
        """Its single values, such as those that tuning chose."""
        values = {name: value.item() for name, value in self.parameters.items() if value.ndim == 0}
        del values["format"], values["data"]
        return {name: "none" if value == np.inf else value for name, value in values.items()}


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def model(self, name: str, snapshot: Snapshot, workers: Workers, reuse: Reuse = "similar data") -> TrainedModel:
        """The model for the snapshot's last complete year, trained now if need be. It never saw a later year."""
        through = last_complete_year(snapshot)
        if through is None:
            raise TooLittleHistoryError
        path, seen = self._folder / f"{name}-through-{through}.npz", snapshot.before(through + 1)

        parameters = _stored(path, seen, reuse)
        if parameters is None:
            with ExitStack() as stack:
                if (obstacle := self._lock(stack, workers)) and reuse == "never":
                    self._cannot_keep(obstacle, reuse)  # before the long work
                # Another process may have trained it while this one waited.
                parameters = _stored(path, seen, reuse)
                if parameters is None:
                    parameters = _fit(name, seen, through, workers)
                    if obstacle := obstacle or _write(parameters, path):
                        self._cannot_keep(obstacle, reuse)
        return TrainedModel(name, through, path, parameters)

    def _cannot_keep(self, obstacle: str, reuse: Reuse) -> None:
        """Keeping the model is the point of training on command. Any other call can answer without."""
        message = f"cannot keep the model in {self._folder} ({obstacle}); make that folder writable"
        if reuse == "never":
            raise StoreError(message)
        warnings.warn(f"{message}, or each run will train it", CitewalkWarning, stacklevel=3)

    def _lock(self, stack: ExitStack, workers: Workers) -> str | None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(self._folder / "lock", workers.progress))
        except OSError as error:
            return error.strerror
        return None


def _fit(name: str, seen: Snapshot, through: int, workers: Workers) -> Parameters:
    about = {"format": MODEL_FORMAT, "edges": _edges(seen), "data": History(seen).digest()}
    return TRAINED[name].fit(seen, through, workers) | {key: np.array(value) for key, value in about.items()}


def _stored(path: Path, seen: Snapshot, reuse: Reuse) -> Parameters | None:
    parameters = None if reuse == "never" else _read(path)
    return parameters if parameters and _serves(parameters, seen, reuse) else None


def _serves(parameters: Parameters, seen: Snapshot, reuse: Reuse) -> bool:
    if reuse == "same data":
        return bool(parameters["data"] == History(seen).digest())
    return bool(np.allclose(_edges(seen), parameters["edges"], rtol=_DRIFT, atol=_SLACK))


def _edges(snapshot: Snapshot) -> list[int]:
    return [len(snapshot.relations[name].indices) for name in RELATIONS]


def _read(path: Path) -> Parameters | None:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            parameters, version = dict(arrays), int(arrays["format"])
    except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None  # not there yet, or damaged: either way training gives it again
    if version > MODEL_FORMAT:
        raise StoreError(
            f"{path} has format {version}, and this citewalk reads up to {MODEL_FORMAT}; "
            "upgrade citewalk, or replace it with `citewalk train`"
        )
    return parameters


def _write(parameters: Parameters, path: Path) -> str | None:
    """What went wrong, if anything."""
    try:
        with (draft := path.with_name("draft")).open("wb") as file:
            np.savez(file, allow_pickle=False, **parameters)
        publish(draft, path)
    except OSError as error:
        return error.strerror
    return None
