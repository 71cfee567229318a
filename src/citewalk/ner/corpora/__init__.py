"""Documents and their labels from files, one module a format."""

from citewalk.ner.corpora.corpus import read_corpus
from citewalk.ner.corpora.labels import select_labels
from citewalk.ner.corpora.reading import read_documents

__all__ = ["read_corpus", "read_documents", "select_labels"]
