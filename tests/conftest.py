import os
from pathlib import Path

import neo4j
import pytest

import citewalk
from citewalk import demo
from tests.builders import World
from tools import neo4j_server

SHARED_DATA = Path(os.environ.get("CITEWALK_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
PASSWORD = "only-for-tests"


def unavailable(reason):
    """CI has everything, so a skip there would hide a broken set-up."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CITEWALK_DB", "NEO4J_USERNAME", "NEO4J_DATABASE"):
            patch.delenv(name, raising=False)
        patch.setenv("NEO4J_PASSWORD", PASSWORD)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not (SHARED_DATA / "yeast").is_dir():
        unavailable(f"the real data is not at {SHARED_DATA}; set CITEWALK_TEST_DATA")
    return SHARED_DATA


@pytest.fixture(scope="session")
def neo4j_address(tmp_path_factory):
    if missing := neo4j_server.missing_programs():
        unavailable(f"Neo4j needs Java 17 and Maven, and {' and '.join(missing)} cannot be found")
    with neo4j_server.running(tmp_path_factory.mktemp("neo4j"), neo4j_server.free_port(), PASSWORD) as address:
        yield address


@pytest.fixture(scope="session")
def other_client(neo4j_address):
    """Runs Cypher on the test server without citewalk."""
    with neo4j.GraphDatabase.driver(
        neo4j_address, auth=("neo4j", PASSWORD), notifications_min_severity="OFF"
    ) as driver:

        def run(cypher):
            with driver.session() as session:
                return session.run(cypher).values()

        yield run


@pytest.fixture(scope="session")
def new_db(request, tmp_path_factory):
    """Gives the address of an empty store of a kind. There is one Neo4j database, so it is emptied."""

    def make(kind):
        if kind == "embedded":
            return str(tmp_path_factory.mktemp("db") / "graph")
        run = request.getfixturevalue("other_client")
        run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS")
        run("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS")
        return request.getfixturevalue("neo4j_address")

    return make


@pytest.fixture(params=["embedded", "neo4j"])
def db(request, new_db):
    return new_db(request.param)


@pytest.fixture
def graph(db):
    with citewalk.open(db) as opened:
        yield opened


@pytest.fixture(scope="session")
def sample_db(new_db):
    """The demo's graph. Tests must not change it."""
    db = new_db("embedded")
    with citewalk.open(db) as opened:
        opened.ingest(demo.FOLDER)
    return db


@pytest.fixture(scope="session")
def labs():
    return World.of_labs(0)


@pytest.fixture(scope="session")
def labs_db(labs, new_db, tmp_path_factory):
    """A graph with enough history to train on. Tests must not change it."""
    return labs.load(new_db("embedded"), tmp_path_factory.mktemp("labs"))


@pytest.fixture(scope="session")
def labs_graph(labs_db):
    with citewalk.open(labs_db) as opened:
        yield opened
