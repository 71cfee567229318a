import select
import socket
import threading
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import py2neo
import pytest

import citewalk
from citewalk import demo
from citewalk.graph.stores.server import _Neo4jWriter
from tests.builders import World, article, contents, deletion, pubmed, write
from tests.conftest import PASSWORD
from tools.neo4j_server import free_port


@pytest.fixture
def db(new_db):
    return new_db("neo4j")


def test_py2neo_reads_the_graph(graph, db):
    graph.ingest(demo.FOLDER)
    client = py2neo.Graph(db, auth=("neo4j", PASSWORD))
    author = client.nodes.match("Author", name="Quillfeather A").first()
    assert sorted(wrote.end_node["year"] for wrote in client.match((author,), "WROTE")) == [2015, 2016, 2020, 2022]
    client.service.connector.close()


def test_other_peoples_data_is_left_alone(graph, other_client, tmp_path):
    other_client(
        "CREATE (:Author {name: 'A novelist', id: 7})-[:WROTE]->(:Book {title: 'A novel'}), (:Paper {gsm: 80})"
    )
    graph.ingest(demo.FOLDER)
    other_client("MATCH (p:Paper {pmid: 990000001}) SET p.note = 'mine' CREATE (:Reader)-[:LIKES]->(p)")
    graph.ingest(write(tmp_path, pubmed(article(990000001, revised=2024))))
    graph.ingest(write(tmp_path, pubmed(deletion(990000001))))
    graph.restore()
    assert other_client("MATCH (a:Author)-[:WROTE]->(b:Book), (p:Paper {gsm: 80}) RETURN a.name, b.title, keys(p)") == [
        ["A novelist", "A novel", ["gsm"]]
    ]
    assert other_client("MATCH (:Reader)-[:LIKES]->(p) RETURN p.note, labels(p)") == [["mine", ["RemovedPaper"]]]
    assert (graph.stats()["papers"], graph.stats()["authors"], graph.recommend_each().answered) == (14, 10, 10)


def test_nothing_is_loaded_without_the_constraints(graph, other_client):
    other_client("DROP CONSTRAINT citewalk_gene_id IF EXISTS")
    other_client("CREATE (:Gene {id: 1}), (:Gene {id: 1})")
    with pytest.raises(citewalk.StoreError, match="unique ids of :Gene"):
        graph.ingest(demo.FOLDER)
    assert other_client("MATCH (n) RETURN count(n)") == [[2]]


@pytest.mark.parametrize("batches", [0, 5, 35])
def test_an_interrupted_load_is_announced_and_a_rerun_completes_it(graph, new_db, tmp_path, monkeypatch, batches):
    paths, sizes = write(tmp_path, *World.random(1).texts()), []
    real = _Neo4jWriter.for_each

    def interrupted(writer, rows, action):
        if len(sizes) == batches:
            raise KeyboardInterrupt
        sizes.append(len(rows))
        return real(writer, rows, action)

    with monkeypatch.context() as patch:
        patch.setattr(_Neo4jWriter, "batch_rows", 10)
        patch.setattr(_Neo4jWriter, "for_each", interrupted)
        with pytest.raises(KeyboardInterrupt):
            graph.ingest(paths)
    assert max(sizes, default=0) <= 10
    with pytest.warns(citewalk.CitewalkWarning, match="interrupted"):
        graph.stats()
    with pytest.raises(citewalk.StoreError, match="interrupted"):
        graph.recommend_each()
    assert graph.ingest(paths).counts["papers"].added == 40
    with citewalk.open(new_db("embedded")) as uninterrupted:
        uninterrupted.ingest(paths)
        assert contents(graph) == contents(uninterrupted)


@contextmanager
def cut_once(address, at):
    """A proxy that drops every connection when a client first sends these bytes, as a quick restart does."""
    server, ends = urlsplit(address), {}

    def drop():
        while ends:
            ends.popitem()[0].close()

    def relay(listener, cut):
        with suppress(OSError):
            while True:
                end = select.select([listener, *ends], [], [])[0][0]
                if end is listener:
                    near, far = listener.accept()[0], socket.create_connection((server.hostname, server.port))
                    ends.update({near: far, far: near})
                elif not (data := end.recv(1 << 20)):
                    with end, ends.pop(end) as other:
                        del ends[other]
                elif cut and cut in data:
                    cut = None
                    drop()
                else:
                    ends[end].sendall(data)
        drop()

    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        thread = threading.Thread(target=relay, args=(listener, at))
        thread.start()
        try:
            yield f"bolt://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()


def test_a_connection_lost_in_mid_load_is_explained_and_a_rerun_completes_it(db, sample_db):
    at = b"CREATE (a)-[:MENTIONS"
    with cut_once(db, at) as address, citewalk.open(address) as graph, citewalk.open(sample_db) as uninterrupted:
        with pytest.raises(citewalk.StoreError, match=r"lost the connection .* run the command again"):
            graph.ingest(demo.FOLDER)
        with pytest.raises(citewalk.StoreError, match="interrupted"):
            graph.recommend(demo.AUTHOR)
        graph.ingest(demo.FOLDER)
        assert contents(graph) == contents(uninterrupted)


def test_refresh_picks_up_other_clients_writes(graph, db, other_client):
    graph.ingest(demo.FOLDER)
    assert next(iter(graph.recommend(demo.AUTHOR))).symbol == "FIZ3"
    other_client("MATCH (g:Gene {symbol: 'FIZ3'}) DETACH DELETE g")
    with citewalk.open(db) as colleague:
        colleague.refresh()
    assert "FIZ3" not in [row.symbol for row in graph.recommend(demo.AUTHOR)]


def test_another_clients_clean_up_of_orphans_spares_the_records(graph, other_client):
    graph.ingest(demo.FOLDER)
    other_client("MATCH (n) WHERE NOT (n)--() DELETE n")
    assert not graph.ingest(demo.FOLDER).changed_graph


def test_a_wrong_password_is_explained_and_not_shown(db, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2-wrong")
    with citewalk.open(db) as graph, pytest.raises(citewalk.StoreError, match="NEO4J_PASSWORD") as caught:
        graph.stats()
    assert "hunter2" not in str(caught.value)


def test_a_password_in_the_address_is_refused_and_not_shown():
    with pytest.raises(citewalk.StoreError, match="NEO4J_PASSWORD") as caught:
        citewalk.open("bolt://neo4j:hunter2@127.0.0.1:1")
    assert "hunter2" not in str(caught.value)


def test_a_stopped_server_is_explained():
    with (
        citewalk.open(f"bolt://127.0.0.1:{free_port()}") as graph,
        pytest.raises(citewalk.StoreError, match="cannot reach"),
    ):
        graph.ingest(demo.FOLDER)
