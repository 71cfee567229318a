import resource
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

import citewalk
from citewalk import demo
from tests.builders import World, contents, deletion, feature, pubmed, write

# Dies without any clean-up at the given call that changes the draft or the folder.
DYING_LOAD = """
import os, signal, sys
import citewalk
from citewalk.graph.stores import embedded, embedded_writer

db, name, count, *paths = sys.argv[1:]
owner = embedded if name == "publish" else embedded_writer.EmbeddedWriter
real, calls = getattr(owner, name), []

def dying(*arguments):
    result = real(*arguments)
    calls.append(name)
    if len(calls) == int(count):
        os.kill(os.getpid(), signal.SIGKILL)
    return result

setattr(owner, name, dying)
citewalk.open(db).ingest(paths)
"""


@pytest.fixture
def db(sample_db, tmp_path_factory):
    return shutil.copytree(sample_db, tmp_path_factory.mktemp("copy") / "graph")


@pytest.mark.parametrize(
    ("call", "count", "lands"),
    [("put_part", 1, False), ("save_state", 2, False), ("build", 1, False), ("publish", 1, True)],
)
def test_a_killed_load_leaves_the_old_graph_or_the_new(graph, db, tmp_path, call, count, lands):
    paths, old = write(tmp_path, *World.random(0).texts()), contents(graph)
    assert subprocess.run([sys.executable, "-c", DYING_LOAD, db, call, str(count), *paths]).returncode == -9
    after_kill = contents(graph)
    graph.ingest(paths)
    assert after_kill == (contents(graph) if lands else old)
    assert graph.stats()["papers"] == 15 + 40
    assert not (db / "citewalk.draft").exists()


def test_the_live_file_is_never_written_in_place(graph, db, tmp_path):
    with (db / "citewalk.lbug").open("rb") as live:
        before = live.read()
        graph.ingest(write(tmp_path, *World.random(0).texts()))
        graph.query("MATCH (p:Paper) SET p.year = 1", write=True)
        live.seek(0)
        assert live.read() == before


def run_limited(limit, size, *arguments):
    command = [sys.executable, "-m", "citewalk", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(limit, (size, size))
    )


@pytest.mark.parametrize("spare", [-4096, 4096])
def test_a_full_disk_leaves_the_graph_as_it_was(graph, db, tmp_path, spare):
    old, size = contents(graph), (db / "citewalk.lbug").stat().st_size
    paths = write(tmp_path, *World.random(0, papers=3000, authors=900).texts())
    done = run_limited(resource.RLIMIT_FSIZE, size + spare, "ingest", *paths, "--db", db)
    assert (done.returncode, done.stderr.splitlines()[-1][:6]) == (1, "error:")
    assert contents(graph) == old


def test_works_with_little_address_space(db):
    assert run_limited(resource.RLIMIT_AS, 4_000_000 * 1024, "stats", "--db", db).returncode == 0


def test_a_read_only_query_writes_no_file(graph, tmp_path):
    with pytest.raises(citewalk.QueryError, match="--write"):
        graph.query(f"/* MATCH */ COPY (RETURN 1) TO '{tmp_path}/out.csv'")
    assert not list(tmp_path.iterdir())


def test_a_damaged_snapshot_is_built_again(graph, db):
    expected = list(graph.recommend(demo.AUTHOR))
    for file in db.glob("citewalk.snapshots/v*/*"):
        file.write_bytes(file.read_bytes()[:20])
    assert list(citewalk.open(db).recommend(demo.AUTHOR)) == expected


def test_a_cached_snapshot_needs_neither_the_database_nor_numba(graph, db):
    graph.recommend(demo.AUTHOR)
    script = f"import citewalk, sys; citewalk.open({str(db)!r}).recommend({demo.AUTHOR!r}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert loaded & {"scipy", "ladybug", "numba", "neo4j", "lxml"} == {"scipy"}


