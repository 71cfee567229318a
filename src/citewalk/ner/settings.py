"""What can be asked of training and tagging."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from citewalk.errors import OptionError

VARIANCES = {"rich": 0.5, "thesis": 2.0, "freq": 2.0}
"""The sets of features, each with its default prior."""
ENGINES = ("native", "crfsuite")
MODEL_PRIORS = ("hier", "chelba")
JOINT_PRIORS = ("cat", "daume", "hier-exact")
"""These learn from the sources' text, and not from their models."""
PRIORS = ("gauss", *MODEL_PRIORS, *JOINT_PRIORS)
THRESHOLD = 0.3
LOWEST_THRESHOLD = 0.01


class TrainOptions(TypedDict, total=False):
    features: str
    """`rich`, or `thesis`: each word and its character pattern, in a window of three. Or `freq` alone."""
    engine: str
    """`native`, or `crfsuite`, which is slower and has `l1`."""
    dictionaries: Mapping[str, Iterable[str]]
    """Lists of words and phrases, by name. The model keeps them."""
    variance: float | None
    """Of the Gaussian prior on each weight. A smaller one suits noisier labels, or keeps nearer to a source."""
    prior: str | None
    """How to use the sources: one of `PRIORS`. By default, cross-validation on the target chooses."""
    trust: float | None
    """With `hier` and `chelba`, the share of the source's weights that the prior is around. Theirs is 1."""
    keep_leaves: bool
    """False reads the hierarchical priors to the letter: only classes of features transfer, and no single one."""
    min_leaves: int
    """The M of `hier`: a class with this many source features or fewer backs off to its parent."""
    rescore: bool
    """With rich features and enough mentions, learn a second model that judges each whole span."""
    freq: bool | str
    """Add how often each word occurs in its paper's abstract, captions and body. `counts` is the thesis' form."""
    snippets: bool | str
    """Also learn from sure cases in the sections without labels. Or only the `positive` or `negative` ones."""
    sections: Iterable[str]
    """Learn only the labels of these: `abstract` (with the title), `caption` or `body`."""
    l1: float
    tolerance: float
    """Training stops when ten iterations gain less than this share of the objective."""
    max_iterations: int


@dataclass(frozen=True)
class TrainSettings:
    """`TrainOptions`, checked and with their defaults."""

    features: str = "rich"
    engine: str = "native"
    dictionaries: Mapping[str, Iterable[str]] = field(default_factory=dict)
    variance: float | None = None
    prior: str | None = None
    trust: float | None = None
    keep_leaves: bool = True
    min_leaves: int = 100
    rescore: bool = True
    freq: bool | str = False
    snippets: bool | str = False
    sections: Iterable[str] = ()
    l1: float = 0.0
    tolerance: float = 1e-3
    max_iterations: int = 2_000

    def __post_init__(self) -> None:
        for noun, given, choices in (
            ("feature set", self.features, VARIANCES),
            ("engine", self.engine, ENGINES),
            ("prior", "gauss" if self.prior is None else self.prior, PRIORS),
        ):
            if given not in choices:
                raise OptionError(f"there is no {noun} {given!r}; choose from {', '.join(choices)}")
        if not 1e-4 <= self.prior_variance <= 1e4:
            raise OptionError(f"variance is {self.variance}; give 0.0001 to 10,000")
        if self.trust is not None and not 0 < self.trust <= 1:
            raise OptionError(f"trust is {self.trust}; give over 0, up to 1")
        if self.trust is not None and self.prior not in (None, *MODEL_PRIORS):
            raise OptionError(f"the prior {self.prior} has no trust to set; leave it out, or use --prior hier")
        if not 1 <= self.min_leaves < math.inf:
            raise OptionError(f"the least number of leaves is {self.min_leaves}; give 1 or more")
        if not 0 <= self.l1 < math.inf:
            raise OptionError(f"l1 is {self.l1}; give 0 or more")
        if self.l1 and self.engine != "crfsuite":
            raise OptionError("only CRFsuite has an L1 penalty; add --engine crfsuite")
        if not 1e-9 <= self.tolerance <= 0.1:
            raise OptionError(f"tolerance is {self.tolerance}; give 1e-9 to 0.1")
        if not 1 <= self.max_iterations <= 1_000_000:
            raise OptionError(f"the limit of iterations is {self.max_iterations}; give 1 to 1,000,000")
        for name, entries in self.dictionaries.items():
            if isinstance(entries, str) or not isinstance(entries, Iterable):
                raise OptionError(f"the dictionary {name!r} is no list; give its entries, as read_dictionary does")
        # Each may be an iterator, which can be read only once.
        lists = {name: sorted(set(entries)) for name, entries in self.dictionaries.items()}
        if empty := [name for name, entries in lists.items() if not entries]:
            raise OptionError(f"the dictionary {empty[0]!r} is empty; give one word or phrase a line")
        object.__setattr__(self, "dictionaries", lists)

    @property
    def frequencies(self) -> bool | str:
        """`freq`, which the feature set of that name implies."""
        return self.freq or self.features == "freq"

    @property
    def prior_variance(self) -> float:
        return VARIANCES[self.features] if self.variance is None else self.variance
