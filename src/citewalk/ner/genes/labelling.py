"""Training data for a tagger from the graph alone: abstracts, labelled from their curated genes.

Curators list what a paper is about, not every gene that it names. A name left unlabelled would teach the tagger that
it is no gene. So an unmistakable name is labelled even if it is not curated, and a sentence with a name that may or may
not be a gene's is left out.
"""

from collections.abc import Iterator, Sequence, Set
from itertools import groupby

import numpy as np

from citewalk.errors import StoreError
from citewalk.graph.lookup import Lookup
from citewalk.ner.genes.namings import NameFinder, Naming
from citewalk.text.document import Document, Mention, Section, SectionKind
from citewalk.text.tokens import Tokens

LABEL = "Gene"
_LIKE_A_SYMBOL = r"^\p{L}{3,}\d+\p{L}?$"
_BATCH = 2_000
_MOST_PAPERS = 5_000


def labelled_abstracts(documents: Sequence[Document], lookup: Lookup, finder: NameFinder) -> list[Document]:
    """Of the papers that have curated genes, or of an even sample if there are too many to train on quickly."""
    mentions = lookup.snapshot.relations["mentions"]
    curated = [
        (document, own)
        for document in documents
        for row in lookup.matches("papers", document.id)
        if (own := set(mentions.targets_of(row).tolist()))
    ]
    if len(curated) > _MOST_PAPERS:
        curated = [curated[step * len(curated) // _MOST_PAPERS] for step in range(_MOST_PAPERS)]
    labelled = []
    for first in range(0, len(curated), _BATCH):
        batch, gene_sets = zip(*curated[first : first + _BATCH], strict=True)
        labelled += [document for document in _label(Tokens.of(batch), gene_sets, finder) if document.text]
    if not any(document.mentions for document in labelled):
        raise StoreError(
            "no abstract in the graph names a gene that is curated for it; "
            "ingest gene_literature.tab and the full PubMed records of its papers"
        )
    return labelled


def _label(tokens: Tokens, gene_sets: Sequence[Set[int]], finder: NameFinder) -> Iterator[Document]:
    in_doubt = tokens.words.str.contains(_LIKE_A_SYMBOL).to_numpy()[tokens.word_ids]
    for place, (found, curated) in enumerate(zip(finder.find(tokens), gene_sets, strict=True)):
        document, origin, spans = tokens.documents[place], int(tokens.origins[place]), set()
        for naming in found.namings:
            if naming.name.shape != "spelled out":
                first, last = tokens.first_at(np.array([naming.start, naming.end - 1]) + origin)
                in_doubt[first : last + 1] = not _is_a_gene(naming, curated)
                spans.add((naming.start, naming.end))
        own = slice(*tokens.document_bounds[place : place + 2])
        kept = np.setdiff1d(tokens.sentence_ids[own], tokens.sentence_ids[own][in_doubt[own]])
        starts, ends = tokens.starts[tokens.sentence_bounds[kept]], tokens.ends[tokens.sentence_bounds[kept + 1] - 1]
        sentences = list(zip((starts - origin).tolist(), (ends - origin).tolist(), strict=True))
        yield _excerpt(document, sentences, sorted(spans))


def _is_a_gene(naming: Naming, curated: Set[int]) -> bool:
    return naming.name.shape == "distinct" or any(sense.gene in curated for sense in naming.name.senses)


def _excerpt(document: Document, sentences: list[tuple[int, int]], spans: list[tuple[int, int]]) -> Document:
    """These sentences alone, with the spans that lie in them as mentions."""

    def kind_of(sentence: tuple[int, int]) -> SectionKind:
        return next((part.kind for part in document.sections if part.start <= sentence[0] < part.end), "body")

    text, sections, mentions = "", [], []
    for kind, group in groupby(sentences, kind_of):
        opening = len(text)
        for start, end in group:
            shift = len(text) - start
            mentions += [Mention(a + shift, b + shift, LABEL) for a, b in spans if start <= a and b <= end]
            text += document.text[start:end] + " "
        text = text[:-1] + "\n"
        sections.append(Section(kind, opening, len(text) - 1))
    return document._replace(text=text[:-1], sections=sections, mentions=mentions)
