"""From a model's scores to the mentions of a batch of documents."""

from typing import Any

import numpy as np

from citewalk.ner.crf.design import Table
from citewalk.ner.crf.kernels import kernel
from citewalk.ner.crf.spans import Decoder, Spans, without_overlaps
from citewalk.ner.model import Model
from citewalk.text.codes import MULTIPLIER, CodeIndex, Codes, Ids
from citewalk.text.document import Document, Mention
from citewalk.text.tokens import Offsets, Tokens

_LEAST_CHANCE = 0.0005
_OWN_SHARE, _MEAN_SHARE, _BEST_SHARE = 0.45, 0.2, 0.35
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))


def find_spans(model: Model, tokens: Tokens, ranks: Ids | None, threshold: float | None) -> Spans:
    """The likeliest spans above the threshold, or with none the spans of each sentence's likeliest tags."""
    scores: Table = model.vocabulary.design(model.extractor.families(tokens, ranks), len(tokens)).scores(model.table)
    decoder, bounds = Decoder(model.transitions), tokens.sentence_bounds
    if threshold is None:
        return decoder.best_spans(bounds, scores)
    if model.extractor.is_rich:
        spans = _pooled(_balanced(decoder.candidates(bounds, scores, _LEAST_CHANCE), tokens), tokens)
        spans = spans.where(spans.chances >= threshold)
    else:
        spans = decoder.candidates(bounds, scores, threshold)
    return without_overlaps(spans, spans.chances)


def _balanced(spans: Spans, tokens: Tokens) -> Spans:
    """A name closes the brackets that it opens."""
    for opening, closing in _BRACKETS:
        steps = (tokens.words == opening).to_numpy().astype(np.int8) - (tokens.words == closing).to_numpy()
        depths = np.cumsum(np.append(0, steps[tokens.word_ids]))
        spans = spans.where(depths[spans.firsts] == depths[spans.stops])
    return spans


def _pooled(spans: Spans, tokens: Tokens) -> Spans:
    """Within a document, the same words are likely the same name, so they share their chances."""
    names = CodeIndex(_name_codes(spans.firsts, spans.stops, spans.labels, tokens.word_ids, tokens.document_ids))
    means, best = np.bincount(names.ids, spans.chances) / np.bincount(names.ids), np.zeros(len(names))
    np.maximum.at(best, names.ids, spans.chances)
    return spans._replace(chances=_OWN_SHARE * spans.chances + (_MEAN_SHARE * means + _BEST_SHARE * best)[names.ids])


@kernel
def _name_codes(firsts: Offsets, stops: Offsets, labels: Offsets, word_ids: Ids, document_ids: Ids) -> Codes:
    codes = np.empty(len(firsts), np.uint64)
    for span in range(len(firsts)):
        code: Any = np.uint64(np.int64(document_ids[firsts[span]]) << 16 | labels[span] + 1) * MULTIPLIER
        for word in word_ids[firsts[span] : stops[span]]:
            code = ((code ^ code >> np.uint64(29)) + np.uint64(word)) * MULTIPLIER
        codes[span] = code
    return codes


def with_mentions(tokens: Tokens, spans: Spans, labels: list[str]) -> list[Document]:
    """The batch's documents, with these spans for their mentions."""
    origins = tokens.origins[tokens.document_ids[spans.firsts]]
    mentions = list(
        map(
            Mention,
            (tokens.starts[spans.firsts] - origins).tolist(),
            (tokens.ends[spans.stops - 1] - origins).tolist(),
            map(labels.__getitem__, spans.labels.tolist()),
            spans.chances.tolist(),
        )
    )
    bounds = np.searchsorted(spans.firsts, tokens.document_bounds).tolist()
    return [
        document.with_mentions(mentions[first:stop])
        for document, first, stop in zip(tokens.documents, bounds, bounds[1:], strict=False)
    ]
