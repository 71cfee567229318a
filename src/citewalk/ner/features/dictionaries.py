"""Membership in the user's dictionaries, and in those that the graph gives each document."""

from collections.abc import Iterator

import numpy as np

from citewalk.ner.crf.spans import Spans, tags_of, without_overlaps
from citewalk.ner.features.templates import Places, Template, Values, position
from citewalk.text.codes import Ids
from citewalk.text.phrases import Phrases
from citewalk.text.tokens import Tokens

GRAPH_TOPS = (5, 10, 20, 50, 100)
_REACH = 3


def in_dictionary(name: str, phrases: Phrases, tokens: Tokens) -> Iterator[Template]:
    firsts, stops, _ = phrases.find(tokens)
    matches = Spans(firsts, stops, np.zeros_like(firsts), np.ones(len(firsts)))
    tags = tags_of(without_overlaps(matches, stops - firsts), len(tokens))
    members = np.flatnonzero(tags)
    places = Values.of(["first", "inside", "last", "whole"]).at(tags[members] - 1)
    # A full stop would open a new level of the features' tree.
    return _across_window(f"inDictionary.{name.replace('.', '%2E')}", places, members, tokens)


def in_graph(ranks: Ids, tokens: Tokens) -> Iterator[Template]:
    """`ranks` has each token's best rank among its document's genes, or 0."""
    members, tops = np.nonzero((ranks[:, None] > 0) & (ranks[:, None] <= GRAPH_TOPS))
    return _across_window("inGraph", Values.of([f"top{top}" for top in GRAPH_TOPS]).at(tops), members, tokens)


def _across_window(name: str, values: Values, members: Places, tokens: Tokens) -> Iterator[Template]:
    sentences = tokens.sentence_ids[members]
    firsts, stops = tokens.sentence_bounds[sentences], tokens.sentence_bounds[sentences + 1]
    for offset in range(-_REACH, _REACH + 1):
        seen = np.flatnonzero((firsts <= members - offset) & (members - offset < stops))
        yield Template(f"{position(offset)}.{name}", values.at(seen), members[seen] - offset)
