"""From documents to rows of features and labels, and from answers back to mentions."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from citewalk.ner.crf.spans import Spans
from citewalk.ner.decoding import with_mentions
from citewalk.ner.examples import mention_spans
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.features.words import Words
from citewalk.ner.snippets import covered
from citewalk.studies.settings.task import Labelled, Mask
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

FEATURES = "thesis"
LABEL = "name"
"""The learners tell names from other words, and not one type from another."""


def with_one_label(documents: Sequence[Document]) -> list[Document]:
    return [item.with_mentions([mention._replace(label=LABEL) for mention in item.mentions]) for item in documents]


def labelled_rows(tokens: Tokens) -> Labelled:
    """A token's features come from its own sentence, so one matrix serves every split."""
    families = Extractor(FEATURES, {}, None).families(Words(tokens), None)
    factors = Vocabulary.collect(families, least_own=1).design(families, len(tokens)).factors()
    always = csr_array(np.ones((len(tokens), 1), np.float32))
    matrix = hstack([factors.own + factors.uses @ factors.shared, always], format="csr", dtype=np.float64)
    # LIBLINEAR takes no longer indexes.
    matrix = csr_array((matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)), matrix.shape)
    matrix.sort_indices()
    return Labelled(matrix, in_names(tokens))


def in_names(tokens: Tokens) -> Mask:
    """The tokens that a mention touches, as scoring counts them."""
    labels = list({mention.label for document in tokens.documents for mention in document.mentions})
    return covered(mention_spans(tokens, labels)[0], len(tokens))


def tagged(documents: Sequence[Document], is_name: Mask) -> list[Document]:
    """With a mention for each of their tokens that is said to be in a name."""
    firsts = np.flatnonzero(is_name)
    spans = Spans(firsts, firsts + 1, np.zeros_like(firsts), np.ones(len(firsts)))
    return with_mentions(Tokens.of(documents), spans, [LABEL])
