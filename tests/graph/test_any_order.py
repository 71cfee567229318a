"""The graph depends on which files were loaded, and not on their order or on how they were split into runs."""

import random
from types import SimpleNamespace

import pytest

import citewalk
from citewalk.graph import schema
from citewalk.graph.ledger import Ledger
from citewalk.ingest.files import read_files
from citewalk.ingest.formats import FORMATS
from tests.builders import contents, write
from tests.graph.rivals import ADDING, Rivals, graph_of, records_of


def runs_of(paths, rng, count):
    paths = rng.sample(paths, len(paths))
    cuts = sorted(rng.sample(range(1, len(paths)), count - 1))
    return [paths[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_files_and_records_derives_the_same_graph(tmp_path, seed):
    rng, paths = random.Random(seed), write(tmp_path, *Rivals(seed).texts())
    reading = read_files(paths)
    assert reading.sources == {form.source for form in FORMATS}
    expected = graph_of(records_of(reading))

    parts = {}
    ledger = Ledger.read(parts.get, {})
    for run in [*runs_of(paths, rng, 3), rng.sample(paths, 3)]:  # some files come twice
        ledger = ledger.stored(
            SimpleNamespace(put_part=parts.__setitem__), ledger.merged(read_files(run).batches, ADDING)
        )
    stored = Ledger.read(parts.get, ledger.manifest).tables
    assert (
        graph_of({name: rows.sample(fraction=1, shuffle=True, seed=seed) for name, rows in stored.items()}) == expected
    )


@pytest.mark.parametrize("seed", [5])
def test_any_order_and_split_of_files_gives_the_same_graph(new_db, tmp_path, seed):
    rng, paths = random.Random(seed), write(tmp_path, *Rivals(seed).texts())
    with citewalk.open(new_db("embedded")) as at_once:
        at_once.ingest(paths)
        expected, sources = contents(at_once), at_once.sources()
    assert all(expected[kind.name] for kind in schema.KINDS)
    for kind in ("embedded", "neo4j"):
        with citewalk.open(new_db(kind)) as graph:
            for run in runs_of(paths, rng, 3):
                graph.ingest(run)
            assert (contents(graph), graph.sources()) == (expected, sources)
