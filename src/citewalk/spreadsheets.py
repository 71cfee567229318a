"""Tables as text that a spreadsheet opens safely."""

import polars as pl


def delimited(frame: pl.DataFrame, separator: str = ",", header: bool = True) -> str:
    # A spreadsheet would run a cell that starts like a formula.
    safe = frame.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1").replace("", None))
    return safe.write_csv(separator=separator, include_header=header)
