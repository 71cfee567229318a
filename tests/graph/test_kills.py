"""Thirty `citewalk ingest` processes are killed at random moments, and nothing is lost."""

import json
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import citewalk
from tests.builders import World, article, contents, deletion, literature, pubmed, write

# Forks a command for each line, which spares it the imports. One that is to be killed waits for that when it is done.
LAUNCHER = """
import json, os, signal, sys, time
import citewalk.graph.load, citewalk.graph.stores.embedded_writer, citewalk.graph.stores.server, citewalk.cli.output
from citewalk.cli.main import main

for line in sys.stdin:
    arguments, delay = json.loads(line)
    started, child = time.monotonic(), os.fork()
    if not child:
        os.dup2(2, 1)
        try:
            main(arguments)
        except SystemExit as end:
            if delay is not None and not end.code:
                signal.pause()
            os._exit(end.code)
    if delay is not None:
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    print(json.dumps([status, time.monotonic() - started]), flush=True)
"""
AUTHOR = "Name000 A"
ADDITION = pubmed(article(900, authors=[AUTHOR, "New B"])), literature((900, 17), (900, 18))
UPDATE = *ADDITION, pubmed(deletion(101, 102))


@pytest.fixture(scope="module")
def ingest():
    """Runs the command, or kills it after a delay, and gives the seconds that it took."""
    command = [sys.executable, "-c", LAUNCHER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as launcher:

        def run(db, paths, delay=None):
            print(json.dumps([["ingest", *map(str, paths), "--db", str(db)], delay]), file=launcher.stdin, flush=True)
            status, seconds = json.loads(launcher.stdout.readline())
            assert status == (0 if delay is None else -signal.SIGKILL)
            return seconds

        yield run


@pytest.fixture(scope="module")
def base(new_db, tmp_path_factory):
    return World.random(0).load(new_db("embedded"), tmp_path_factory.mktemp("base"))


def delays(seconds, count):
    """One in each stretch of a load. They rise, so each load starts from what the last one left."""
    rng = random.Random(count)
    return [1.1 * seconds * (step + rng.random()) / count for step in range(count)]


def seen(graph):
    """What a reader gets."""
    try:
        ranked = [(row.symbol, round(row.score, 9)) for row in graph.recommend(AUTHOR, include_known=True)]
    except citewalk.StoreError as error:
        if "no citewalk graph" in str(error):
            return "no graph"
        if "was interrupted" not in str(error):
            raise
        with pytest.warns(citewalk.CitewalkWarning, match="was interrupted"):
            graph.stats()
        return "unfinished"
    return ranked, contents(graph), graph.sources()


@pytest.mark.parametrize("texts", [None, ADDITION, UPDATE], ids=["first load", "appending", "rebuilding"])
def test_kills_leave_the_old_embedded_graph_or_the_new(ingest, base, tmp_path_factory, texts):
    paths = write(tmp_path_factory.mktemp("files"), *(texts or World.random(0).texts()))
    db, spared = (tmp_path_factory.mktemp("db") / "graph" for _ in range(2))
    for copy in (db, spared) if texts else ():
        shutil.copytree(base, copy)
    seconds = ingest(spared, paths)
    with citewalk.open(db) as graph, citewalk.open(spared) as finished:
        old, new, drafts = seen(graph), seen(finished), 0
        assert old[0] != new[0]
        assert finished.query("MATCH (s:CitewalkState) RETURN s.appends").rows == [[int(texts is ADDITION)]]
        for delay in delays(seconds, 8):
            ingest(db, paths, delay)
            drafts += Path(db, "citewalk.draft").exists()
            assert seen(graph) in (old, new)
        ingest(db, paths)
        assert seen(graph) == new
    assert drafts, "no kill came while the graph was being written"


def test_kills_leave_neo4j_old_or_new_or_marked_unfinished(ingest, base, new_db, tmp_path_factory):
    db = World.random(0).load(new_db("neo4j"), tmp_path_factory.mktemp("files"))
    paths = write(tmp_path_factory.mktemp("files"), *UPDATE)
    spared = shutil.copytree(base, tmp_path_factory.mktemp("db") / "graph")
    seconds = ingest(spared, paths)
    with citewalk.open(db) as graph, citewalk.open(spared) as finished:
        old, new = seen(graph), seen(finished)
        for delay in delays(seconds, 6):
            ingest(db, paths, delay)
            assert seen(graph) in (old, "unfinished", new)
        ingest(db, paths)
        assert seen(graph) == new
