"""How to link."""

from dataclasses import dataclass
from typing import TypedDict

from citewalk.errors import OptionError

_MOST_SUGGESTIONS = 100


class LinkOptions(TypedDict, total=False):
    """The keyword arguments of `Graph.link`.

    Attributes:
        min_confidence: Leave out the genes below this. Default 0.25.
        suggestions: How many genes to suggest that the text does not name. Default 5.
        hide_later: Hide the papers from a document's year on, as a scored run must.
        use_walks: False reads the text alone, with the genes' names and descriptions.
    """

    min_confidence: float
    suggestions: int
    hide_later: bool
    use_walks: bool


@dataclass(frozen=True)
class LinkSettings:
    min_confidence: float = 0.25
    suggestions: int = 5
    hide_later: bool = False
    use_walks: bool = True

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise OptionError(f"min-confidence is {self.min_confidence}; give 0 to 1")
        if not 0 <= self.suggestions <= _MOST_SUGGESTIONS:
            raise OptionError(f"suggestions is {self.suggestions}; give 0 to {_MOST_SUGGESTIONS}")
