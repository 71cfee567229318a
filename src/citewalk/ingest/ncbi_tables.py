"""What NCBI Gene's tables share: each row starts with a taxon and a GeneID, and one file may hold all species."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from citewalk.ingest.cells import whole_number
from citewalk.ingest.gene_ids import NCBI_GENE, YEAST_SPECIES, usual_taxon
from citewalk.ingest.records import FormatError, Record, Selection, Skip
from citewalk.ingest.rows import COMMENT, padded, split_row
from citewalk.ingest.selection import OTHER_ORGANISM, selection_of
from citewalk.ingest.text import text_blocks

MOST_ROWS = 5_000_000
MOST_ROWS_OF_MANY_TAXA = 100_000
MANY_TAXA = 10

_ROW_START = re.compile(r'^"?\d+(?:\.0)?"?([\t,;]) ?"?\d', re.MULTILINE)
# Their names, such as COX1, are the reference strain's too.
_OTHER_STRAIN = f"filed under taxon {YEAST_SPECIES}, which holds other strains' genes; yeast's are under 559292"


def first_rows(head: str) -> tuple[str, list[str], list[list[str]]]:
    """The separator, the lines above the first row of numbers, and the whole rows from there on."""
    start = _ROW_START.search(head)
    if not start:
        return "\t", [], []
    lines = head[start.start() :].split("\n", 200)
    rows = (split_row(line, start[1]) for line in lines[:-1] or lines if not COMMENT.match(line))
    return start[1], head[: start.start()].splitlines(), [row for row in rows if any(row)]


@dataclass(frozen=True)
class NcbiTable:
    """`parse` gets the taxon, the gene's id, `columns` trimmed cells and their line, and may raise ValueError."""

    name: str
    table: str
    columns: int
    required: int
    parse: Callable[[int, str, list[str], int], Record | Skip]

    def read(self, stream: BinaryIO, head: str, selection: Selection) -> Iterator[Record | Skip]:
        separator, above, _ = first_rows(head)
        wanted = selection_of(selection.taxa).taxa
        starts = [f"\n{taxon}{separator}" for taxon in wanted]
        # Whole blocks can be passed over only if no row is quoted or has its numbers respelled.
        may_pass_over = bool(wanted) and not re.search(r'^("|\d+\.)', head, re.MULTILINE)
        rows, taxa = 0, set()
        for first, block in text_blocks(stream):
            if may_pass_over and first > 1 and not _has_row(block, starts):
                yield Skip(self.table, OTHER_ORGANISM, first, block.count("\n") + (block[-1] != "\n"))
                continue
            for number, line in enumerate(block.split("\n"), first):
                if not line.strip('\t,;" ') or COMMENT.match(line):
                    continue
                if number <= len(above) or line in above:
                    yield Skip(self.table, "a title or header row", number)
                    continue
                try:
                    cells = padded(split_row(line, separator), self.name, self.required, self.columns)
                    taxon, gene = number_in(cells[0], "a taxon"), number_in(cells[1], "a GeneID")
                    if wanted and taxon not in wanted:
                        yield Skip(self.table, OTHER_ORGANISM, number)
                    elif taxon == YEAST_SPECIES:
                        yield Skip(self.table, _OTHER_STRAIN, number)
                    else:
                        rows += 1
                        taxa.add(taxon)
                        yield self.parse(usual_taxon(taxon), f"{NCBI_GENE}:{gene}", cells, number)
                except (ValueError, csv.Error) as error:
                    raise FormatError(number, str(error)) from None
            if not wanted and rows > (limit := MOST_ROWS_OF_MANY_TAXA if len(taxa) > MANY_TAXA else MOST_ROWS):
                cause = f"this {self.name} has over {limit:,} rows, of {len(taxa):,} taxa so far"
                raise FormatError(None, f"{cause}; choose yours with --taxon, such as --taxon 559292 for yeast")


def _has_row(block: str, starts: list[str]) -> bool:
    return any(block.startswith(start[1:]) or start in block for start in starts)


def number_in(cell: str, meaning: str) -> int:
    if not (number := whole_number(cell)):
        raise ValueError(f"{cell[:60]!r} is not {meaning}, which is a whole number; mend or remove the row")
    return number
