"""Tell whether test documents were in a model's training set, without keeping their text."""

import hashlib
import warnings
from itertools import compress

import polars as pl

from citewalk.errors import CitewalkWarning
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

_FEWEST_TOKENS = 8  # a shorter sentence may well recur by chance


def fingerprints(tokens: Tokens) -> pl.DataFrame:
    """As a model keeps them: the columns `digest` and `paper`."""
    return _by_document(tokens).drop("document")


def _by_document(tokens: Tokens) -> pl.DataFrame:
    """Of each document, and then of its sentences. Formats differ in white space and in where documents end."""
    bounds = tokens.sentence_bounds
    is_long = bounds[1:] - bounds[:-1] >= _FEWEST_TOKENS
    firsts, lasts = bounds[:-1][is_long], bounds[1:][is_long] - 1
    origins = tokens.origins.tolist()
    spans = zip(
        [*origins[:-1], *tokens.starts[firsts].tolist()], [*origins[1:], *tokens.ends[lasts].tolist()], strict=True
    )
    digests = [hashlib.blake2b("".join(tokens.text[a:b].split()).encode(), digest_size=8).digest() for a, b in spans]
    owners = pl.Series("document", [*range(len(tokens.documents)), *tokens.document_ids[firsts].tolist()], pl.UInt32)
    papers = pl.Series("paper", [document.paper for document in tokens.documents], pl.String)
    return pl.DataFrame([owners, pl.Series("digest", digests, pl.Binary), papers.gather(owners)])


def seen_among(tokens: Tokens, trained: pl.DataFrame) -> pl.DataFrame:
    """For each document: whether these fingerprints have its text (`is_same`), and its paper (`is_related`)."""
    is_known = {
        name: pl.col(name).is_in(trained[name].drop_nulls().implode()).fill_null(False) for name in trained.columns
    }
    return (
        _by_document(tokens)
        .group_by("document", maintain_order=True)
        .agg(
            is_same=is_known["digest"].first() | (is_known["digest"].mean() >= 0.5),
            is_related=is_known["paper"].first(),
        )
    )


def unshared(documents: list[Document], others: list[Document]) -> list[Document]:
    """Those that share neither their text nor their paper with the others."""
    seen = seen_among(Tokens.of(documents), fingerprints(Tokens.of(others)))
    return list(compress(documents, ~(seen["is_same"] | seen["is_related"])))


def warn_if_seen(tokens: Tokens, trained: pl.DataFrame) -> None:
    tested = seen_among(tokens, trained)
    for flags, relation in (
        (tested["is_same"], "were in the training set"),
        (tested["is_related"] & ~tested["is_same"], "share a paper with the training set"),
    ):
        if flags.any():
            message = (
                f"{flags.sum():,} of {len(flags):,} test documents {relation} "
                f"(first: {tokens.documents[flags.arg_true()[0]].id}), so the scores may be too high"
            )
            warnings.warn(message, CitewalkWarning, stacklevel=3)
