"""From a model's scores to the mentions of a batch of documents."""

import numpy as np

from citewalk.ner.candidates import chain_spans, pooled
from citewalk.ner.crf.spans import Decoder, Spans, without_overlaps
from citewalk.ner.features.words import Words
from citewalk.ner.model import Model
from citewalk.text.codes import Ids
from citewalk.text.document import Document, Mention
from citewalk.text.tokens import Tokens


def find_spans(model: Model, tokens: Tokens, ranks: Ids | None, threshold: float | None) -> Spans:
    """The likeliest spans above the threshold, or with none the spans of each sentence's likeliest tags."""
    words, decoder, bounds = Words(tokens), Decoder(model.transitions), tokens.sentence_bounds
    scores = model.vocabulary.design(model.extractor.families(words, ranks), len(tokens)).scores(model.table)
    if threshold is None:
        return decoder.best_spans(bounds, scores)
    if model.extractor.is_rich:
        candidates = pooled(chain_spans(tokens, scores, decoder), tokens)
        spans = model.rescorer.rescored(words, candidates) if model.rescorer else candidates.spans
        spans = spans.where(spans.chances >= threshold)
    else:
        spans = decoder.candidates(bounds, scores, threshold)
    return without_overlaps(spans, spans.chances)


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
