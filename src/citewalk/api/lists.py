"""Lists as people save them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citewalk.api.opened import Opened, PathLike
from citewalk.errors import CitewalkWarning, abridged
from citewalk.graph import gene_lists
from citewalk.ingest.author_lists import authors_listed
from citewalk.ingest.lists import MOST_LINES, Lines, list_lines
from citewalk.ingest.paper_lists import papers_listed

_REJECTIONS_SHOWN = 20


def read_list(path: PathLike) -> list[str]:
    """The names in a list or table, such as authors. `Graph.read_authors` finds them more surely."""
    with _lines(path) as lines:
        return authors_listed(lines)


def read_pmids(path: PathLike) -> list[int]:
    """The PMIDs in a list or table, each once. A warning names the lines that hold something else."""
    return [int(paper.removeprefix("PMID:")) for paper in _papers(path, ("PMID",))]


def read_paper_ids(path: PathLike, kinds: tuple[str, ...] = ("PMID", "PMC", "DOI")) -> list[str]:
    """As `read_pmids`, but as `PMID:47`, `PMC:PMC123` or `DOI:10.1/x`. A table's row gives the first kind it has."""
    return _papers(path, kinds)


class Lists(Opened):
    def read_genes(self, path: PathLike) -> list[str]:
        """The genes named in a list or table, as `candidates` for a `GeneFilter`."""
        with _lines(path, gene_lists.MOST_LINES) as lines:
            return gene_lists.gene_names(lines, self._lookup())

    def read_authors(self, path: PathLike) -> list[str]:
        """The authors named in a list or table, known or not, for `recommend_each`."""
        with _lines(path) as lines:
            lookup = self._lookup()
            return authors_listed(lines, lambda name: bool(lookup.matches("authors", name)))


@contextmanager
def _lines(path: PathLike, most_lines: int = MOST_LINES) -> Iterator[Lines]:
    """Faults in the block get the file's name."""
    from citewalk.ingest import files

    with files.opened(Path(path)) as (stream, _):
        yield list_lines(stream, most_lines)


def _papers(path: PathLike, kinds: tuple[str, ...]) -> list[str]:
    with _lines(path) as lines:
        papers, rejected = papers_listed(lines, kinds)
    if rejected:
        message = f"{path}: left out {abridged(list(map(str, rejected)), _REJECTIONS_SHOWN)}"
        warnings.warn(message, CitewalkWarning, stacklevel=3)
    return papers
