"""Lists as people save them."""

from pathlib import Path
from typing import TYPE_CHECKING

from citewalk.api.opened import Opened, PathLike
from citewalk.graph.gene_lists import gene_names

if TYPE_CHECKING:
    pass


def read_list(path: PathLike) -> list[str]:
    """The entries of a file that has one a line, such as authors for `Graph.recommend_each`."""
    from citewalk.ingest import files, text

    with files.opened(Path(path)) as (stream, _):
        return text.read_list(stream)


class Lists(Opened):
    def read_genes(self, path: PathLike) -> list[str]:
        """The genes named in a list or table, as `candidates` for a `GeneFilter`."""
        from citewalk.ingest import files, text

        with files.opened(Path(path)) as (stream, _):
            return gene_names(text.read_list(stream), self._recommender(None).lookup)
