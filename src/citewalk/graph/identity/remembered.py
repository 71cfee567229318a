"""Who is who, kept from the last loads. Weighing the evidence is the slowest step of deriving a large graph."""

import hashlib
import uuid
from contextlib import suppress
from pathlib import Path

import polars as pl

from citewalk.graph.identity.weighing import first_rows
from citewalk.graph.schema import FORMAT_VERSION
from citewalk.graph.stores.files import publish

_KEPT = 2  # the graph before a load, which stands if the load fails, and the one after


def remembered_first_rows(rows: pl.DataFrame, folder: Path | None) -> pl.Series:
    """As `first_rows`. The folder is only a cache, so any fault with it costs just time."""
    if folder is None or rows.is_empty():
        return first_rows(rows)
    digest = hashlib.sha256(rows.hash_rows().to_numpy().tobytes()).hexdigest()[:32]
    path = folder / f"authors-{FORMAT_VERSION}-{digest}.arrow"
    with suppress(OSError, pl.exceptions.PolarsError):
        firsts = pl.read_ipc(path.read_bytes()).to_series()
        path.touch()
        return firsts
    firsts = first_rows(rows)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid.uuid4().hex}")  # no lock is held
        draft.write_bytes(firsts.to_frame().write_ipc(None, compression="zstd").getvalue())
        publish(draft, path)
        for old in sorted(folder.glob("authors-*"), key=lambda file: file.stat().st_mtime_ns)[:-_KEPT]:
            old.unlink()
    return firsts
