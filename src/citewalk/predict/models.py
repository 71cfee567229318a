"""The models by name."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from citewalk.errors import OptionError
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Chain
from citewalk.graph.walks.options import SUBGRAPHS, WalkOptions
from citewalk.graph.walks.threads import Workers
from citewalk.predict.interface import Parameters, Ranker
from citewalk.predict.learned import training
from citewalk.predict.learned.ranker import LearnedRanker
from citewalk.predict.rankers import FixedRanker, WalkRanker
from citewalk.predict.rivals.item_based import Ease, RP3Beta
from citewalk.predict.rivals.pra import PathRanker


class Trainable(NamedTuple):
    fit: Callable[[Snapshot, int, Workers], Parameters]
    """From a snapshot that ends with the given year."""
    load: Callable[[Snapshot, Parameters], Ranker]


LEARNED = "learned"
BASELINES = ("uniform", "all-papers")
RIVALS = ("rp3beta", "ease", "pra")
TRAINED = {
    "rp3beta": Trainable(RP3Beta.fit, RP3Beta.load),
    "ease": Trainable(Ease.fit, Ease.load),
    "pra": Trainable(PathRanker.fit, PathRanker.load),
    LEARNED: Trainable(training.fit, LearnedRanker),
}
MODELS = (*BASELINES, *SUBGRAPHS, *TRAINED)

STAND_IN = "full"
"""The walk that serves where there is too little history to learn from, or where only walk options are given."""


def check_model(model: str, options: WalkOptions) -> None:
    if model not in MODELS:
        raise OptionError(f"there is no model {model!r}; choose from {', '.join(MODELS)}")
    if model not in SUBGRAPHS and options != WalkOptions():
        raise OptionError(f"{model} takes no walk, so its options do nothing; drop them or choose another model")


def untrained_ranker(snapshot: Snapshot, model: str, options: WalkOptions) -> Ranker:
    if model == "uniform":
        return FixedRanker(snapshot.linked[snapshot.span("genes")].astype(np.float64), "chance")
    if model == "all-papers":
        return FixedRanker(snapshot.papers_of_genes.astype(np.float64), "the gene's number of papers")
    return WalkRanker(snapshot, Chain.build(snapshot, SUBGRAPHS[model], options))
