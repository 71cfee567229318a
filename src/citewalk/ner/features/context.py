"""Features of a token's place: its neighbours taken together, its sentence, and its word's other occurrences."""

from collections.abc import Iterator

import numpy as np

from citewalk.ner.features.abbreviations import Definitions, definitions
from citewalk.ner.features.templates import Family, Template, Values, position
from citewalk.ner.features.words import Words
from citewalk.text.codes import CodeIndex, codes_of, followed_by

_SENTENCE_STRENGTH = 0.25
_ELSEWHERE_STRENGTH = 0.8
_MOST_OCCURRENCES = 12


def context_families(words: Words) -> list[Family]:
    tokens = words.tokens
    stems, defined = words.stems.at(tokens.word_ids), definitions(tokens)
    topic = Template("Sentence.hasStem", stems, tokens.sentence_ids, _SENTENCE_STRENGTH)
    return [
        Family([*_combinations(words), *_compounds(words), defined.roles()]),
        Family([topic], tokens.sentence_ids, len(tokens.sentence_bounds) - 1),
        _in_document(words, defined),
    ]


def _combinations(words: Words) -> Iterator[Template]:
    tokens = words.tokens
    forms = {"stem": words.stems, "charPattern": words.kinds}
    columns = {(name, offset): form.at(words.at(offset)) for name, form in forms.items() for offset in range(-2, 3)}
    combined = [
        *([("stem", offset), ("stem", offset + 1)] for offset in range(-2, 2)),
        [("stem", -1), ("stem", 1)],
        *([("stem", offset), ("charPattern", 0)] for offset in (-1, 1)),
        *([("stem", 0), ("charPattern", offset)] for offset in (-1, 1)),
        *([("charPattern", first + step) for step in range(3)] for first in range(-2, 1)),
    ]
    for parts in combined:
        values = columns[parts[0]]
        for part in parts[1:]:
            values = values.beside(columns[part])
        names, offsets = zip(*parts, strict=True)
        yield Template(f"Together.{'+'.join(names)}.{','.join(map(str, offsets))}", values)

    # A sentence's ends count as spaces, so that no document depends on the one before it.
    spaced = np.append(tokens.is_spaced, True)
    spaced[tokens.sentence_bounds] = True
    spacing = Values.of(["none", "after", "before", "both"]).at(2 * spaced[:-1] + spaced[1:])
    for name in forms:
        yield Template(f"CurrentToken.spacing.{name}", columns[name, 0].beside(spacing))
    opened = np.cumsum(np.append(0, words.tokens_like(r"^[(\[]").astype(np.int8) - words.tokens_like(r"^[)\]]")))
    depth = (opened[1:] - opened[tokens.sentence_bounds][tokens.sentence_ids]).clip(0, 2)
    yield Template("CurrentToken.inBrackets", columns["charPattern", 0].beside(Values.of(["0", "1", "2"]).at(depth)))


def _compounds(words: Words) -> Iterator[Template]:
    """Tokens that hyphens and slashes join see the words at the compound's ends, and around it."""
    joins = words.tokens_like(r"^[\w/+'\p{Pd}]")
    opens = words.tokens.is_spaced | ~joins | ~np.roll(joins, 1)
    compounds, bounds = np.cumsum(opens) - 1, np.flatnonzero(np.append(opens, True))
    members = np.flatnonzero((np.diff(bounds) > 1)[compounds])
    firsts, lasts = bounds[compounds[members]], bounds[compounds[members] + 1] - 1
    places = Values.of(["inside", "first", "last"]).at((members == firsts) + 2 * (members == lasts))
    ends = {"before": (-1, firsts), "first": (0, firsts), "last": (0, lasts), "after": (1, lasts)}
    for name, (offset, end) in ends.items():
        yield Template(f"Compound.{name}.stem", words.stems.at(words.at(offset)[end]).beside(places), members)


def _in_document(words: Words, defined: Definitions) -> Family:
    """A word's occurrences in one document share what it stands for, and each other's neighbours."""
    tokens = words.tokens
    spellings = codes_of(tokens.words)[tokens.word_ids]
    index = CodeIndex(followed_by(spellings, tokens.document_ids.astype(np.uint64)))
    shorts, longs = defined.token_pairs()
    is_symbol = words.tokens_like(r"\p{Lu}|\p{L}\d")[shorts]
    rows, meanings = index.ids[shorts[is_symbol]], tokens.word_ids[longs[is_symbol]]
    templates = [
        Template("Document.standsFor.stem", words.stems.at(meanings), rows),
        Template("Document.standsFor.endsWith", Values.of(words.numberless.str.tail(3)).at(meanings), rows),
    ]
    counts = np.bincount(index.ids)[index.ids]
    repeated = np.flatnonzero((counts > 1) & words.tokens_like(r"^\w"))
    # Past the counts that an abstract has, the sum must stop growing, or long documents would be all names.
    shares = np.sqrt(np.minimum(counts[repeated], _MOST_OCCURRENCES)) / counts[repeated]
    rows, strengths = index.ids[repeated], _ELSEWHERE_STRENGTH * shares
    for offset in (-2, -1, 1, 2):
        neighbours = words.stems.at(words.at(offset)[repeated])
        templates.append(Template(f"Document.{position(offset)}.stem", neighbours, rows, strengths))
    return Family(templates, index.ids, len(index))
