"""Read files, folders and archives into tables, all or nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from citewalk.errors import InputFileError, abridged
from citewalk.ingest.checksums import COMPANION, check_archives, check_file
from citewalk.ingest.formats import Format
from citewalk.ingest.parallel import read_all
from citewalk.ingest.reader import Report, format_of, read_file
from citewalk.ingest.reading import Gathering, Reading, Skipped, ignored_notes
from citewalk.ingest.records import FormatError
from citewalk.ingest.refusals import KNOWN, why_unknown
from citewalk.ingest.selection import selection_of
from citewalk.ingest.sources import STANDARD_INPUT, File, listed
from citewalk.progress import Progress, no_progress

__all__ = ["Reading", "Skipped", "ignored_notes", "opened", "read_files"]

_USERS_TABLES = ("gene-table", "link-table", "corrections")
_ILLUSTRATIONS = (".pdf", ".jpg", ".gif")
_SHARE_OF_CHECKING = 0.02


def read_files(
    paths: Iterable[Path],
    progress: Progress = no_progress,
    taxa: Iterable[int] = (),
    wanted_papers: Callable[[Reading], frozenset[int | str]] | None = None,
) -> Reading:
    """Read files, folders and archives whole, or raise InputFileError. The last two may hold other files too.

    `wanted_papers` is given what all other files hold, before any literature is read. It gives PMIDs as
    numbers, and other ids as a `Selection` has them.
    """
    paths = _without_companions(list(paths))
    run = _Run(Gathering(selection_of(taxa)), _Meter(paths, progress), selects_papers=wanted_papers is not None)
    for path in paths:
        run.read(path)
    run.read_literature(wanted_papers(run.gathering.flushed()) if wanted_papers else None)
    return run.gathering.flushed()


@contextmanager
def opened(path: Path) -> Iterator[tuple[BinaryIO, Callable[[], float]]]:
    """One file, plain, compressed or a workbook, as a stream, and the share read so far. Faults get its name."""
    with listed(path) as (files, _):
        if len(files) != 1 or path.is_dir():
            held = f"holds {abridged([file.path.name for file in files])}" if files else "holds nothing"
            what = "is a folder that" if path.is_dir() else "file"
            raise InputFileError(path, None, f"this {what} {held}; give one file, or one sheet as FILE/SHEET")
        with files[0].opened() as (_, stream, share_read):
            yield stream, share_read


def _without_companions(paths: list[Path]) -> list[Path]:
    """A checksum is read along with its file, which may have been unpacked since."""
    given = {str(path.absolute()).removesuffix(".gz") for path in paths}
    for path in paths:
        if path == STANDARD_INPUT or (path.exists() and not path.is_file() and not path.is_dir()):
            raise InputFileError(path, None, "this is a pipe or a device; save the data as a file and give its path")
        if path.suffix == COMPANION and str(path.absolute().with_suffix("")).removesuffix(".gz") not in given:
            cause = f"this is an MD5 checksum, not data; give {path.stem}, which is checked against it"
            raise InputFileError(path, None, cause)
    return [path for path in paths if path.suffix != COMPANION]


class _Meter:
    """One stage for all files, by their bytes on disk."""

    def __init__(self, paths: Sequence[Path], progress: Progress) -> None:
        sizes = {path: 1 + _bytes_in(path) for path in paths}
        total = sum(sizes[path] for path in paths)
        self._shares = {path: size / total for path, size in sizes.items()}
        stage = f"Reading {paths[0].name or paths[0]}" if len(paths) == 1 else f"Reading {len(paths):,} files"
        self._show = partial(progress, stage)
        self._done = self._shown = 0.0
        self._show(0.0)

    def part(self, path: Path, fraction: float) -> Report:
        """What to tell how much has been read of a file that is this fraction of a path."""
        weight, counted = self._shares[path] * fraction, 0.0

        def report(share: float) -> None:
            nonlocal counted
            self._done += weight * max(share - counted, 0.0)
            counted = max(share, counted)
            if self._done >= self._shown + 0.01:
                self._shown = self._done
                self._show(min(self._done, 1.0))

        return report


def _bytes_in(path: Path) -> int:
    try:
        return sum(file.stat().st_size for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file())
    except OSError:  # reading it will give the cause
        return 0


class _Run:
    """Literature comes last: it takes longest, may be shared among cores, and may depend on the other files."""

    def __init__(self, gathering: Gathering, meter: _Meter, selects_papers: bool) -> None:
        self.gathering, self._meter, self._selects_papers = gathering, meter, selects_papers
        self._on_disk: list[tuple[File, Report]] = []
        self._in_archives: dict[Path, dict[Path, Report]] = defaultdict(dict)
        self._ignored = gathering.reading.ignored_files

    def read(self, path: Path) -> None:
        """All but the literature that can wait."""
        if not self._read(path, partial(self._meter.part, path), is_given=True, in_package=False):
            what = "folder" if path.is_dir() else "archive or workbook"
            raise InputFileError(path, None, f"this {what} holds no file of a known format; {KNOWN}")

    def _read(self, path: Path, meter: Callable[[float], Report], is_given: bool, in_package: bool) -> bool:
        """Whether any file was of a known format."""
        has_data, is_folder = False, path.is_dir()
        with listed(path, opens_archives=False) as listing:
            check_archives(listing.files)
            files = [file for file in listing.files if file.path.suffix != COMPANION]
            packages, total = _article_packages(files), sum(file.size for file in files) or 1
            for file in files:
                is_supplement, fraction = in_package or file.path.parent in packages, file.size / total
                if is_folder and file.may_be_archive:
                    has_data |= self._read(file.path, partial(_part_of, meter, fraction), False, is_supplement)
                    continue
                check_file(file)
                report, ignored = meter(fraction), len(self._ignored)
                is_alone = is_given and len(files) == 1 and not is_folder
                choose = partial(self._choose, path, file, report, is_alone, is_supplement)
                read_file(file, choose, self.gathering, report)
                has_data |= len(self._ignored) == ignored
        return has_data

    def _choose(
        self, path: Path, file: File, report: Report, is_alone: bool, is_supplement: bool, head: str
    ) -> Format | None:
        """The format to read a file in now, if any."""
        form = format_of(head)
        if form is None and is_alone:
            raise FormatError(1, why_unknown(head))
        if form is None or (is_supplement and form.source in _USERS_TABLES):
            self._ignored.append(file.path)
            report(1.0)
            return None
        if form.is_literature and file.path.is_file():
            self._on_disk.append((file, report))
        elif form.is_literature and self._selects_papers:
            self._in_archives[path][file.path] = report
        else:
            return form
        report(_SHARE_OF_CHECKING)
        return None

    def read_literature(self, wanted: frozenset[int | str] | None) -> None:
        if wanted is not None:
            pmids = frozenset(paper for paper in wanted if isinstance(paper, int))
            other_ids = frozenset(map(str, wanted - pmids))
            self.gathering.selection = self.gathering.selection._replace(pmids=pmids, other_ids=other_ids)
        for reading in read_all(self._on_disk, self.gathering.selection):
            self.gathering.absorb(reading)
        for path, reports in self._in_archives.items():
            with listed(path) as listing:
                for file in listing.files:
                    if file.path in reports:
                        read_file(file, format_of, self.gathering, reports[file.path])


def _part_of(meter: Callable[[float], Report], share: float, fraction: float) -> Report:
    return meter(share * fraction)


def _article_packages(files: Sequence[File]) -> set[Path]:
    """Folders with one article and its figures. A table there is the paper's supplement, not the user's own."""
    articles = Counter(file.path.parent for file in files if file.suffix == ".nxml")
    illustrated = {file.path.parent for file in files if file.suffix in _ILLUSTRATIONS}
    return {folder for folder in illustrated if articles[folder] == 1}
