"""Users' merges and splits, laid over what the evidence gave."""

import re
from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

import polars as pl

from citewalk.errors import abridged
from citewalk.graph.folding import fold
from citewalk.graph.identity.bylines import ANCHORED_ID, NAME_ID, Address
from citewalk.graph.identity.following import followers
from citewalk.graph.identity.forenames import forenames_of

_Faults = dict[str, list[str]]


class _Order(NamedTuple):
    action: str
    row: int
    label: str
    said: str


def corrected(
    rows: pl.DataFrame, firsts: pl.Series, corrections: pl.DataFrame, paper_ids: pl.DataFrame
) -> tuple[pl.Series, list[str]]:
    """Each row's first row after the corrections, and a sentence for each reason why some were not applied."""
    if corrections.is_empty():
        return firsts, []
    faults: _Faults = defaultdict(list)
    orders = _orders(rows, corrections, paper_ids, faults)
    orders = _without_mixed_kinds(orders, rows["is_group"], faults)
    orders = _without_contradictions(orders, firsts, faults)
    row_of = _rows_of_ids(orders, rows, firsts, paper_ids, faults)
    named = {order.row for order in orders} | set(row_of.values())
    orders = _with_named_authors(orders, row_of, firsts, faults)
    _note_lone_merges(orders, firsts, faults)
    teams, applied = _teams(orders, rows, firsts, faults)
    after = _changed(firsts, {row: first for team in teams for first in [min(team)] for row in team})
    split = {order.row for order in applied if order.action == "split"}
    if split and (moved := followers(rows, firsts, after, split, named)):
        after = rows.select(pl.min("row").over(_changed(after, moved))).to_series()
        fault = "by their evidence, these follow a paper that was split off (a merge row for one keeps it back)"
        faults[fault] += [f"{name!r} on {paper}" for name, paper in rows[sorted(moved)]["name", "dst"].iter_rows()]
    notes = [f"corrections: {fault}: {abridged(list(dict.fromkeys(said)))}" for fault, said in faults.items()]
    return after, notes


def _changed(firsts: pl.Series, moved: dict[int, int]) -> pl.Series:
    return firsts.clone().scatter(list(moved), list(moved.values())) if moved else firsts


def _orders(rows: pl.DataFrame, corrections: pl.DataFrame, paper_ids: pl.DataFrame, faults: _Faults) -> list[_Order]:
    located = (
        corrections.select("action", "paper", "name", "person", alias=pl.col("paper").str.to_uppercase())
        .unique()
        .join(paper_ids, on="alias", how="left")
        .sort("paper", "name", "action", "person")
    )
    printed: dict[tuple[str, str], set[int]] = defaultdict(set)
    cited = rows.filter(pl.col("dst").is_in(located["node"].implode()))
    for row, paper, name, twin, last_name, forenames in cited.select(
        "row", "dst", "name", "twin", "last_name", pl.col("forenames").fill_null(pl.col("initials")).fill_null("")
    ).iter_rows():
        for spelling in (name, f"{name}#{twin or 1}", last_name + forenames, forenames + last_name):
            printed[paper, _squeezed(spelling)].add(row)
    orders = []
    for action, typed, name, person, _, paper in located.iter_rows():
        said, found = f"{action} {name!r} on {typed}", printed.get((paper, _squeezed(name)), set())
        if paper is None:
            faults["these wait for papers that are not in the graph"].append(said)
        elif not found:
            faults["not applied, as the paper prints no such name (`citewalk authors --papers` has it)"].append(said)
        elif len(found) > 1:
            faults["not applied, as the paper prints the name twice (add #1 or #2 to it)"].append(said)
        else:
            orders.append(_Order(action, min(found), " ".join(person.casefold().split()), said))
    return orders


def _squeezed(name: str) -> str:
    return re.sub("[^a-z0-9#]", "", fold(name))


def _without_mixed_kinds(orders: list[_Order], is_group: pl.Series, faults: _Faults) -> list[_Order]:
    people = {order.label for order in orders if not is_group[order.row]}
    kept = []
    for order in orders:
        address = Address.of(order.label)
        if is_group[order.row] == (address.key.startswith("GROUP:") if address else order.label not in people):
            kept.append(order)
        else:
            faults["not applied, as a group and a person cannot be one author"].append(order.said)
    return kept


def _without_contradictions(orders: list[_Order], firsts: pl.Series, faults: _Faults) -> list[_Order]:
    def subjects(order: _Order) -> list[tuple[str, int]]:
        return [("authorship", order.row), *([("author", firsts[order.row])] if order.action == "merge" else [])]

    labels = defaultdict(set)
    for order in orders:
        for subject in subjects(order):
            labels[subject].add(order.label)
    kept = []
    for order in orders:
        if all(len(labels[subject]) == 1 for subject in subjects(order)):
            kept.append(order)
        else:
            fault = (
                "not applied, as they give one author to two persons (mend them, and load with --replace corrections)"
            )
            faults[fault].append(f"{order.said} as {order.label!r}")
    return kept


