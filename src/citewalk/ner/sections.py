"""The sections that `--section` chooses, and the full text that is added to the training papers."""

import warnings
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from citewalk.errors import CitewalkWarning, OptionError
from citewalk.ner.structure import PART_OF_KIND, PARTS
from citewalk.text.document import Document, Mention, Section, excerpt


def chosen_parts(sections: Iterable[str]) -> list[str]:
    if not isinstance(sections, Iterable):
        raise OptionError(f"sections is {sections!r}; give a list out of {', '.join(PARTS)}")
    chosen = [sections] if isinstance(sections, str) else list(sections)
    if unknown := [name for name in chosen if name not in PARTS]:
        raise OptionError(f"there is no section {unknown[0]!r}; choose from {', '.join(PARTS)}")
    return chosen


def part_of(document: Document, mention: Mention) -> str:
    """Where it begins."""
    return part_at(document, mention.start)


def part_at(document: Document, offset: int) -> str:
    place = bisect_right(document.sections, offset, key=lambda section: section.start) - 1
    is_inside = place >= 0 and offset < document.sections[place].end
    return PART_OF_KIND[document.sections[place].kind] if is_inside else "body"


def labelled_in(documents: list[Document], parts: Sequence[str]) -> list[Document]:
    """Without the mentions of the other parts."""
    return [item.with_mentions([one for one in item.mentions if part_of(item, one) in parts]) for item in documents]


def only_chosen(documents: list[Document], parts: Sequence[str]) -> list[Document]:
    """With the mentions that `--section` keeps."""
    kept = labelled_in(documents, parts) if parts else documents
    if parts and not any(document.mentions for document in kept):
        found = sorted({part_of(document, mention) for document in documents for mention in document.mentions})
        remedy = f"choose from {', '.join(found)}" if found else "give a labelled corpus"
        raise OptionError(f"no mention is labelled in the section {' or '.join(parts)}; {remedy}")
    return kept


def full_texts(documents: Sequence[Document], unlabelled: Sequence[Document]) -> list[Document]:
    """The parts of the labelled papers that only the unlabelled text has, or has over twice as much of."""
    own, others = _sizes(documents), _sizes(unlabelled)
    added = []
    for document in unlabelled:
        if (paper := document.paper) in own:
            kinds = [kind for kind, part in PART_OF_KIND.items() if others[paper][part] > 2 * own[paper][part]]
            added.append(excerpt(document._replace(sections=_sections(document), mentions=()), kinds))
    if unlabelled and not added:
        _warn(
            f"no unlabelled document is of a labelled paper (ids such as {unlabelled[0].paper or 'none'} and "
            f"{documents[0].paper or 'none'}), so none gives counts or snippets; give both the same PMIDs"
        )
    elif unlabelled:
        lacking = {paper for paper, sizes in own.items() if len(sizes) == 1}
        count = len(lacking & {document.paper for document in added if document.text})
        if 2 * count < (total := len(lacking) + sum(not document.paper for document in documents)):
            _warn(
                f"the unlabelled text has the full text of only {count:,} of {total:,} labelled papers that lack it, "
                "so the others give no counts or snippets; give more of them, with the same PMIDs"
            )
    return [document for document in added if document.text]


def _sections(document: Document) -> Sequence[Section]:
    return document.sections or [Section("body", 0, len(document.text))]


def _sizes(documents: Sequence[Document]) -> dict[str | None, Counter[str]]:
    sizes: dict[str | None, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for section in _sections(document) if document.paper else ():
            sizes[document.paper][PART_OF_KIND[section.kind]] += section.end - section.start
    return sizes


def _warn(message: str) -> None:
    warnings.warn(message, CitewalkWarning, stacklevel=6)
