"""Writing files so that a kill leaves the old content or the new."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

from citewalk.progress import Progress


@contextmanager
def locked(path: Path, progress: Progress) -> Iterator[None]:
    """The system releases the lock when its holder dies."""
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress("Waiting for another citewalk to finish writing", 0.0)
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def publish(draft: Path, target: Path) -> None:
    """Move a finished file or flat folder into place, with its content on disk first."""
    for path in [*(draft.iterdir() if draft.is_dir() else ()), draft]:
        _sync(path)
    draft.replace(target)
    _sync(target.parent)


def check_room(path: Path, size: int) -> None:
    """Raise OSError unless a new file of this size fits here, quotas and limits included."""
    with path.open("xb") as file:
        if sys.platform == "linux":
            os.posix_fallocate(file.fileno(), 0, size)
        else:
            file.writelines(repeat(bytes(2**20), 1 + size // 2**20))
    path.unlink()


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
