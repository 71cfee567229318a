"""How many gold mentions each arm's dictionaries hold, which bounds what the arm can add."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from citewalk.ner.features.dictionaries import GRAPH_TOPS
from citewalk.studies.graph_features.arms import Dictionaries
from citewalk.studies.tagging.design import Split
from citewalk.studies.tagging.papers import Papers, documents_of
from citewalk.studies.tagging.runner import Slices
from citewalk.text.tokens import Tokens


def coverage(
    papers: Papers, dictionaries: Mapping[Split, Mapping[str, Dictionaries]], slices: Slices, repeats: int
) -> pl.DataFrame:
    """Of test papers, as means over the repeats. A mention is covered if any of its tokens is in the dictionary."""
    rows = []
    for split, by_arm in dictionaries.items():
        tokens = Tokens.of(documents_of(papers, split.test))
        mentions = [
            (origin + mention.start, origin + mention.end, (document, mention))
            for document, origin in zip(tokens.documents, tokens.origins.tolist(), strict=False)
            for mention in document.mentions
        ]
        starts, ends = np.array([mention[:2] for mention in mentions], np.int64).reshape(-1, 2).T
        firsts, stops = tokens.first_at(starts), np.searchsorted(tokens.starts, ends)
        inside = {name: np.array([has(*place) for *_, place in mentions], np.bool_) for name, has in slices.items()}
        for arm, own in by_arm.items():
            ranks = own.token_ranks(tokens)
            for top in GRAPH_TOPS:
                so_far = np.append(0, np.cumsum((ranks > 0) & (ranks <= top)))
                is_covered = so_far[stops] > so_far[firsts]
                rows += [
                    (arm, name, top, int(mask.sum()), int(is_covered[mask].sum())) for name, mask in inside.items()
                ]
    table = pl.DataFrame(rows, ["arm", "slice", "top", "mentions", "covered"], orient="row")
    totals = table.group_by("arm", "slice", "top", maintain_order=True).sum()
    share = (pl.col("covered") / pl.col("mentions")).fill_nan(None)
    return totals.with_columns(pl.col("mentions") // repeats, pl.col("covered") / repeats, share=share)
