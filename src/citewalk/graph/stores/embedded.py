"""The default store: LadybugDB in a folder.

A kill during an in-place commit destroys a LadybugDB file, so the live file is only ever read. A writer
works on a copy, and renames its result over the live file. LadybugDB is imported late, because a
recommendation from a cached snapshot never needs it.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from citewalk.errors import QueryError, StoreError
from citewalk.graph.schema import Columns
from citewalk.graph.stores.base import READ_STATE, Parameters, Rows, State, Store, Writer
from citewalk.graph.stores.files import locked, publish
from citewalk.progress import Progress

if TYPE_CHECKING:
    import ladybug


class EmbeddedStore(Store):
    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder.absolute()
        self._live = self._folder / "citewalk.lbug"
        self._parts = self._folder / "citewalk.records"
        self._reader: tuple[str, ladybug.Database] | None = None

    @property
    def snapshot_folder(self) -> Path:
        return self._folder / "citewalk.snapshots"

    @property
    def model_folder(self) -> Path:
        return self._folder / "citewalk.models"

    def revision(self) -> str:
        # Every write makes a new file, so its identity serves, and the database need not be opened.
        try:
            status = self._live.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise self.missing() from None
        except OSError as error:
            raise StoreError(f"cannot read {self.name} ({error.strerror}); check its permissions") from None
        return f"{status.st_ino:x}-{status.st_mtime_ns:x}-{status.st_size:x}"

    def state(self) -> State:
        return State.parse(self.read(READ_STATE)) if self._live.exists() else State()

    def get_part(self, name: str) -> bytes:
        path = self._parts / f"{name}.parquet"
        if not path.exists():
            raise StoreError(f"{path} is missing; a graph must be copied with its whole folder")
        return path.read_bytes()

    def is_unfinished(self) -> bool:
        return False

    def read(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        from citewalk.graph.stores import ladybug_io

        return ladybug_io.run(self._database(), cypher, parameters)

    def read_table(self, cypher: str, columns: Columns) -> pl.DataFrame:
        from citewalk.graph.stores import ladybug_io

        return ladybug_io.run_for_table(self._database(), cypher, columns)

    def _database(self) -> "ladybug.Database":
        from citewalk.graph.stores import ladybug_io

        revision, reader = self.revision(), self._reader
        if reader is None or reader[0] != revision:
            # The old handle closes itself once no running query refers to it.
            reader = revision, ladybug_io.open_database(self._live, read_only=True)
            try:
                State.parse(ladybug_io.run(reader[1], READ_STATE))
            except QueryError:
                raise self.missing() from None
            self._reader = reader
        return reader[1]

    def check_writable(self) -> None:
        if self._folder.exists() and not self._folder.is_dir():
            raise StoreError(f"{self.name} is a file, but a graph is a folder; give another --db")

    @contextmanager
    def writer(self, progress: Progress) -> Iterator[Writer]:
        from citewalk.graph.stores.embedded_writer import EmbeddedWriter
        from citewalk.graph.stores.ladybug_io import open_database

        drafts, parts = self._folder / "citewalk.draft", self._parts
        try:
            parts.mkdir(parents=True, exist_ok=True)
            with locked(self._folder / "citewalk.lock", progress), _emptied(drafts):
                scratch, is_new = drafts / "scratch.lbug", not self._live.exists()
                if not is_new:
                    shutil.copyfile(self._live, scratch)
                with closing(open_database(scratch, read_only=False)) as database:
                    writer = EmbeddedWriter(database, drafts, parts)
                    if is_new:
                        writer.create_schema()
                    yield writer
                    if writer.saved is None:
                        return
                    progress("Writing the database file", 0.0)
                    built = writer.build()
                if not is_new:
                    shutil.copymode(self._live, built)
                publish(built, self._live)
                for part in parts.glob("*.parquet"):
                    if part.stem not in writer.saved.parts:
                        part.unlink()
        except OSError as error:
            raise StoreError(
                f"cannot write to {self.name} ({error.strerror}); check its permissions and free space"
            ) from None

    def close(self) -> None:
        if self._reader is not None:
            self._reader[1].close()
            self._reader = None


@contextmanager
def _emptied(folder: Path) -> Iterator[None]:
    shutil.rmtree(folder, ignore_errors=True)  # what a killed writer left
    folder.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
