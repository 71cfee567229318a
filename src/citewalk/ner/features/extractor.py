"""Which features a model uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.context import context_families
from citewalk.ner.features.dictionaries import in_dictionary, in_graph
from citewalk.ner.features.frequencies import COUNTS_ONLY, frequency_families
from citewalk.ner.features.templates import Family
from citewalk.ner.features.words import Words, rich_properties, thesis_properties, window
from citewalk.text.codes import Ids
from citewalk.text.phrases import Phrases

# A feature of strength s is as one of strength 1 whose prior has s² times the variance.
_NEIGHBOUR_STRENGTH = 0.6


@dataclass(frozen=True, eq=False)
class Extractor:
    """A change to what any feature means needs a new model format."""

    features: str
    dictionaries: Mapping[str, Sequence[str]]
    clusters: Clusters | None
    freq: bool | str = False

    @property
    def is_rich(self) -> bool:
        return self.features == "rich"

    @property
    def is_lexical(self) -> bool:
        return self.features != "freq"

    @cached_property
    def _phrases(self) -> dict[str, Phrases]:
        return {name: Phrases(entries) for name, entries in self.dictionaries.items()}

    def families(self, words: Words, graph_ranks: Ids | None) -> list[Family]:
        tokens = words.tokens
        if self.is_rich:
            properties = [*rich_properties(words), *(self.clusters.properties(words) if self.clusters else ())]
            families = [*window(words, properties, _NEIGHBOUR_STRENGTH), *context_families(words)]
        else:
            families = list(window(words, thesis_properties(words), 1)) if self.is_lexical else []
        if self.freq:
            families += frequency_families(words, self.is_lexical and self.freq != COUNTS_ONLY)
        families += [Family(list(in_dictionary(*named, tokens))) for named in self._phrases.items()]
        return families if graph_ranks is None else [*families, Family(list(in_graph(graph_ranks, tokens)))]
