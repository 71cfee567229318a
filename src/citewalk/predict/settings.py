"""What can be asked of a recommendation, apart from its query."""

from dataclasses import dataclass, field
from typing import TypedDict

from citewalk.errors import OptionError
from citewalk.graph.walks.options import WalkOptions
from citewalk.predict.filters import GeneFilter
from citewalk.predict.models import LEARNED, STAND_IN, check_model


class Options(TypedDict, total=False):
    model: str | None
    """One of MODELS. By default `learned`, or `full` if `walk` changes anything."""
    top: int
    include_known: bool
    """Keep the query's own genes, and those that its authors have written about."""
    include_retracted: bool
    """Count retracted papers like any other."""
    newcomer: bool
    """Ask for someone with no papers: the authors are the lab that they join, and the query may be empty."""
    explain: bool
    """Give each gene's `paths` and `contributions`."""
    only: GeneFilter
    walk: WalkOptions


@dataclass(frozen=True)
class Settings:
    """`Options`, checked and with their defaults."""

    model: str | None = None
    top: int = 20
    include_known: bool = False
    include_retracted: bool = False
    newcomer: bool = False
    explain: bool = False
    only: GeneFilter = field(default_factory=GeneFilter)
    walk: WalkOptions = field(default_factory=WalkOptions)

    def __post_init__(self) -> None:
        if self.top < 1:
            raise OptionError(f"top is {self.top}; ask for 1 gene or more")
        check_model(self.named_model, self.walk)

    @property
    def named_model(self) -> str:
        default = LEARNED if self.walk == WalkOptions() else STAND_IN
        return default if self.model is None else self.model
