"""The folder of downloads. One fetch at a time holds it, which also keeps two within NCBI's rate limit."""

import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from citewalk.errors import FetchError
from citewalk.graph.stores.files import locked, publish
from citewalk.progress import Progress

FORMAT_VERSION = 1
_VERSION_FILE = "citewalk-cache-version"
_INDEX = "index.sqlite"
_FOLDERS = ("files", "pubmed", "pmc", "corpora")


class Cache:
    """Files in four folders, and small entries by kind and key, each with the time at which it was fetched."""

    def __init__(self, folder: Path, index: sqlite3.Connection) -> None:
        self.files, self.pubmed, self.pmc, self.corpora = (folder / name for name in _FOLDERS)
        self._index = index

    def keys(self, kind: str, since: float) -> set[str]:
        rows = self._index.execute("SELECT key FROM entries WHERE kind = ? AND fetched > ?", (kind, since))
        return {key for (key,) in rows}

    def get(self, kind: str, key: str) -> bytes:
        """Empty if there is none."""
        row = self._index.execute("SELECT data FROM entries WHERE kind = ? AND key = ?", (kind, key)).fetchone()
        return bytes(row[0]) if row else b""

    def put(self, kind: str, entries: Iterable[tuple[str, bytes]], fetched: float) -> None:
        """All or none."""
        with self._index:
            rows = ((kind, key, fetched, data) for key, data in entries)
            self._index.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)

    def forget(self, kind: str, keys: Iterable[str]) -> None:
        with self._index:
            self._index.executemany("DELETE FROM entries WHERE kind = ? AND key = ?", ((kind, key) for key in keys))

    def recall(self, kind: str, key: str) -> Any:
        return json.loads(self.get(kind, key) or "null")

    def remember(self, kind: str, key: str, value: object) -> None:
        self.put(kind, [(key, json.dumps(value).encode())], 0.0)


@contextmanager
def held(folder: Path, progress: Progress) -> Iterator[Cache]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder / "citewalk-cache.lock", progress):
            _claim(folder)
            with closing(sqlite3.connect(folder / _INDEX)) as index:
                index.executescript(
                    "CREATE TABLE IF NOT EXISTS entries (kind TEXT, key TEXT, fetched REAL, data BLOB, "
                    "PRIMARY KEY (kind, key)); CREATE INDEX IF NOT EXISTS ages ON entries (kind, fetched, key)"
                )
                yield Cache(folder, index)
    except (OSError, sqlite3.OperationalError) as error:
        raise FetchError(
            f"cannot write to {folder} ({getattr(error, 'strerror', None) or error}); check free space and "
            "permissions, or choose another folder with --cache"
        ) from None
    except sqlite3.DatabaseError as error:
        raise FetchError(f"{folder / _INDEX} is damaged ({error}); delete it and fetch again") from None


def _claim(folder: Path) -> None:
    marker = folder / _VERSION_FILE
    if not marker.exists():
        if taken := [name for name in (*_FOLDERS, _INDEX) if (folder / name).exists()]:
            raise FetchError(f"{folder} has a {taken[0]!r} that citewalk did not make; choose another with --cache")
        write_whole(marker, [b"%d\n" % FORMAT_VERSION])
    elif marker.read_bytes().strip() != b"%d" % FORMAT_VERSION:
        raise FetchError(
            f"{folder} was written by a newer citewalk; upgrade citewalk, or choose another folder with --cache"
        )
    for name in _FOLDERS:
        (folder / name).mkdir(exist_ok=True)


def draft_of(path: Path) -> Path:
    """Hidden, so that a load of the folder passes over it."""
    return path.with_name(f".{path.name}.part")


def write_whole(path: Path, blocks: Iterable[bytes]) -> None:
    draft = draft_of(path)
    try:
        with draft.open("wb") as file:
            file.writelines(blocks)
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """A draft that takes the target's place once the block has filled it."""
    draft, old = draft_of(target), target.with_name(f".{target.name}.old")
    try:
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        yield draft
        if target.exists():
            target.rename(old)
        publish(draft, target)
    finally:
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
