"""What each authorship tells of its author, and which ones need weighing at all. All on whole columns."""

import polars as pl

from citewalk.graph.folding import fold_column
from citewalk.graph.identity.names import first_initial, surname_of

COMMON = 0.03
"""A name is common from this many expected namesakes."""
_UNSEEN_NAMES = 10_000  # so that a handful of papers makes no name common

_HAS_FORENAME = pl.col("forenames").str.contains(r"\p{L}{2}").fill_null(False)
_HAS_PLACE = pl.col("affiliations").list.len() > 0


def with_orcid(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that have an ORCID. It `is_trusted` if no coauthor has it too."""
    printed = rows.filter(pl.col("orcid").is_not_null())
    return printed.with_columns(is_trusted=pl.struct("paper", "orcid").is_unique())


def evidence_of(rows: pl.DataFrame) -> pl.DataFrame:
    """The people's rows that have more than a last name and initials, with how common the name is by then."""
    told = rows.filter(~pl.col("is_group"), _HAS_FORENAME | _HAS_PLACE | pl.col("orcid").is_not_null())
    forename = fold_column(told["forenames"]).str.replace_all("-", "", literal=True).str.extract(r"^(\w{2,})")
    told = told.with_columns(surname=fold_column(told["last_name"]), forename=forename, has_forename=_HAS_FORENAME)
    told = told.with_columns(common_initials=_is_common(told, "initials")).with_columns(
        is_common=pl.when(forename.is_null()).then("common_initials").otherwise(_is_common(told, "forename")),
        is_trusted=pl.col("row").is_in(with_orcid(told).filter("is_trusted")["row"].implode()),
    )
    return told.with_columns(
        is_rare=pl.col("forename").is_not_null() & ~pl.col("is_common") & ~pl.col("common_initials")
    )


def _is_common(rows: pl.DataFrame, given: str) -> pl.Series:
    """Namesakes to expect if surnames and given names paired at random, from the names up to each row's year."""
    is_new = pl.struct("surname", given).is_first_distinct() & pl.col(given).is_not_null()
    counted = rows.select("surname", given, "year", new=is_new).with_columns(
        surnames=pl.col("new").cum_sum().over("surname"),
        givens=pl.col("new").cum_sum().over(given),
        names=pl.col("new").cum_sum(),
    )
    surnames, givens = pl.max("surnames").over("surname", "year"), pl.max("givens").over(given, "year")
    expected = (surnames - 1.0) * givens / (pl.max("names").over("year") + _UNSEEN_NAMES)
    return counted.select(expected >= COMMON).to_series()


def first_evidence(rows: pl.DataFrame, told: pl.DataFrame) -> pl.DataFrame:
    """For each key, the year `since` which it has evidence. `Fink Gerald` is evidence on `Fink GR`, its `kin`, too."""
    rare = told.filter("is_rare").group_by("key", "last_name", "initials").agg(since=pl.min("year"))
    printed = rows.filter(~pl.col("is_group")).select("key", "last_name", "initials").unique()
    letter, initials, other = pl.col("initials").str.head(1), pl.col("initials"), pl.col("initials_kin")
    kin = rare.join(printed, on=["last_name", letter], suffix="_kin").filter(
        pl.col("key") != pl.col("key_kin"), initials.str.starts_with(other) | other.str.starts_with(initials)
    )
    years = [told.select("key", since="year", has_kin=False)]
    years += [kin.select(key=key, since="since", has_kin=True) for key in ("key", "key_kin")]
    return pl.concat(years).group_by("key").agg(pl.min("since"), pl.any("has_kin"))


def open_names(rows: pl.DataFrame, told: pl.DataFrame, keys: pl.DataFrame) -> pl.DataFrame:
    """Those keys of `first_evidence` that the evidence could split or join.

    Weighing any other name would find it one author, so leaving it out saves time and changes nothing.
    """
    names = told.group_by("key").agg(
        may_split=(pl.col("forenames").filter("has_forename").n_unique() > 1)
        | (pl.col("orcid").drop_nulls().n_unique() > 1)
        | (pl.col("is_common").any() & (_HAS_PLACE.sum() > 1)),
    )
    spellings = told.select("key", "last_name", "initials").unique()
    surnames = pl.DataFrame(
        [(name, key) for name in spellings["last_name"].unique() for key in surname_of(name).keys],
        {"last_name": pl.String, "part": pl.String},
        orient="row",
    )
    initials = spellings["initials"].fill_null("")
    letters = {printed: first_initial(printed) for printed in initials.unique()}
    families = spellings.with_columns(letter=initials.replace(letters)).join(surnames, on="last_name")
    entangled = pl.concat(
        [
            families.filter(pl.col("key").n_unique().over("part", "letter") > 1)["key"],
            told.select("key", "orcid").drop_nulls().unique().filter(pl.col("orcid").is_duplicated())["key"],
            rows.filter(pl.col("twin") > 1)["key"],
            names.filter("may_split")["key"],
        ]
    )
    return keys.filter(pl.col("has_kin") | pl.col("key").is_in(entangled.implode()))