def _rows_of_ids(
    orders: list[_Order], rows: pl.DataFrame, firsts: pl.Series, paper_ids: pl.DataFrame, faults: _Faults
) -> dict[str, int]:
    """The authorship that each `person` names, of those that are an author's id, present or former."""
    addresses = {order.label: address for order in orders if (address := Address.of(order.label))}
    namesakes = rows.filter(pl.col("key").is_in([address.key for address in addresses.values()]))
    anchored = dict(namesakes.select(ANCHORED_ID, "row").iter_rows())
    bare = dict(namesakes.select(NAME_ID, "holder").iter_rows())
    aliases = [address.paper.upper() for address in addresses.values() if address.paper]
    renamed = dict(paper_ids.filter(pl.col("alias").is_in(aliases)).select("alias", "node").iter_rows())
    row_of = {}
    for label, address in addresses.items():
        if address.paper:
            row = anchored.get(address.anchored_on(renamed.get(address.paper.upper(), address.paper.upper())))
        else:
            row = bare.get(address.key + address.twin)
        if row is None:
            faults["no author has this id, so it counts as a label only"].append(repr(label))
        elif not address.paper and _is_stranger(row, [one for one in orders if one.label == label], rows, firsts):
            fault = "this id's present holder has other forenames or another ORCID, so it counts as a label only"
            faults[f"{fault} (to join them all the same, give the id with its paper)"].append(
                f"{label!r}, now {address.anchored_on(rows['dst'][row])}"
            )
        else:
            row_of[label] = row
    return row_of


def _is_stranger(holder: int, orders: list[_Order], rows: pl.DataFrame, firsts: pl.Series) -> bool:
    """Older papers can hand an id without `@` to someone whom the user never saw."""
    merged = [firsts[order.row] for order in orders if order.action == "merge"]
    if firsts[holder] in merged:
        return False
    told = rows.select("row", "forenames", "initials", "orcid", first=firsts)
    is_ordered = pl.col("first").is_in(merged) | pl.col("row").is_in([order.row for order in orders])
    sides = told.filter(is_ordered), told.filter(first=firsts[holder])
    ours, theirs = ({forenames_of(*name) for name in side["forenames", "initials"].iter_rows()} for side in sides)
    our_orcids, their_orcids = (set(side["orcid"].drop_nulls()) for side in sides)
    orcids_differ = bool(our_orcids and their_orcids and our_orcids.isdisjoint(their_orcids))
    return orcids_differ or not all(one.agree(other) for one, other in product(ours - theirs, theirs - ours))


def _with_named_authors(
    orders: list[_Order], row_of: dict[str, int], firsts: pl.Series, faults: _Faults
) -> list[_Order]:
    """A `person` that is an author's id is that author, with whoever they are merged into."""
    split = {order.row: order.label for order in orders if order.action == "split"}
    merged = {firsts[order.row]: order.label for order in orders if order.action == "merge"}
    same: dict[str, str] = {}

    def final(label: str) -> str:
        while label in same:
            label = same[label]
        return label

    implied = []
    for order in orders:
        row = row_of.get(order.label)
        if row is None:
            continue
        if order.action == "split" and firsts[row] == firsts[order.row] and row not in split.keys() - {order.row}:
            faults["these split a paper off to the author who has it (give another person)"].append(order.said)
        elif row in split:
            meant = "its new author" if split[row] not in row_of else "the author that it leaves"
            faults[f"the first paper of this id is split off, so the id was read as {meant}"].append(repr(order.label))
        # An id follows its authorship to a person of the user's own. One split off to another id leaves its author.
        if row in split and split[row] not in row_of:
            owner = split[row]
        else:
            if firsts[row] not in merged:
                implied.append(_Order("merge", row, order.label, order.said))
            owner = merged.setdefault(firsts[row], order.label)
        if final(owner) != final(order.label):
            same[final(order.label)] = final(owner)
    return [order._replace(label=final(order.label)) for order in implied + orders]


def _note_lone_merges(orders: list[_Order], firsts: pl.Series, faults: _Faults) -> None:
    """A `person` that is a name looks like that author, but is a label like any other."""
    uses = Counter(order.label for order in orders)
    losing = {firsts[order.row] for order in orders if order.action == "split"}
    for order in orders:
        if uses[order.label] == 1 and firsts[order.row] not in losing and not Address.of(order.label):
            faults["these join nobody (give another row the same person, or an author's id as person)"].append(
                order.said
            )


def _teams(
    orders: list[_Order], rows: pl.DataFrame, firsts: pl.Series, faults: _Faults
) -> tuple[list[set[int]], list[_Order]]:
    """The rows of each author that the orders make or change, and the orders that hold."""
    touched = rows.select("row", "paper", first=firsts).filter(pl.col("first").is_in([firsts[o.row] for o in orders]))
    paper_of = dict(touched.select("row", "paper").iter_rows())
    refused: set[_Order] = set()
    while True:
        authors: dict[int, set[int]] = defaultdict(set)
        for row, first in touched.select("row", "first").iter_rows():
            authors[first].add(row)
        standing = [order for order in orders if order not in refused]
        for order in standing:
            if order.action == "split":
                authors[firsts[order.row]].discard(order.row)
        persons: dict[str, dict[int, int]] = defaultdict(dict)  # their row on each paper
        clashing = []
        for order in sorted(standing, key=lambda order: order.action):
            moving = {order.row} if order.action == "split" else authors[firsts[order.row]]
            person = persons[order.label]
            if any(person.get(paper_of[row], row) != row for row in moving):
                clashing.append(order)
            else:
                person.update((paper_of[row], row) for row in moving)
                moving.clear()
        if not clashing:
            teams = (*authors.values(), *(set(person.values()) for person in persons.values()))
            return [team for team in teams if team], standing
        # A refused split stays with its author, which the merges have to reckon with.
        refused.update(clashing)
        faults["not applied, as two authors of one paper cannot be one person"] += [order.said for order in clashing]
