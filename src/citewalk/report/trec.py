"""An evaluation's rankings and answers, as trec_eval reads them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import polars as pl

from citewalk.predict.uptake import NO_GENE
from citewalk.studies.evaluation import Evaluation
from citewalk.studies.protocol import SMALL_PAPERS, Trial


def trec_files(evaluation: Evaluation) -> Iterator[tuple[str, Callable[[], str]]]:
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
