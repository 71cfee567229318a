"""A user's own ranker in a study: a Python object, or a TREC run."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, KeysView, Mapping, Set
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl

from citewalk.errors import InputFileError, OptionError
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import RELATIONS, Snapshot
from citewalk.graph.walks.chain import Indices
from citewalk.ingest import files, trec
from citewalk.predict.history import History, Sparse
from citewalk.predict.models import MODELS
from citewalk.predict.uptake import NO_GENE, Rankings, Uptake

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")


class Past:
    """All that a ranker may know when it predicts `year`: the edges dated earlier, and the nodes that they join."""

    def __init__(self, snapshot: Snapshot, year: int) -> None:
        self.year, self._history = year, History(snapshot)

    def ids(self, node_type: str) -> list[str]:
        """Of `authors`, `papers`, `genes` or `terms`, in the order of the matrices' rows and columns."""
        _check_choice(node_type, self._history.rows)
        return self._history.snapshot.nodes[node_type]["id"][self._history.rows[node_type]].to_list()

    def matrix(self, relation: str) -> Sparse:
        """With a one for each edge of a relation, such as `wrote` or `mentions`."""
        _check_choice(relation, RELATIONS)
        return self._history.edges(relation).copy()

    def edges(self, relation: str) -> pl.DataFrame:
        """The same as a table of `source`, `target` and `year`."""
        _check_choice(relation, RELATIONS)
        snapshot, (source, target) = self._history.snapshot, RELATIONS[relation]
        edges = snapshot.relations[relation]
        ends = snapshot.nodes[source]["id"][edges.sources], snapshot.nodes[target]["id"][edges.indices]
        return pl.DataFrame({"source": ends[0], "target": ends[1], "year": edges.years.astype(np.int64)})


def _check_choice(name: str, choices: Iterable[str]) -> None:
    if name not in choices:
        raise OptionError(f"there is no {name!r}; choose from {', '.join(choices)}")


class OwnRanker(Protocol):
    def rank(self, past: Past, authors: list[str]) -> Mapping[str, Iterable[str]]:
        """For each of these author ids: gene ids, best first, or a mapping from gene ids to scores."""


class TrecRun:
    """Its queries are author ids, with `YEAR:` in front where it covers several years."""

    def __init__(self, path: Path, lookup: Lookup, years: list[int]) -> None:
        self._path, self._genes = path, defaultdict(list)
        genes_named, ids = cache(lambda name: lookup.matches("genes", name)), lookup.snapshot.nodes["genes"]["id"]
        with files.opened(path) as (stream, _):
            entries = sorted(trec.read_run(stream), key=lambda entry: (-entry.score, entry.rank))
            self.sha256 = hashlib.sha256(repr([entry[:4] for entry in entries]).encode()).hexdigest()
        for entry in entries:
            if len(rows := genes_named(entry.item)) != 1:
                raise InputFileError(path, entry.line, f"{entry.item!r} is not one gene of the graph; give its id")
            is_dated = entry.query[:4].isdecimal()
            if not is_dated and len(years) > 1:
                cause = f"with several years, a query needs its year; write {years[-1]}:{entry.query}"
                raise InputFileError(path, entry.line, cause)
            self._genes[(entry.query if is_dated else f"{years[0]}:{entry.query}").lower()].append(ids[rows[0]])

    def rank(self, past: Past, authors: list[str]) -> Mapping[str, Iterable[str]]:
        found = {author: genes for author in authors if (genes := self._genes.get(f"{past.year}:{author}".lower()))}
        if not found:
            cause = f"no query of this run is asked in {past.year}; name them by author id, such as {authors[0]}"
            raise InputFileError(self._path, None, cause)
        return found


def check_names(names: Iterable[str]) -> None:
    taken = set(MODELS)
    for name in names:
        if not _NAME.fullmatch(name) or name.lower() in taken:
            rule = "up to 40 letters, digits, dots or dashes that name no other model"
            raise OptionError(f"{name!r} cannot name a ranker; give {rule}, as in --run NAME=FILE")
        taken.add(name.lower())


def own_rankings(name: str, ranker: OwnRanker, uptake: Uptake, authors: Indices, top: int) -> Rankings:
    nodes = uptake.past.nodes
    # Every active author is asked, since having a new gene is part of the answer.
    asked = nodes["authors"]["id"][uptake.active].to_list()
    answer = ranker.rank(Past(uptake.past, uptake.year), list(asked))
    if not isinstance(answer, Mapping):
        raise OptionError(f"{name} gave a {type(answer).__name__}; return a mapping from author ids to gene ids")
    if not any(author in answer for author in asked):
        raise OptionError(f"{name} ranks for none of the authors; key its answer by their ids, such as {asked[0]}")
    row_of = {gene: row for row, gene in enumerate(nodes["genes"]["id"].to_list())}
    rankings, known = np.full((len(authors), top), NO_GENE), uptake.known[authors]
    for place, author in enumerate(nodes["authors"]["id"][authors].to_list()):
        seen, count = set(known.indices[known.indptr[place] : known.indptr[place + 1]].tolist()), 0
        for gene in _in_order(name, answer.get(author, ())):
            if gene not in row_of:
                raise OptionError(f"{name} ranks {gene!r} for {author}, which is no gene; return ids from past.ids")
            if row_of[gene] not in seen:
                seen.add(row_of[gene])
                rankings[place, count], count = row_of[gene], count + 1
                if count == top:
                    break
    return rankings


def _in_order(name: str, genes: Iterable[str]) -> Iterable[str]:
    if isinstance(genes, Mapping):
        return sorted(genes, key=genes.__getitem__, reverse=True)
    if isinstance(genes, str | Set) and not isinstance(genes, KeysView):
        raise OptionError(f"{name} gave a {type(genes).__name__} for an author; give a list of gene ids, best first")
    return genes
