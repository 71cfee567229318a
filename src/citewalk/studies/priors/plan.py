"""Which domain learns from which, with which arms, and which arms are compared."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple, Self

from citewalk.errors import OptionError, abridged
from citewalk.ner.transfer.sources import MOST_SOURCES
from citewalk.studies.priors.arms import ARMS, BASELINES, CAT, CHELBA, DEFAULT, GAUSS, READINGS, SOURCE

JOINED = "all sources"
"""The concatenation of all the domains but the target."""


class Line(NamedTuple):
    """A learning curve."""

    target: str
    source: str
    arm: str

    @property
    def fit(self) -> str:
        """Its name among the target's taggers. GAUSS has no source, and is trained once."""
        return GAUSS if self.arm == GAUSS else f"{self.arm} from {self.source}"


class Transfer(NamedTuple):
    target: str
    source: str

    def line(self, arm: str) -> Line:
        return Line(*self, arm)


@dataclass(frozen=True)
class Plan:
    domains: Sequence[str]
    """The main target is the first."""
    related: Sequence[Transfer]
    """Within a genre, as in figures 3.3 to 3.6."""
    surveyed: Sequence[Transfer]
    """From each other domain, and from all of them joined, as in figure 3.8."""

    @classmethod
    def of(cls, target: str, sources: Sequence[str], genres: Iterable[Iterable[str]], also: Iterable[str]) -> Self:
        """Without genres, the first source counts as of the target's."""
        domains = [target, *sources]
        if not 1 <= len(sources) <= MOST_SOURCES:
            raise OptionError(f"there are {len(sources)} sources; give 1 to {MOST_SOURCES} with --source")
        if taken := [name for name in (target, JOINED) if name in sources]:
            raise OptionError(f"the name {taken[0]!r} is taken; give another corpus, or write --source NAME=CORPUS")
        groups = [_among(domains, genre) for genre in genres]
        if any(len(group) < 2 for group in groups):
            raise OptionError(f"a genre needs two domains or more; write it as --genre {target},{sources[0]}")
        related = [Transfer(*pair) for group in groups for pair in permutations(group, 2)]
        surveyed = [
            Transfer(own, source)
            for own in dict.fromkeys([target, *_among(domains, also)])
            for source in [*domains, *[JOINED] * (len(sources) > 1)]
            if source != own
        ]
        return cls(domains, list(dict.fromkeys(related)) or surveyed[:1], surveyed)

    @property
    def transfers(self) -> list[Transfer]:
        return list(dict.fromkeys([*self.related, *self.surveyed]))

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(transfer.target for transfer in [*self.surveyed[:1], *self.transfers]))

    @property
    def widened(self) -> list[tuple[Transfer, Transfer]]:
        """A target's transfer from all the sources, with one from its own genre, as in figure 3.7."""
        joined = [transfer for transfer in self.surveyed if transfer.source == JOINED]
        return [(wide, near) for wide in joined for near in self.related if near.target == wide.target]

    def of_target(self, target: str) -> list[Transfer]:
        return [transfer for transfer in self.transfers if transfer.target == target]

    def parts(self, transfer: Transfer) -> list[str]:
        """The domains that its source is made of."""
        return [name for name in self.domains if transfer.source in (name, JOINED) and name != transfer.target]

    def arms(self, transfer: Transfer) -> list[str]:
        """The arms that cost most, and that the thesis has no figure for, run only within a genre."""
        cheap = {*BASELINES, *READINGS, SOURCE, *[DEFAULT] * (transfer.source == JOINED)}
        return [arm for arm in ARMS if arm in cheap or transfer in self.related]

    def pairs(self, target: str) -> Iterator[tuple[Line, Line]]:
        for transfer in self.of_target(target):
            arms = self.arms(transfer)
            pairs = [(arm, GAUSS) for arm in arms if arm != GAUSS]
            pairs += [(hier, other) for hier, exact in READINGS.items() for other in (CAT, CHELBA, exact)]
            yield from ((transfer.line(arm), transfer.line(other)) for arm, other in pairs if other in arms)
        for wide, near in self.widened:
            if wide.target == target:
                yield from ((wide.line(arm), near.line(hier)) for hier in READINGS for arm in (hier, CHELBA, CAT))


def _among(domains: Sequence[str], names: Iterable[str]) -> list[str]:
    chosen = list(dict.fromkeys([names] if isinstance(names, str) else names))
    if unknown := [name for name in chosen if name not in domains]:
        raise OptionError(f"no corpus is named {unknown[0]!r}; choose from {abridged(domains, len(domains))}")
    return chosen
