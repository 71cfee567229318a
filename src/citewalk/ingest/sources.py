"""The files that a path names: on disk, in an archive or workbook, or on standard input. Nothing is unpacked."""

import errno
import io
import os
import signal
import sys
import tarfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, cast

from citewalk.ingest import workbooks
from citewalk.ingest.records import FormatError
from citewalk.ingest.streams import Allowance, faults_named, with_head

STANDARD_INPUT = Path("-")
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_SQUEEZED_MARKS = (b"\xfd7zXZ\0", b"BZh91AY&SY")
_PACKED_SUFFIXES = (".tar", ".tgz", ".xz", ".txz", ".bz2", ".zip", ".xlsx", ".xlsm")
_TAR_MARK_AT = 257
# A compressed tar seeks backwards only by starting again, so its small members are kept as they go by.
_KEPT_MEMBER_BYTES = 4 << 20
_KEPT_BYTES = 96 << 20
_ALWAYS_KEPT = (".ann", ".a1")


class Opened(NamedTuple):
    head: str
    stream: BinaryIO
    share_read: Callable[[], float]


class File(NamedTuple):
    path: Path
    """In an archive, the archive's path and then the member's."""
    size: int
    open_raw: Callable[[], AbstractContextManager[IO[bytes]]]
    find: "Callable[[Path], File | None]"
    """Another file of the same disk or archive."""
    allowance: Allowance
    is_sheet: bool = False
    """Whether it is a workbook's sheet, which reads as tab-separated text."""

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(".gz")

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0] or self.name

    @property
    def suffix(self) -> str:
        return ".tsv" if self.is_sheet else self.name[len(self.stem) :].lower()

    @property
    def may_be_archive(self) -> bool:
        """Opening every file to find out would slow a folder of many small ones."""
        return self.suffix in _PACKED_SUFFIXES

    def beside(self, name: str) -> "File | None":
        return self.find(self.path.with_name(name)) or self.find(self.path.with_name(name + ".gz"))

    def above(self, name: str, levels: int) -> "File | None":
        """The nearest file with this path from its folder or one of those above."""
        path = self.path if self.path.is_absolute() or self.find is not _on_disk else self.path.absolute()
        return next(filter(None, (self.find(folder / name) for folder in path.parents[: levels + 1])), None)

    @contextmanager
    def opened(self) -> Iterator[Opened]:
        """Faults in the block get the file's name."""
        with faults_named(self.path), self.open_raw() as raw:
            head, stream = with_head(cast(BinaryIO, raw), self.allowance)
            text = head.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
            yield Opened(text, stream, lambda: raw.tell() / self.size if self.size else 0.0)


class Listing(NamedTuple):
    files: list[File]
    is_folder: bool


@contextmanager
def listed(path: Path, opens_archives: bool = True) -> Iterator[Listing]:
    """A folder's files come in order of name, and a tar's in their own.

    An archive in a folder counts as a folder. All of those stay open, so a caller that expects many lists each itself.
    """
    with ExitStack() as archives:
        with faults_named(path):
            listing = _listing(path, archives, opens_archives)
        yield listing


