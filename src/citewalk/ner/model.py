"""What training gives, and its one file: a zip of JSON and Parquet. docs/tagging.md lists the members."""

import io
import json
import os
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from polars.exceptions import PolarsError

from citewalk.errors import InputFileError, OptionError
from citewalk.graph.stores.files import publish
from citewalk.ner.crf.design import Table
from citewalk.ner.crf.kernels import table_of
from citewalk.ner.crf.objective import Vector
from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.rescoring import Rescorer

FORMAT = 1
_HEADER, _MARK = "model.json", "citewalk_tagger"
_WEIGHTS = pl.Schema({"feature": pl.UInt32, "tag": pl.UInt16, "weight": pl.Float32})
_DICTIONARIES = pl.Schema({"name": pl.String, "entry": pl.String})
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, LookupError, TypeError, zipfile.BadZipFile, PolarsError)


@dataclass(frozen=True, eq=False)
class Model:
    labels: list[str]
    extractor: Extractor
    uses_graph: bool
    vocabulary: Vocabulary
    weights: pl.DataFrame  # feature, tag, weight
    transitions: Vector
    rescorer: Rescorer | None
    documents: pl.DataFrame  # `fingerprints` of the training set
    training: dict[str, Any]  # settings and counts, for people to read

    @cached_property
    def table(self) -> Table:
        table: Table = table_of(len(self.vocabulary), len(self.transitions), *(c.to_numpy() for c in self.weights))
        return table


def check_target(path: Path) -> None:
    """Fail before the long work, and never write over anything but a model."""
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise OptionError(f"{path.parent} is no folder that can be written to; give another place for the model")
    if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_zip_opening_with(path, _MARK))):
        raise OptionError(f"{path} exists and is no citewalk tagger; give another name for the model")


def is_model(path: Path) -> bool:
    """Whole or damaged."""
    return path.is_file() and os.access(path, os.R_OK) and _is_zip_opening_with(path, _HEADER)


def _is_zip_opening_with(path: Path, name: str) -> bool:
    with path.open("rb") as file:
        head = file.read(128)
    return head.startswith(b"PK") and name.encode() in head


def save(model: Model, path: Path) -> None:
    check_target(path)
    extractor = model.extractor
    header = {
        _MARK: FORMAT,
        "labels": model.labels,
        "features": extractor.features,
        "freq": extractor.freq,
        "graph": model.uses_graph,
        "rescores": model.rescorer is not None,
        "training": model.training,
        "transitions": model.transitions.tolist(),
    }
    entries = [(name, entry) for name, listed in extractor.dictionaries.items() for entry in listed]
    tables = {
        "features": model.vocabulary.names,
        "weights": model.weights.cast(_WEIGHTS),
        "dictionaries": pl.DataFrame(entries, _DICTIONARIES, orient="row"),
        "documents": model.documents,
    } | ({"clusters": extractor.clusters.table} if extractor.clusters else {})
    if model.rescorer:
        tables |= {
            "span-features": model.rescorer.vocabulary.names,
            "span-weights": model.rescorer.weights.cast(_WEIGHTS),
        }
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            # A bare ZipInfo has a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header))
            for name, table in tables.items():
                table.write_parquet(buffer := io.BytesIO())
                archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), buffer.getvalue())
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path) -> Model:
    if path.is_fifo():
        raise InputFileError(path, None, "this is a pipe; give the model's file")
    try:
        opens_well = _is_zip_opening_with(path, _HEADER)  # the mark is out of sight in a model that was zipped again
    except OSError as error:
        raise InputFileError(path, None, f"cannot be read ({error.strerror}); give a model from `ner train`") from None
    if not opens_well:
        raise InputFileError(path, None, "this is no citewalk tagger; give a model from `ner train`, before the input")
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(_HEADER))
            if header[_MARK] > FORMAT:
                cause = f"the model has format {header[_MARK]}, but this citewalk reads {FORMAT}; upgrade citewalk"
                raise InputFileError(path, None, cause)
            return _parsed(header, archive)
    except _DAMAGE as error:
        cause = f"the model is cut off or damaged ({error}); copy it again, or train a new one"
        raise InputFileError(path, None, cause) from None


def _parsed(header: dict[str, Any], archive: zipfile.ZipFile) -> Model:
    def table(name: str) -> pl.DataFrame:
        return pl.read_parquet(archive.read(f"{name}.parquet"))

    features, labels = header["features"], header["labels"]
    dictionaries = dict(table("dictionaries").group_by("name", maintain_order=True).agg("entry").iter_rows())
    model = Model(
        labels,
        Extractor(features, dictionaries, Clusters(table("clusters")) if features == "rich" else None, header["freq"]),
        header["graph"],
        Vocabulary(table("features").select("template", "value")),
        table("weights"),
        np.array(header["transitions"], np.float32).reshape(4 * len(labels) + 1, 4 * len(labels) + 1),
        Rescorer(Vocabulary(table("span-features")), table("span-weights"), len(labels))
        if header["rescores"]
        else None,
        table("documents"),
        header["training"],
    )
    numbers = [model.table, model.transitions, *([model.rescorer.table] if model.rescorer else [])]
    if not all(np.isfinite(part).all() for part in numbers):
        raise ValueError("a weight is not a number")
    return model
