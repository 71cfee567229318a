"""The same problem, solved by CRFsuite."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pycrfsuite

from citewalk.ner.crf.objective import Problem
from citewalk.ner.crf.optimiser import Optimum, Stop
from citewalk.ner.crf.team import even_parts

_TOKENS_AT_ONCE = 20_000


def loaded_trainer(problem: Problem, variance: float, l1: float, stop: Stop) -> Any:
    parameters = {"c1": l1, "c2": 1 / (2 * variance), "feature.possible_transitions": True}
    parameters |= {"delta": stop.tolerance, "max_iterations": stop.most_iterations}
    parameters["feature.minfreq"] = -1e300  # or it drops the features whose strengths sum to less than 0
    trainer = type("Trainer", (pycrfsuite.Trainer,), {})("lbfgs", parameters, verbose=False)
    for items, tags in _sequences(problem):
        trainer.append(items, tags)
    return trainer


def _sequences(problem: Problem) -> Iterator[tuple[list[dict[bytes, float]], list[str]]]:
    names = np.array([b"%d" % feature for feature in range(problem.design.feature_count)], object)
    # CRFsuite has weights only for the pairs that it has seen. Strength 0 shows it ours, and teaches it nothing.
    features, tags = problem.pairs
    for tag in range(problem.tag_count):
        yield [dict.fromkeys(names[features[tags == tag]], 0.0)], [str(tag)]
    own, uses, shared, _ = problem.factors
    for part in even_parts(problem.bounds, _TOKENS_AT_ONCE):
        bounds = problem.bounds[part.start : part.stop + 1]
        tokens = slice(bounds[0], bounds[-1])
        matrix = (own[tokens] + uses[tokens] @ shared).tocsr()
        keys, strengths = names[matrix.indices].tolist(), matrix.data.tolist()
        items = [dict(zip(keys[a:b], strengths[a:b], strict=True)) for a, b in pairwise(matrix.indptr.tolist())]
        tag_names = problem.tags[tokens].astype(str).tolist()
        yield from ((items[a:b], tag_names[a:b]) for a, b in pairwise((bounds - bounds[0]).tolist()))


def solve(trainer: Any, problem: Problem, stop: Stop, report: Callable[[float], None]) -> Optimum:
    count, log = problem.tag_count, pycrfsuite._logparser.TrainLogParser()

    def listen(line: str) -> None:
        if log.feed(line) == "iteration":
            report(stop.share_done([iteration["loss"] for iteration in log.iterations]))

    trainer.message = listen
    with TemporaryDirectory() as folder:
        path = str(Path(folder) / "model")
        trainer.train(path)
        with (tagger := pycrfsuite.Tagger()).open(path):
            found = tagger.info()
    states, transitions = np.zeros((len(problem.factors.features), count)), np.zeros((count, count))
    for table, weights in ((states, found.state_features), (transitions, found.transitions)):
        for (row, tag), weight in weights.items():
            table[int(row), int(tag)] = weight
    # Each of the sequences of strength 0 adds the same to the loss, whatever the weights.
    objective = log.iterations[-1]["loss"] - count * math.log(count) if log.iterations else math.nan
    weights = np.append(states[problem.pairs], transitions).astype(np.float32)
    return Optimum(weights, objective, len(log.iterations), len(log.iterations) < stop.most_iterations)
