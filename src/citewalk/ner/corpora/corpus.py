"""Labelled documents to train on or to score against."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from citewalk.errors import CitewalkWarning, InputFileError, OptionError, abridged
from citewalk.ner.corpora.labels import select_labels
from citewalk.ner.corpora.reading import Found, PathLike, as_paths, find_documents
from citewalk.progress import Progress, no_progress
from citewalk.text.document import Document

_SHORTEST_TELLING = 40
_MOST_REPEATED = 0.1


def read_corpus(
    paths: PathLike | Iterable[PathLike], labels: Sequence[str] = (), progress: Progress = no_progress
) -> list[Document]:
    """All labelled documents, with the types of mention that `select_labels` keeps."""
    named = as_paths(paths)
    if not named:
        raise OptionError("no corpus was named; give a file, folder or archive of labelled text")
    found = list(find_documents(named, progress))
    if not any(item.document.text.strip() for item in found):
        raise InputFileError(named[0], None, "this holds no text; give a labelled corpus")
    if not any(item.document.mentions for item in found):
        remedy = "give a corpus with labels, such as CoNLL, standoff, PubTator or BioC"
        raise InputFileError(named[0], None, f"no mention is labelled here; {remedy}")
    documents = _labelled(found)
    _warn_of_repeats(documents)
    return select_labels(documents, labels)


def _labelled(found: list[Found]) -> list[Document]:
    """Text that nobody labelled would teach a tagger that it holds no names."""
    paths = {item.path for item in found if item.may_have_labels}
    folders = {path.parent for path in {item.path for item in found if item.document.mentions}}
    labelled = {path for path in paths if path.parent in folders}
    left_out: list[Path] = list(dict.fromkeys(item.path for item in found if item.path not in labelled))
    if left_out:
        names = abridged([str(path) for path in left_out], 2)
        warnings.warn(f"left out files without labels: {names}", CitewalkWarning, stacklevel=3)
    return [item.document for item in found if item.path in labelled]


def _warn_of_repeats(documents: list[Document]) -> None:
    passages = ("".join(document.text_of(part).split()) for document in documents for part in document.sections)
    telling = [passage for passage in passages if len(passage) >= _SHORTEST_TELLING]
    repeats = len(telling) - len(set(telling))
    if repeats > max(_MOST_REPEATED * len(telling), 10):
        message = f"{repeats:,} of {len(telling):,} passages repeat earlier ones; check that no corpus is given twice"
        warnings.warn(message, CitewalkWarning, stacklevel=3)
