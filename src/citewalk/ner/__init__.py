"""Finding names in text: corpora, features, the CRF, and linking to genes."""
