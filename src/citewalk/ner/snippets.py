"""Sure cases from the sections without labels, each with a little context (Arnold 2009, chapter 5)."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import CitewalkWarning, OptionError
from citewalk.ner.crf.spans import Spans, runs, united, without_overlaps
from citewalk.ner.features.words import Words
from citewalk.ner.non_names import non_names
from citewalk.ner.structure import CAPTION, Mask, Structure
from citewalk.text.phrases import Phrases
from citewalk.text.tokens import Offsets

POSITIVE, NEGATIVE = "positive", "negative"
CONTEXT = 3

# In each paper, of each name or kind of non-name: in the captions, and elsewhere.
_MOST = {POSITIVE: (50, 30), NEGATIVE: (5, 1)}
_SYMBOL = r".\p{Lu}|\p{L}\d"
_FEWEST_TELLING = 10


def chosen_kinds(snippets: bool | str) -> list[str]:
    if snippets not in (True, False, POSITIVE, NEGATIVE):
        raise OptionError(f"snippets is {snippets!r}; give True, False, {POSITIVE!r} or {NEGATIVE!r}")
    return [kind for kind in (POSITIVE, NEGATIVE) if snippets in (True, kind)]


def covered(spans: Spans, token_count: int) -> Mask:
    is_inside = np.zeros(token_count, np.bool_)
    is_inside[runs(spans.firsts, spans.stops)[0]] = True
    return is_inside


def count_in(spans: Spans, flags: Mask) -> Offsets:
    members, owners = runs(spans.firsts, spans.stops)
    return np.bincount(owners[flags[members]], minlength=len(spans.firsts))


def _keys(firsts: NDArray[np.integer], seconds: NDArray[np.integer]) -> Offsets:
    return firsts.astype(np.int64) << 32 | seconds


@dataclass(frozen=True, eq=False)
class Snippets:
    words: Words
    structure: Structure
    labels: Sequence[str]
    gold: Spans
    is_labelled: Mask

    def drawn(self, kinds: Sequence[str], dictionaries: Mapping[str, Iterable[str]]) -> tuple[Mask, Spans]:
        """The tokens of the snippets, and the names among them."""
        size = len(self.is_labelled)
        if self.is_labelled.all():
            _warn(
                "snippets come from sections without labels, and there are none; "
                "add --section abstract, or the same papers' full text with --unlabelled"
            )
            return np.zeros(size, np.bool_), Spans.none()
        # The paper's own labels are surest, and a dictionary is least sure.
        own = self._own_names()
        others = self._non_names(covered(own, size))
        is_taken = covered(united([own, others]), size)
        listed = [self._listed(*named) for named in dictionaries.items()]
        found = united([own, *(spans.where(count_in(spans, is_taken) == 0) for spans in listed)])
        names = without_overlaps(found, found.stops - found.firsts)
        is_doubtful = self._is_like_a_name & ~is_taken & ~covered(names, size)
        spellings = self.words.lower.rank("dense").to_numpy()[self.words.tokens.word_ids[names.firsts]]
        centres = {POSITIVE: names._replace(labels=spellings.astype(np.int64)), NEGATIVE: others}
        is_drawn = covered(united([self._windows(centres[k], is_doubtful, *_MOST[k]) for k in kinds]), size)
        names = names.where(count_in(names, is_drawn) > 0)
        if not is_drawn.any():
            _warn("the sections without labels hold no sure case, so there are no snippets; give more full text")
        return is_drawn | covered(names, size), names

    @cached_property
    def _is_gold(self) -> Mask:
        return covered(self.gold, len(self.is_labelled))

    def _matches(self, phrases: Phrases) -> Spans:
        """Each has its phrase for a label."""
        firsts, stops, found = phrases.find(self.words.tokens)
        return Spans(firsts, stops, found.astype(np.int64), np.ones(len(firsts)))

    def _is_refuted(self, matches: Spans, groups: Offsets) -> Mask:
        """Whether most of each match's group is no name where the text is labelled."""
        groups = np.unique(groups, return_inverse=True)[1]
        votes = np.where(count_in(matches, self._is_gold) > 0, 1, -1) * self.is_labelled[matches.firsts]
        refuted: Mask = np.bincount(groups, votes)[groups] < 0
        return refuted

    def _are_open(self, spans: Spans) -> Mask:
        are_open: Mask = count_in(spans, self.is_labelled) == 0
        return are_open

    def _own_names(self) -> Spans:
        """One sense per discourse: what is labelled in a paper is a name in the rest of it."""
        tokens, gold, papers = self.words.tokens, self.gold, self.structure.papers
        ends = zip(tokens.starts[gold.firsts].tolist(), tokens.ends[gold.stops - 1].tolist(), strict=True)
        phrases = Phrases([tokens.text[start:end] for start, end in ends])
        known, firsts = np.unique(_keys(papers[gold.firsts], phrases.ids), return_index=True)
        matches = self._matches(phrases)
        keys = _keys(papers[matches.firsts], matches.labels)
        sources = firsts[np.searchsorted(known, keys).clip(max=len(known) - 1)]
        is_sure = np.isin(keys, known) & ~self._is_refuted(matches, keys) & self._are_open(matches)
        # `Rest` may name a gene and `rest` none.
        capitals = self.words.tokens_like(r"\p{Lu}|\d")
        is_sure &= (count_in(matches, capitals) > 0) | (count_in(gold, capitals) == 0)[sources]
        return matches._replace(labels=gold.labels[sources]).where(is_sure)

    def _listed(self, name: str, entries: Iterable[str]) -> Spans:
        """A dictionary also lists common words, so one word must look like a symbol of three characters or more."""
        folded = [label.casefold() for label in self.labels]
        if len(folded) > 1 and name.casefold() not in folded:
            remedy = f"name it after one, as in --dictionary {self.labels[0]}=FILE"
            _warn(f"the dictionary {name} gives no snippets, since there are several labels; {remedy}")
            return Spans.none()
        matches = self._matches(Phrases(sorted(set(entries))))
        is_telling = self._is_like_a_symbol & self.words.tokens_like("...")
        matches = matches.where((matches.stops - matches.firsts > 1) | is_telling[matches.firsts])
        is_told = self.is_labelled[matches.firsts]
        if is_told.sum() >= _FEWEST_TELLING and self._is_refuted(matches, np.zeros_like(matches.labels))[0]:
            _warn(f"the dictionary {name} gives no snippets, since most of its words in the labelled text are no names")
            return Spans.none()
        label = folded.index(name.casefold()) if len(folded) > 1 else 0
        is_sure = ~self._is_refuted(matches, matches.labels) & self._are_open(matches)
        return matches._replace(labels=np.full_like(matches.labels, label)).where(is_sure)

    def _non_names(self, is_name: Mask) -> Spans:
        """The corpus overrules the stop list: `NaCl` is a name to a chemist."""
        found, gold, word_ids = non_names(self.words.tokens, ~self.is_labelled), self.gold, self.words.tokens.word_ids
        named = word_ids[gold.firsts[gold.stops - gold.firsts == 1]]
        is_overruled = (found.stops - found.firsts == 1) & np.isin(word_ids[found.firsts], named)
        return found.where((count_in(found, is_name) == 0) & ~is_overruled)

    @cached_property
    def _is_like_a_symbol(self) -> Mask:
        is_capitalised = self.words.tokens_like(r"^\p{Lu}.") & (self.words.at(-1) != len(self.words) - 1)
        like: Mask = self.words.tokens_like(_SYMBOL) | is_capitalised
        return like

    @cached_property
    def _is_like_a_name(self) -> Mask:
        """Like a symbol, and nowhere outside a name in the labelled text of its paper."""
        symbols = np.flatnonzero(self._is_like_a_symbol)
        keys = _keys(self.structure.papers[symbols], self.words.tokens.word_ids[symbols])
        is_like = np.zeros(len(self.is_labelled), np.bool_)
        is_like[symbols] = ~np.isin(keys, keys[(self.is_labelled & ~self._is_gold)[symbols]])
        return is_like

    def _windows(self, centres: Spans, is_doubtful: Mask, in_captions: int, elsewhere: int) -> Spans:
        """Context is learned as no name, so a window with a likely name of unknown standing is passed over."""
        tokens = self.words.tokens
        firsts = np.maximum(centres.firsts - CONTEXT, tokens.sentence_bounds[tokens.sentence_ids[centres.firsts]])
        stops = np.minimum(centres.stops + CONTEXT, tokens.sentence_bounds[tokens.sentence_ids[centres.stops - 1] + 1])
        windows = centres._replace(firsts=firsts, stops=stops)
        windows = windows.where(count_in(windows, is_doubtful | self.is_labelled) == 0)
        is_caption = self.structure.parts[windows.firsts] == CAPTION
        groups = _keys(self.structure.papers[windows.firsts], 2 * windows.labels + is_caption)
        # Evenly through the paper, so that a few frequent names do not outweigh the labelled text.
        order = np.argsort(groups, kind="stable")
        _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
        kept = np.minimum(sizes, np.where(is_caption[order[starts]], in_captions, elsewhere))
        numbers, owners = runs(np.zeros_like(kept), kept)
        return windows.where(order[starts[owners] + numbers * sizes[owners] // kept[owners]])


def _warn(message: str) -> None:
    warnings.warn(message, CitewalkWarning, stacklevel=6)
