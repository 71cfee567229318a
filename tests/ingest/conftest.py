import polars as pl
import pytest

from citewalk.ingest.files import read_files
from tests.builders import write


@pytest.fixture
def read(tmp_path):
    """The rows of one table, from a text or a file, and the counts of what was skipped."""

    def run(content, table):
        reading = read_files(write(tmp_path, content) if isinstance(content, str | bytes) else [content])
        rows = pl.concat(reading.batches[table]).drop("file", strict=False).to_dicts() if reading.batches[table] else []
        return rows, {skipped.reason: skipped.count for skipped in reading.skipped}

    return run
