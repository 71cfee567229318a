import polars as pl
import pytest

from citewalk.graph.derive import Derivation
from citewalk.ingest.files import read_files
from citewalk.ingest.records import TABLES
from citewalk.ingest.tables import to_table
from tests.builders import write


@pytest.fixture
def derived(tmp_path):
    def run(*texts):
        batches = read_files(write(tmp_path, *texts)).batches
        return Derivation()(
            {name: pl.concat([to_table(kind, [], ""), *batches[name]]) for kind, name in TABLES.items()}
        )

    return run
