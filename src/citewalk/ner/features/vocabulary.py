"""The features that a model knows, by name and by number."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.ner.crf.design import Block, Design, Entries
from citewalk.ner.features.templates import Family, Template, Values
from citewalk.text.codes import ABSENT, CodeIndex, Ids

OTHER = "<other>"
"""A template with this value gives it to all the values that it lacks. No token is spelled so."""


class Vocabulary:
    def __init__(self, names: pl.DataFrame) -> None:
        self.names = names
        """The columns `template` and `value`, with a row for each feature and each template's rows together."""

    @classmethod
    def collect(
        cls, families: Sequence[Family], least_own: int = 2, among: NDArray[np.bool_] | None = None
    ) -> "Vocabulary":
        """All features of the tokens `among`, but for their own that are rarer than `least_own`: those add little."""
        tables = []
        for family in families:
            rows, is_used = family.row_of_token, among
            if rows is not None:
                is_used = np.bincount(rows if among is None else rows[among], minlength=family.row_count) > 0
            for template in family.templates:
                values = template.values
                if is_used is not None:
                    values = values.at(np.flatnonzero(is_used[_rows(template)]))
                index = CodeIndex(values.codes)
                spelled = values.spell(index.firsts[np.bincount(index.ids) >= (least_own if rows is None else 1)])
                tables.append(pl.DataFrame({"value": spelled}).select(template=pl.lit(template.name), value="value"))
        return cls(pl.concat(tables, rechunk=True))

    def __len__(self) -> int:
        return len(self.names)

    def design(self, families: Sequence[Family], token_count: int) -> Design:
        blocks = [
            Block(
                family.row_of_token,
                family.row_count,
                [self._entries(template) for template in family.templates if template.name in self._indexes],
            )
            for family in families
        ]
        return Design(token_count, len(self), blocks)

    def _entries(self, template: Template) -> Entries:
        first, index = self._indexes[template.name]
        found = index.find(template.values.codes, first)
        if template.name in self.others:
            found[found == ABSENT] = self.others[template.name]
        return Entries(_rows(template), found, np.full(len(found), template.strengths, np.float32))

    @cached_property
    def others(self) -> dict[str, int]:
        """The templates that have the value OTHER, and that feature's number."""
        return dict(self.names.with_row_index().filter(value=OTHER).select("template", "index").iter_rows())

    @cached_property
    def _indexes(self) -> dict[str, tuple[int, CodeIndex]]:
        codes, indexes, first = Values.parsed(self.names["value"]).codes, {}, 0
        for count, name in self.names["template"].rle().struct.unnest().iter_rows():
            indexes[name] = first, CodeIndex(codes[first : first + count])
            first += count
        return indexes


def _rows(template: Template) -> Ids:
    if template.rows is None:
        return np.arange(len(template.values.codes), dtype=np.int32)
    return template.rows.astype(np.int32, copy=False)
