"""One spelling for names that differ only in case, accents or dots."""

import polars as pl
from anyascii import anyascii

_USUAL = "^[A-Za-z0-9'-]+( [A-Za-z0-9'-]+)*$"


def fold(name: str) -> str:
    """`Müller, H. J.` becomes `muller h j`."""
    plain = name if name.isascii() else anyascii(name)
    return " ".join(plain.lower().replace(".", " ").replace(",", " ").split())


def fold_column(names: pl.Series) -> pl.Series:
    """As `fold`, which only the names that are not yet in the usual form have to wait for."""
    lower = names.cast(pl.String).str.to_lowercase()
    others = names.filter(~names.cast(pl.String).str.contains(_USUAL)).unique()
    return names.replace_strict(others, [fold(name) for name in others], default=lower, return_dtype=pl.String)
