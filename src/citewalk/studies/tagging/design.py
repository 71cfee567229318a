"""Which papers each tagger of an experiment is trained and tested on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import index
from typing import NamedTuple, Self, TypedDict

import numpy as np

from citewalk.errors import OptionError
from citewalk.ner.settings import TrainSettings

SIZES = (10, 30, 100)
FEATURES = ("thesis", "rich")
_MOST_FOLDS, _MOST_REPEATS, _MOST_SIZES = 20, 20, 12


class ExperimentOptions(TypedDict, total=False):
    features: str | Iterable[str]
    """`thesis`, `rich`, or by default both in turn."""
    folds: int
    repeats: int
    """How often the papers are dealt into folds, each time with other small training sets."""
    sizes: int | Iterable[int]
    """The numbers of training papers on the learning curves, which always end with all of them."""
    seed: int
    threads: int | None
    """How many taggers are trained side by side. Results do not depend on it."""


class Split(NamedTuple):
    repeat: int
    fold: int
    training: tuple[str, ...]
    """In random order. A smaller training set is the first of these."""
    test: tuple[str, ...]


@dataclass(frozen=True)
class Design:
    features: tuple[str, ...]
    folds: int
    repeats: int
    sizes: tuple[int, ...]
    seed: int

    def __post_init__(self) -> None:
        if not self.features:
            raise OptionError(f"no feature set was named; choose from {', '.join(FEATURES)}")
        for features in self.features:
            TrainSettings(features)
        if not 2 <= self.folds <= _MOST_FOLDS:
            raise OptionError(f"folds is {self.folds}; give 2 to {_MOST_FOLDS}")
        if not 1 <= self.repeats <= _MOST_REPEATS:
            raise OptionError(f"repeats is {self.repeats}; give 1 to {_MOST_REPEATS}")
        if len(self.sizes) > _MOST_SIZES or min(self.sizes, default=1) < 1:
            raise OptionError(f"give up to {_MOST_SIZES} training sizes, each of 1 paper or more")
        check_seed(self.seed)

    @classmethod
    def of(cls, options: ExperimentOptions) -> Self:
        if unknown := options.keys() - ExperimentOptions.__annotations__.keys():
            known = ", ".join(ExperimentOptions.__annotations__)
            raise OptionError(f"an experiment has no option {min(unknown)!r}; choose from {known}")
        features, sizes = options.get("features", FEATURES), options.get("sizes", SIZES)
        return cls(
            tuple(dict.fromkeys([features] if isinstance(features, str) else features)),
            index(options.get("folds", 5)),
            index(options.get("repeats", 2)),
            tuple(sorted(set(map(index, sizes if isinstance(sizes, Iterable) else [sizes])))),
            index(options.get("seed", 2009)),
        )

    def splits(self, papers: Sequence[str]) -> list[Split]:
        """Each paper is tested once in each repeat."""
        if len(papers) < self.folds:
            raise OptionError(
                f"{self.folds} folds need as many labelled papers, and there are {len(papers)}; "
                "give more labelled text or fewer --folds"
            )
        splits, rng = [], np.random.default_rng(self.seed)
        for repeat in range(self.repeats):
            dealt = rng.permutation(sorted(papers))
            for fold in range(self.folds):
                is_tested = np.arange(len(dealt)) % self.folds == fold
                training, test = rng.permutation(dealt[~is_tested]), dealt[is_tested]
                splits.append(Split(repeat, fold, tuple(training.tolist()), tuple(test.tolist())))
        return splits

    def sizes_for(self, splits: Sequence[Split]) -> list[int]:
        """The sizes that leave some papers out, and last the largest whole training set."""
        counts = [len(split.training) for split in splits]
        return [*(size for size in self.sizes if size < min(counts)), max(counts)]


def check_seed(seed: int) -> None:
    if seed < 0:
        raise OptionError(f"seed is {seed}; give 0 or more")