def test_a_load_needs_neither_scipy_nor_numba(db, tmp_path):
    (path,) = write(tmp_path, feature(1))
    script = f"import citewalk, sys; citewalk.open({str(db)!r}).ingest({str(path)!r}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert loaded & {"scipy", "ladybug", "numba", "httpx"} == {"ladybug"}


def test_users_own_tables_and_properties_outlive_loads(graph, tmp_path):
    for statement in (
        "CREATE NODE TABLE Lab(id SERIAL PRIMARY KEY, name STRING, since DATE)",
        "CREATE REL TABLE OWNS(FROM Lab TO Gene)",
        "ALTER TABLE Gene ADD note STRING",
        "MATCH (g:Gene {symbol: 'FIZ1'}) SET g.note = '' "
        "CREATE (:Lab {name: 'ours', since: date('2020-01-02')})-[:OWNS]->(g)",
    ):
        graph.query(statement, write=True)
    graph.ingest(write(tmp_path, *World.random(0).texts()))
    graph.restore()
    assert graph.query("MATCH (l:Lab)-[:OWNS]->(g) RETURN l.name, l.since, g.symbol, g.note").rows == [
        ["ours", date(2020, 1, 2), "FIZ1", ""]
    ]


def test_a_withdrawn_paper_stays_while_a_users_edge_hangs_on_it(graph, tmp_path):
    graph.query("CREATE REL TABLE LIKES(FROM Gene TO Paper)", write=True)
    graph.query("MATCH (g:Gene {symbol: 'FIZ1'}), (p:Paper {pmid: 990000001}) CREATE (g)-[:LIKES]->(p)", write=True)
    with pytest.warns(citewalk.CitewalkWarning, match="PMID:990000001"):
        graph.ingest(write(tmp_path, pubmed(deletion(990000001, 990000002))))
    assert graph.query("MATCH (p:Paper)-[r]-() WHERE p.pmid < 990000003 RETURN label(r)").rows == [["LIKES"]]


def test_users_values_are_kept_exactly_or_refused(graph, tmp_path):
    values = {
        "INT8": "-128",
        "UINT64": "18446744073709551615",
        "FLOAT": "0.1",
        "DOUBLE[]": "[0.1, null]",
        "STRING[][]": "[['a', ''], null, ['b']]",
        "BOOL": "false",
        "TIMESTAMP": "'2020-01-02 03:04:05.678901'",
        "UUID": "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
        "BLOB": "'abc'",
    }
    for number, (declared, value) in enumerate(values.items()):
        graph.query(f"ALTER TABLE Gene ADD mine{number} {declared}", write=True)
        graph.query(f"MATCH (g:Gene {{symbol: 'CRU2'}}) SET g.mine{number} = CAST({value} AS {declared})", write=True)
    graph.ingest(write(tmp_path, feature(1)))
    stored = graph.query("MATCH (g:Gene {symbol: 'CRU2'}) RETURN g").rows[0][0]
    for number, (declared, value) in enumerate(values.items()):
        assert [[stored[f"mine{number}"]]] == graph.query(f"RETURN CAST({value} AS {declared}) AS x").rows
    for declared in ("STRUCT(a INT64)", "INT128", "INTERVAL"):
        with pytest.raises(citewalk.StoreError, match="cannot keep"):
            graph.query(f"ALTER TABLE Gene ADD lossy {declared}", write=True)


def test_the_folder_may_have_any_name(tmp_path):
    with citewalk.open(tmp_path / 'Zoë\'s "[a-z]*" \\n; graph?') as graph:
        graph.ingest(demo.FOLDER)
        graph.restore()
        assert len(graph.recommend(demo.AUTHOR, top=3)) == 3


def test_a_failed_first_load_creates_nothing(tmp_path):
    with pytest.raises(citewalk.InputFileError):
        citewalk.open(tmp_path / "new").ingest(tmp_path / "absent")
    assert not (tmp_path / "new").exists()


def test_a_file_is_not_taken_for_a_graph():
    with pytest.raises(citewalk.StoreError, match="is a file"):
        citewalk.open(Path(__file__)).ingest(demo.FOLDER)
