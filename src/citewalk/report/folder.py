"""Write a study's folder: the page, the tables, TREC files and the manifest."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from citewalk.errors import OptionError
from citewalk.predict.uptake import NO_GENE
from citewalk.report.page import render
from citewalk.spreadsheets import delimited
from citewalk.studies.evaluation import Evaluation
from citewalk.studies.protocol import SMALL_PAPERS, Trial

_MANIFEST = "manifest.json"
_MARK = "citewalk_evaluation"


def check_folder(folder: Path) -> None:
    """Fail before the long work unless the folder is new, empty or an earlier study's."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise OptionError(f"{nearest} is a file, but a report is a folder; give another --out")
    if not os.access(nearest, os.W_OK):
        raise OptionError(f"{nearest} is not writable; give another --out")
    if (
        folder.exists()
        and not _earlier_files(folder)
        and any(not path.name.startswith(".") for path in folder.iterdir())
    ):
        raise OptionError(f"{folder} holds files that are not from a citewalk report; give a new or empty folder")


def write_folder(evaluation: Evaluation, folder: Path) -> None:
    """Replaces an earlier study's files, and leaves any others."""
    check_folder(folder)
    # Each text is made as it is written, since long rankings fill gigabytes.
    texts = dict(_trec_files(evaluation))
    texts["report.html"] = partial(render, evaluation)
    for name, table in evaluation.tables.items():
        texts |= {f"{name}.csv": partial(delimited, table), f"{name}.json": table.write_json}
    stale = _earlier_files(folder) - set(texts)
    for path in [path for path in folder.rglob("*") if path.relative_to(folder).as_posix() in stale]:
        path.unlink()
    manifest = {_MARK: 1, **evaluation.manifest, "notes": evaluation.notes, "files": sorted(texts)}
    for name, text in {_MANIFEST: lambda: json.dumps(manifest, indent=2) + "\n", **texts}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text(), encoding="utf-8")


def _earlier_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        return set(manifest["files"]) if _MARK in manifest else set()
    except (OSError, ValueError, TypeError, KeyError):
        return set()


def _trec_files(evaluation: Evaluation) -> Iterator[tuple[str, Callable[[], str]]]:
    is_rolled = len(evaluation.manifest["years"]) > 1

    def qrels(trials: list[Trial]) -> str:
        links = [(trial, trial.answers.tocoo()) for trial in trials]
        pairs = pl.concat(_pairs(trial, edges.row, edges.col, is_rolled) for trial, edges in links)
        return _lines(pairs, "query", pl.lit("0"), "gene", pl.lit("1"))

    def run(trials: list[Trial], model: str) -> str:
        pairs = pl.concat(_run(trial, model, is_rolled) for trial in trials)
        # trec_eval orders by score alone, so the score is the rank turned round.
        score = evaluation.manifest["top"] + 1 - pl.col("rank")
        return _lines(pairs, "query", pl.lit("Q0"), "gene", "rank", score, pl.lit(model))

    for test in dict.fromkeys(trial.test for trial in evaluation.trials):
        trials = [trial for trial in evaluation.trials if trial.test == test]
        yield f"trec/{test}/qrels.txt", partial(qrels, trials)
        for model in trials[0].rankings if test != SMALL_PAPERS else ():  # which scores the main test's runs
            yield f"trec/{test}/{model}.run", partial(run, trials, model)


def _run(trial: Trial, model: str, is_rolled: bool) -> pl.DataFrame:
    queries, places = np.nonzero(trial.rankings[model] != NO_GENE)
    return _pairs(trial, queries, trial.rankings[model][queries, places], is_rolled).with_columns(rank=places + 1)


def _pairs(trial: Trial, queries: np.ndarray, genes: np.ndarray, is_rolled: bool) -> pl.DataFrame:
    nodes, prefix = trial.uptake.past.nodes, f"{trial.uptake.year}:" if is_rolled else ""
    pairs = pl.DataFrame({"query": nodes["authors"]["id"][trial.authors[queries]], "gene": nodes["genes"]["id"][genes]})
    return pairs.with_columns(query=prefix + pl.col("query"))


def _lines(table: pl.DataFrame, *fields: str | pl.Expr) -> str:
    return str(table.select((pl.concat_str(fields, separator=" ") + "\n").str.join()).item())
