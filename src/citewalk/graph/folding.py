"""One spelling for names that differ only in case, accents or dots."""

import polars as pl
from anyascii import anyascii


def fold(name: str) -> str:
    """`Müller, H. J.` becomes `muller h j`."""
    plain = name if name.isascii() else anyascii(name)
    return " ".join(plain.lower().replace(".", " ").replace(",", " ").split())


def fold_column(names: pl.Series) -> pl.Series:
    distinct = names.drop_nulls().unique()
    return names.replace_strict(distinct, [fold(name) for name in distinct], default=None, return_dtype=pl.String)