def _let_ctrl_c_interrupt() -> None:
    """Importing Polars installs a handler that restarts reads, so a wait on a pipe would never see Ctrl-C."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        signal.siginterrupt(signal.SIGINT, True)


def _listing(path: Path, archives: ExitStack, opens_archives: bool) -> Listing:
    _let_ctrl_c_interrupt()
    if path == STANDARD_INPUT:
        file = File(Path("stdin"), 0, lambda: nullcontext(sys.stdin.buffer), lambda _: None, Allowance(0))
        return Listing([file], False)
    if path.is_dir():
        files = []
        for file in filter(None, map(_on_disk, sorted(path.rglob("*")))):
            if _is_visible(file.path, path):
                members = _members(file, archives) if opens_archives and file.may_be_archive else None
                files += [file] if members is None else members
        return Listing(files, True)
    if path.exists() and not path.is_file():
        return Listing([File(path, 0, partial(_open, path), lambda _: None, Allowance(0))], False)
    holder = next(filter(None, map(_on_disk, (path, *path.parents))), None)
    members = _members(holder, archives) if holder else None
    if holder is None or (members is None and holder.path != path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
    if members is None:
        return Listing([holder], False)
    if len(members) == 1 and members[0].is_sheet and holder.path == path:
        return Listing([members[0]._replace(path=path)], False)
    inside = [member for member in members if member.path.parts[: len(path.parts)] == path.parts]
    if members and not inside:
        tops = sorted({member.path.relative_to(holder.path).parts[0] for member in members})
        if members[0].is_sheet:
            raise FormatError(None, f"the workbook has no such sheet; it has {', '.join(tops[:8])}")
        raise FormatError(None, f"the archive has no such file or folder; it begins with {', '.join(tops[:8])}")
    return Listing(inside, [member.path for member in inside] != [path])


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _on_disk(path: Path) -> File | None:
    if not path.is_file():
        return None
    size = path.stat().st_size
    return File(path, size, partial(_open, path), _on_disk, Allowance(size))


def _is_visible(path: Path, folder: Path) -> bool:
    return not any(part.startswith((".", "__MACOSX")) for part in path.parts[len(folder.parts) :])


def _members(file: File, archives: ExitStack) -> list[File] | None:
    """None if the file is no archive."""
    members: dict[Path, File] = {}
    with faults_named(file.path):
        with _open(file.path) as raw:
            head, _ = with_head(cast(BinaryIO, raw), file.allowance)
        if head.startswith(_ZIP_MARKS):
            archive = archives.enter_context(_open_zip(file.path))
            if workbooks.is_workbook(archive):
                return [_sheet(file, name, text) for name, text in workbooks.sheets(file.path, archive)]
            entries = _zip_entries(archive, file.allowance)
        elif head.startswith(workbooks.OLD_OFFICE_MARK):
            raise FormatError(None, workbooks.OLD_OFFICE)
        elif head.startswith(_SQUEEZED_MARKS) or head.startswith((b"ustar\0", b"ustar  \0"), _TAR_MARK_AT):
            entries = _tar_entries(archives.enter_context(_open_tar(file.path)), file.allowance)
        else:
            return None
        for name, size, open_raw in entries:
            path = file.path / name.lstrip("/")
            if _is_visible(path, file.path):
                members[path] = File(path, size, open_raw, members.get, file.allowance)
    return list(members.values())


def _sheet(book: File, name: str, text: bytes) -> File:
    path = book.path / name.replace("/", "_")
    return File(path, len(text), partial(io.BytesIO, text), lambda _: None, book.allowance, is_sheet=True)


_Entry = tuple[str, int, Callable[[], AbstractContextManager[IO[bytes]]]]


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (NotImplementedError, UnicodeDecodeError) as error:  # how a damaged directory of members may show
        raise zipfile.BadZipFile(error) from None


def _zip_entries(archive: zipfile.ZipFile, allowance: Allowance) -> Iterator[_Entry]:
    for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
        allowance.spend(member.file_size)
        if not member.is_dir():
            yield member.filename, member.file_size, partial(_unzipped, archive, member)


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError:
        raise FormatError(None, "this needs a password or a rare compression method; unpack it yourself") from None


def _open_tar(path: Path) -> tarfile.TarFile:
    try:
        return tarfile.open(path)
    except tarfile.ReadError:
        raise FormatError(None, "this is no whole tar archive; unpack it yourself, or download it again") from None


def _tar_entries(archive: tarfile.TarFile, allowance: Allowance) -> Iterator[_Entry]:
    room = _KEPT_BYTES
    for member in archive:
        allowance.spend(member.size + tarfile.BLOCKSIZE)
        if not member.isfile():
            continue
        if member.size <= min(room, _KEPT_MEMBER_BYTES) or member.name.endswith(_ALWAYS_KEPT):
            room -= member.size
            yield member.name, member.size, partial(io.BytesIO, _extracted(archive, member).read())
        else:
            yield member.name, member.size, partial(_extracted, archive, member)


def _extracted(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(member))
