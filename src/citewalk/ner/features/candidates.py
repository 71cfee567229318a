"""Features of a whole candidate span, which a chain of tags cannot see: its two ends at once, and its rivals."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from citewalk.ner.crf.spans import Spans, runs, without_overlaps
from citewalk.ner.features.templates import Family, Places, Template, Values
from citewalk.ner.features.words import Words

LOG_ODDS = "Span.logOdds.pooled"

_STRENGTH = 0.3
_LONGEST_SPELLED = 5
_LIKELY = 0.4
_NUMBERS = [str(number) for number in range(100)]


def candidate_family(words: Words, spans: Spans, own_chances: NDArray[np.float64]) -> Family:
    """The rows are the spans, which are in the order of their first tokens and have their pooled chances."""
    numbers = Values.of(_NUMBERS)
    worded = [*_wording(words, spans, numbers), *_neighbours(words, spans, numbers)]
    return Family([*_chances(spans, own_chances, numbers), *(t._replace(strengths=_STRENGTH) for t in worded)])


def _log_odds(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    return logit(chances.clip(1e-4, 0.999))


def _chances(spans: Spans, own_chances: NDArray[np.float64], numbers: Values) -> Iterator[Template]:
    firsts, stops, labels, chances = spans
    later, earlier = runs(np.arange(len(firsts)) + 1, np.searchsorted(firsts, stops))
    ones, rivals = np.append(earlier, later), np.append(later, earlier)
    starts_after, ends_after = np.sign(firsts[rivals] - firsts[ones]), np.sign(stops[rivals] - stops[ones])
    by_chance = np.lexsort((-chances[rivals], ones))
    best = by_chance[np.unique(ones[by_chance], return_index=True)[1]]
    is_beaten = chances[rivals[best]] > chances[ones[best]]

    def mass(kind: NDArray[np.bool_]) -> NDArray[np.floating]:
        return 2.0 * np.bincount(ones[kind], chances[rivals[kind]], len(firsts))

    measures = {
        "Span.bias": np.full(len(firsts), 3.0),
        "Span.chance.pooled": 3 * chances,
        LOG_ODDS: _log_odds(chances),
        "Span.logOdds.own": _log_odds(own_chances),
        "Span.rivals.around": mass((starts_after <= 0) & (ends_after >= 0)),
        "Span.rivals.within": mass((starts_after >= 0) & (ends_after <= 0)),
        "Span.rivals.relabelled": mass((starts_after == 0) & (ends_after == 0)),
        "Span.rivals.areWeaker": 1 - np.bincount(ones[best], is_beaten, len(firsts)),
    }
    blank = Values.of([""]).at(np.zeros(len(firsts), np.intp))
    yield from (Template(name, blank, None, strengths) for name, strengths in measures.items())
    relation = numbers.at(6 * (starts_after[best] + 1) + 2 * (ends_after[best] + 1) + is_beaten)
    yield Template("Span.bestRival", relation.beside(numbers.at(labels[rivals[best]])), ones[best], _STRENGTH)


def _wording(words: Words, spans: Spans, numbers: Values) -> Iterator[Template]:
    tokens, firsts, lasts, lengths = words.tokens, spans.firsts, spans.stops - 1, spans.stops - spans.firsts
    forms, ids, nothing = Values.of(words.numberless), tokens.word_ids, len(words) - 1
    before, after = words.at(-1)[firsts], words.at(1)[lasts]
    parts = {
        "first": forms.at(ids[firsts]),
        "last": forms.at(ids[lasts]),
        "before": forms.at(before),
        "after": forms.at(after),
        "touchingBefore": forms.at(np.where(tokens.is_spaced[firsts], nothing, before)),
        "touchingAfter": forms.at(np.where(np.append(tokens.is_spaced, True)[lasts + 1], nothing, after)),
        "firstPattern": words.kinds.at(ids[firsts]),
        "lastPattern": words.kinds.at(ids[lasts]),
        "length": numbers.at(np.minimum(lengths, 8)),
        "size": numbers.at(np.minimum(lengths, 4)),
    }
    alone = ["length", "first", "last", "before", "after"]
    paired = ["before+after", "first+last", "before+last", "first+after", "touchingBefore+touchingAfter"]
    sized = ["size+last", "size+before", "size+after", "size+firstPattern+lastPattern"]
    for name in (*alone, *paired, *sized):
        yield Template(f"Span.{name}", reduce(Values.beside, map(parts.__getitem__, name.split("+"))))
    inner, owners = runs(firsts + 1, np.maximum(lasts, firsts + 1))
    yield Template("Span.inside", forms.at(ids[inner]), owners)
    for length in range(1, _LONGEST_SPELLED + 1):
        rows = np.flatnonzero(lengths == length)
        for name, form in (("words", forms), ("patterns", words.kinds)):
            spelled = reduce(Values.beside, (form.at(ids[firsts[rows] + place]) for place in range(length)))
            yield Template(f"Span.{name}.{length}", spelled, rows)


def _neighbours(words: Words, spans: Spans, numbers: Values) -> Iterator[Template]:
    """The names in a list tend to have one label and one form."""
    tokens, forms = words.tokens, Values.of(words.numberless)
    likely = spans.where(spans.chances > _LIKELY)
    likely = without_overlaps(likely, likely.chances)

    def described(name: str, others: Places, offset: int) -> Template:
        rows = np.flatnonzero((others >= 0) & (others < len(likely.firsts)))
        rows = rows[tokens.document_ids[likely.firsts[others[rows]]] == tokens.document_ids[spans.firsts[rows]]]
        own, other = spans.where(rows), likely.where(others[rows])
        gaps = np.maximum(own.firsts - other.stops, other.firsts - own.stops)
        between = words.at(offset)[own.firsts if offset < 0 else own.stops - 1]
        ends_alike = tokens.word_ids[own.stops - 1] == tokens.word_ids[other.stops - 1]
        likeness = 4 * (gaps < 12) + 2 * ends_alike + (own.stops - own.firsts == other.stops - other.firsts)
        link = forms.at(np.where(gaps <= 2, between, len(words) - 1))
        return Template(f"Span.{name}", link.beside(numbers.at(other.labels)).beside(numbers.at(likeness)), rows)

    yield described("previousName", np.searchsorted(likely.stops, spans.firsts, "right") - 1, -1)
    yield described("nextName", np.searchsorted(likely.firsts, spans.stops), 1)
