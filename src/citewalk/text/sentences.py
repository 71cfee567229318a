"""Where sentences begin."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.text.codes import Ids

_STOPS = [".", "?", "!"]
_CLOSERS = [")", "]", '"', "'", "\u201d", "\u2019"]
_ABBREVIATION = r"^(?i:al|approx|cf|eqs?|figs?|refs?|spp?|subsp|suppl|var|viz|vs)$|^(Dr|Mrs?|Ms|Prof|St|ca)$"
_BEFORE_A_NUMBER = r"^([Nn]os?|[Vv]ol|pp|Tab)$"
# A capital or a digit anywhere lets `p53` and `mRNA` open a sentence, but not the `cerevisiae` of `S. cerevisiae`.
_OPENER = r"[\p{Lu}\p{Greek}\d(\[\"\u201c]"
_OPENER_AFTER_AN_INITIAL = (
    r"^(A|An|As|At|By|For|In|It|Its|On|Our|The|These|They|This|Thus|To|We|Here|However|Both|When|While|Although"
    r"|After|Furthermore|Moreover|Therefore|\p{Lu}\p{Ll}+(ly|ion|ing|sis)|\p{L}+\d\w*)$"
)


def sentence_openers(
    words: pl.Series, word_ids: Ids, is_spaced: NDArray[np.bool_], document_ids: Ids
) -> NDArray[np.bool_]:
    """For each token, whether a sentence ends just before it."""
    opens, last = np.zeros(len(word_ids), np.bool_), len(word_ids) - 1
    stops = np.flatnonzero(words.is_in(_STOPS).to_numpy()[word_ids[:-1]])
    is_closed = words.is_in(_CLOSERS).to_numpy()[word_ids[stops + 1]] & ~is_spaced[stops + 1]
    nexts = np.minimum(stops + 1 + is_closed, last)
    stops, nexts = stops[is_spaced[nexts]], nexts[is_spaced[nexts]]
    around = {"earlier": stops - 2, "before": stops - 1, "after": nexts}
    # The stop itself stands in for what lies before its document.
    for name in ("earlier", "before"):
        is_inside = (around[name] >= 0) & (document_ids[np.maximum(around[name], 0)] == document_ids[stops])
        around[name] = np.where(is_inside, around[name], stops)
    table = pl.DataFrame({name: words.gather(word_ids[places]) for name, places in around.items()})
    earlier, before, after = (pl.col(name).str for name in around)
    is_initial = before.contains(r"^\p{Lu}$") & ~earlier.contains("-", literal=True)
    is_dotted = before.contains(r"^\p{L}$") & earlier.contains(".", literal=True)  # e.g. and U.S.
    ends = (
        after.contains(_OPENER)
        & ~before.contains(_ABBREVIATION)
        & ~(before.contains(_BEFORE_A_NUMBER) & after.contains(r"\d"))
        & (~(is_initial | is_dotted) | after.contains(_OPENER_AFTER_AN_INITIAL))
        & ~(is_dotted & after.contains(r"\d"))
        & ~(pl.lit(pl.Series(is_spaced[stops])) & after.contains(r"^\d"))  # 1 . 5, in a corpus that came tokenised
    )
    opens[nexts] = table.select(ends).to_series().to_numpy()
    return opens
