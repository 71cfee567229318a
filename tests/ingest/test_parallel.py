import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from citewalk import InputFileError
from citewalk.ingest import parallel
from citewalk.ingest.files import read_files
from tests.builders import article, deletion, pubmed, write

# It has no `__main__` guard, as users' scripts have none. It waits in its progress bar while a helper runs.
SCRIPT = """
import sys, time
from pathlib import Path
from citewalk.ingest import files, parallel
parallel.JOB_BYTES, parallel._cores = 1, lambda: 2

def progress(stage, share):
    if share > 0.2:
        print("helped", flush=True)
        time.sleep(60)

try:
    files.read_files(map(Path, sys.argv[1:]), progress)
except KeyboardInterrupt:
    pass
"""


def share_among_two(monkeypatch):
    monkeypatch.setattr(parallel, "JOB_BYTES", 1)
    monkeypatch.setattr(parallel, "_cores", lambda: 2)


def contents(reading):
    return {table: [row for rows in batches for row in rows.rows()] for table, batches in reading.batches.items()}


def test_two_processes_read_the_same_as_one(tmp_path, monkeypatch):
    texts = [pubmed(article(n, authors=["Ode A"], cites=[1], revised=2000 + n), deletion(n + 9)) for n in range(1, 5)]
    paths, wanted = write(tmp_path, *texts), lambda _: frozenset([1, 2, 4])
    alone = read_files(paths, wanted_papers=wanted)
    share_among_two(monkeypatch)
    read_here, read_file = [], parallel.read_file
    monkeypatch.setattr(parallel, "read_file", lambda file, *rest: (read_here.append(file), read_file(file, *rest)))
    shared = read_files(paths, wanted_papers=wanted)
    assert 0 < len(read_here) < len(paths)
    assert (contents(shared), shared.skipped, shared.sources) == (contents(alone), alone.skipped, alone.sources)


def test_a_fault_in_another_process_names_its_file_and_line(tmp_path, monkeypatch):
    share_among_two(monkeypatch)
    paths = write(tmp_path, pubmed(article(1), article(2)), pubmed(article("x")))
    with pytest.raises(InputFileError, match="'x' is not a number") as caught:
        read_files(paths)
    assert (caught.value.path, caught.value.line) == (paths[1], 3)


def test_small_files_start_no_process(tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "_executor", None)
    assert len(contents(read_files(write(tmp_path, pubmed(article(1)), pubmed(article(2)))))["papers"]) == 2


def running_in(group):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group, *_ = status.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            found.append(status)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_no_process_outlives_the_load(tmp_path, ending):
    script, *paths = write(tmp_path, SCRIPT, pubmed(article(1)), pubmed(article(2)))
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, script, *paths], stdout=pipe, stderr=pipe, process_group=0) as process:
        assert process.stdout.readline() == b"helped\n"
        assert len(running_in(process.pid)) > 1
        if ending == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        _, complaints = process.communicate(timeout=30)
    assert ending == "kill" or complaints == b""
    for _ in range(100):
        time.sleep(0.05 * bool(running_in(process.pid)))
    assert not running_in(process.pid)
