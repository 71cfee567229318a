"""Write a study's folder: the page, the tables and the manifest."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from citewalk.errors import OptionError
from citewalk.progress import Progress
from citewalk.spreadsheets import delimited
from citewalk.studies.study import Study

Result = TypeVar("Result", bound=Study)
Texts = dict[str, Callable[[], str]]
"""By file name. Each is made as it is written, since long rankings fill gigabytes."""

PAGE = "report.html"
_MANIFEST = "manifest.json"
_MARK = "citewalk_evaluation"


def reported(
    run: Callable[[], Result], files: Callable[[Result], Texts], out: str | os.PathLike[str] | None, progress: Progress
) -> Result:
    """Run a study, and write its tables, its manifest and its own `files` to the folder `out`, if one is given."""
    if out is None:
        return run()
    _check_folder(Path(out))
    study = run()
    progress("Writing the report", 0.0)
    _write_folder(study, files(study), Path(out))
    return study


def _check_folder(folder: Path) -> None:
    """Fail before the long work unless the folder is new, empty or an earlier study's."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise OptionError(f"{nearest} is a file, but a report is a folder; give another --out")
    if not os.access(nearest, os.W_OK):
        raise OptionError(f"{nearest} is not writable; give another --out")
    if (
        folder.exists()
        and not _earlier_files(folder)
        and any(not path.name.startswith(".") for path in folder.iterdir())
    ):
        raise OptionError(f"{folder} holds files that are not from a citewalk report; give a new or empty folder")


def _write_folder(study: Study, texts: Texts, folder: Path) -> None:
    """Replaces an earlier study's files, and leaves any others."""
    _check_folder(folder)
    for name, table in study.tables.items():
        texts |= {f"{name}.csv": partial(delimited, table), f"{name}.json": table.write_json}
    stale = _earlier_files(folder) - set(texts)
    for path in [path for path in folder.rglob("*") if path.relative_to(folder).as_posix() in stale]:
        path.unlink()
    manifest = {_MARK: 1, **study.manifest, "notes": study.notes, "files": sorted(texts)}
    for name, text in {_MANIFEST: lambda: json.dumps(manifest, indent=2) + "\n", **texts}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text(), encoding="utf-8")


def _earlier_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        return set(manifest["files"]) if _MARK in manifest else set()
    except (OSError, ValueError, TypeError, KeyError):
        return set()
