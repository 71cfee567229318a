"""The spans that may be names, by a CRF with rich features and by the rest of their document."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.ner.crf.design import Table
from citewalk.ner.crf.kernels import kernel
from citewalk.ner.crf.spans import Decoder, Spans
from citewalk.ner.settings import LOWEST_THRESHOLD
from citewalk.text.codes import MULTIPLIER, CodeIndex, Codes, Ids
from citewalk.text.tokens import Offsets, Tokens

_LEAST_CHANCE = 0.0005
_OWN_SHARE, _MEAN_SHARE, _BEST_SHARE = 0.45, 0.2, 0.35
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))


class Candidates(NamedTuple):
    spans: Spans  # in the order of their first tokens, with pooled chances
    own_chances: NDArray[np.float64]


def chain_spans(tokens: Tokens, scores: Table, decoder: Decoder) -> Spans:
    """All with any chance that close the brackets that they open."""
    spans = decoder.candidates(tokens.sentence_bounds, scores, _LEAST_CHANCE)
    for opening, closing in _BRACKETS:
        steps = (tokens.words == opening).to_numpy().astype(np.int8) - (tokens.words == closing).to_numpy()
        depths = np.cumsum(np.append(0, steps[tokens.word_ids]))
        spans = spans.where(depths[spans.firsts] == depths[spans.stops])
    return spans


def pooled(spans: Spans, tokens: Tokens) -> Candidates:
    """Within a document, the same words are likely the same name, so they share their chances."""
    names = CodeIndex(_name_codes(spans.firsts, spans.stops, spans.labels, tokens.word_ids, tokens.document_ids))
    means, best = np.bincount(names.ids, spans.chances) / np.bincount(names.ids), np.zeros(len(names))
    np.maximum.at(best, names.ids, spans.chances)
    chances = _OWN_SHARE * spans.chances + (_MEAN_SHARE * means + _BEST_SHARE * best)[names.ids]
    kept = chances >= LOWEST_THRESHOLD
    return Candidates(spans._replace(chances=chances).where(kept), spans.chances[kept])


@kernel
def _name_codes(firsts: Offsets, stops: Offsets, labels: Offsets, word_ids: Ids, document_ids: Ids) -> Codes:
    codes = np.empty(len(firsts), np.uint64)
    for span in range(len(firsts)):
        code: Any = np.uint64(np.int64(document_ids[firsts[span]]) << 16 | labels[span] + 1) * MULTIPLIER
        for word in word_ids[firsts[span] : stops[span]]:
            code = ((code ^ code >> np.uint64(29)) + np.uint64(word)) * MULTIPLIER
        codes[span] = code
    return codes
