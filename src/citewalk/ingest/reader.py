"""One file: its format, told from its content, and its records."""

from collections.abc import Callable
from pathlib import Path

from isal import igzip

from citewalk.garbage import no_cycle_search
from citewalk.ingest.checksums import Hashed
from citewalk.ingest.formats import FORMATS, Format
from citewalk.ingest.reading import Gathering
from citewalk.ingest.records import Batch, Skip
from citewalk.ingest.sources import File
from citewalk.ingest.streams import DAMAGE, HEAD_BYTES, faults_named

_RECORDS_A_REPORT = 100

Report = Callable[[float], None]
"""Is told the share of a file that has been read."""


def format_of(head: str) -> Format | None:
    return next((form for form in FORMATS if form.recognises(head)), None)


@no_cycle_search()  # it would take a tenth of the time
def read_file(file: File, choose: Callable[[str], Format | None], gathering: Gathering, report: Report) -> None:
    """Gather a file's records, in the format that `choose` gives for its head."""
    hashed = Hashed(file)
    name = hashed.whole.name
    with hashed.opened() as (head, stream, share_read), faults_named(file.path, lambda: _damaged_line(file.path)):
        if (form := choose(head)) is None:
            return
        for count, item in enumerate(form.read(stream, head, gathering.selection)):
            gathering.add(item, form.source, file.path, name)
            if isinstance(item, Batch | Skip) or count % _RECORDS_A_REPORT == 0:
                report(share_read())
        # A gzip's checksum comes last, so damage may lie beyond where a reader stops.
        while not stream.closed and stream.read(HEAD_BYTES):
            pass
        gathering.add(hashed.record(), form.source, file.path, name)
    gathering.reading.sources.add(form.source)
    report(1.0)


def _damaged_line(path: Path) -> int | None:
    if not path.is_file():
        return None
    lines = 1
    try:
        with igzip.open(path) as stream:  # type: ignore[no-untyped-call]
            while block := stream.read1(256):
                lines += block.count(b"\n")
    except DAMAGE:
        pass
    return lines
