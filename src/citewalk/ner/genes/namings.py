"""The places where a text may name a gene, each with the genes that it could mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from citewalk.ner.genes import forms, species
from citewalk.ner.genes.names import GeneNames
from citewalk.text.phrases import Phrases
from citewalk.text.tokens import Tokens

Shape = Literal["distinct", "short", "spelled out"]
"""Like CDC28; like HO or S2, which may be anything else too; or like "actin" and "histone H3"."""

Form = Literal["plain", "protein", "mutant", "list", "range"]
DESCRIPTION = "description"
STEM = "stem"  # RPS4, of RPS4A and RPS4B


class Sense(NamedTuple):
    gene: int
    kind: str  # one of names.KINDS, STEM or DESCRIPTION


class Name(NamedTuple):
    """All its spellings, such as CDC28, Cdc28p and cdc28, are one name."""

    text: str  # in lower case
    shape: Shape
    senses: tuple[Sense, ...]  # the surest first


class Naming(NamedTuple):
    """Offsets count in the document. The names of a list share their start."""

    start: int
    end: int
    sentence: int  # its number in the batch
    name: Name
    form: Form
    species: tuple[str, ...]


class Found(NamedTuple):
    namings: list[Naming]
    species: set[str]  # all that the document names or implies
    subjects: set[str]  # those that it may be about


class _Entry(NamedTuple):
    gene: int
    name: str
    kind: str
    is_protein: bool


def shape_of(name: str) -> Shape:
    if " " in name or (re.search("[a-z]{4}", name) and not re.fullmatch(r"[A-Za-z]+\d+p?", name)):
        return "spelled out"
    return "distinct" if re.search(r"\d", name) and len(re.findall("[A-Za-z]", name)) >= 3 else "short"


class NameFinder:
    def __init__(self, names: GeneNames, described: Iterable[tuple[int, str]]) -> None:
        """`described` gives genes further names, from their descriptions."""
        symbols = names.table.filter(kind="symbol")["name"].implode()
        # "formin BNI1" adds nothing to BNI1.
        listed = names.table.filter(~pl.col("name").str.extract(r" (\S+)$").is_in(symbols).fill_null(False))
        entries = list(map(_Entry._make, listed.select(_Entry._fields).iter_rows()))
        entries += _stems(entries)
        entries.sort(key=lambda entry: (entry.is_protein, entry.kind == "alias"))
        entries += [_Entry(gene, name, DESCRIPTION, False) for gene, name in described]
        self._phrases = Phrases([entry.name for entry in entries])
        self._entries: dict[int, list[_Entry]] = defaultdict(list)
        self._phrase_of: dict[str, int] = {}
        for phrase, entry in zip(self._phrases.ids.tolist(), entries, strict=True):
            self._entries[phrase].append(entry)
            self._phrase_of[entry.name.lower()] = phrase
        self._read = lru_cache(maxsize=100_000)(self._read_anew)

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """For each document. A name within a longer one is left out, unless it is a symbol among words."""
        candidates = self._candidates(tokens)
        for place, document in enumerate(tokens.documents):
            text, named, namings = document.text, species.species_in(document.text), []
            covered_to, words_to, owned = 0, 0, None
            for start, end, sentence, phrase, bent in candidates.get(place, ()):
                if start < covered_to:
                    continue
                spelling = bent.name if bent else text[start:end]
                is_mutant = forms.is_mutant(text, end) or bool(bent and bent.is_mutant)
                name, is_protein = self._read(phrase, spelling, is_mutant)
                if name is None or (start < words_to and name.shape != "distinct"):
                    continue
                form: Form = "mutant" if is_mutant else "protein" if is_protein else "plain"
                owners = species.owners(text, start, end, named, owned)
                first = Naming(start, end, sentence, name, form, (bent.species,) if bent and bent.species else owners)
                if name.shape == "spelled out":
                    namings.append(first._replace(form="plain"))
                    words_to = end
                else:
                    namings += self._with_list(first, spelling, text)
                    covered_to = namings[-1].end
                    owned = species.Named(start, covered_to, owners) if owners else None
            subjects = species.subjects(text, named).union(*(naming.species for naming in namings))
            yield Found(namings, subjects.union(*(one.species for one in named)), subjects)

    def _candidates(self, tokens: Tokens) -> dict[int, list[tuple[int, int, int, int, forms.Bent | None]]]:
        """By document: start, end, sentence, phrase and bent form, in order and the longest first."""
        matches, bents = self._phrases.find(tokens), {}
        for word_id in tokens.words.str.contains(r"^\p{L}{3}.*\d").arg_true().to_list():
            bent = forms.unbent(tokens.words[word_id])
            if bent and bent.name.lower() in self._phrase_of:
                bents[word_id] = bent
        bent_tokens = np.flatnonzero(np.isin(tokens.word_ids, list(bents)))
        bent_forms = [bents[word_id] for word_id in tokens.word_ids[bent_tokens].tolist()]
        firsts, stops = np.append(matches.firsts, bent_tokens), np.append(matches.stops, bent_tokens + 1)
        phrases = [*matches.phrases.tolist(), *(self._phrase_of[bent.name.lower()] for bent in bent_forms)]
        all_forms = [*[None] * len(matches.firsts), *bent_forms]
        order = np.lexsort((-stops, firsts))  # stable, so a listed name comes before a bent one
        firsts, stops = firsts[order], stops[order]
        places = tokens.document_ids[firsts]
        origins = tokens.origins[places]
        columns = (order, places, tokens.starts[firsts] - origins, tokens.ends[stops - 1] - origins)
        candidates = defaultdict(list)
        for row, place, start, end, sentence in np.column_stack([*columns, tokens.sentence_ids[firsts]]).tolist():
            candidates[place].append((start, end, sentence, phrases[row], all_forms[row]))
        return candidates

    def _read_anew(self, phrase: int, spelling: str, is_mutant: bool) -> tuple[Name | None, bool]:
        """The name that is spelled so, and whether in a protein's form."""
        entries = [entry for entry in self._entries[phrase] if _may_be_spelled(entry, spelling, is_mutant)]
        if not entries:
            return None, False
        surest, kinds = entries[0], {entry.gene: entry.kind for entry in reversed(entries)}
        listed = surest.name.removesuffix("p") if surest.is_protein else surest.name
        senses = tuple(Sense(gene, kinds[gene]) for gene in dict.fromkeys(entry.gene for entry in entries))
        shape = (
            "spelled out" if surest.kind == DESCRIPTION else shape_of(listed.upper() if surest.is_protein else listed)
        )
        return Name(listed.lower(), shape, senses), surest.is_protein

    def _with_list(self, first: Naming, spelling: str, text: str) -> list[Naming]:
        further = [
            *((*item, "range") for item in forms.in_range(spelling, text, first.end, self._symbol)),
            *((*item, "list") for item in forms.in_list(spelling, text, first.end)),
        ]
        members: dict[Name, Form] = {}
        for listed, listed_end, form in further:
            # An alias would turn "Act1,2,3" into genes that the writer never meant.
            if name := self._symbol(listed):
                members[name], end = "range" if form == "range" else "list", listed_end
        if members:
            opening = first._replace(end=end, form="plain")
            return [opening, *(opening._replace(name=name, form=form) for name, form in members.items())]
        return [first._replace(end=forms.mutation_end(text, first.end))]

    def _symbol(self, spelling: str) -> Name | None:
        phrase = self._phrase_of.get(spelling.lower())
        name = None if phrase is None else self._read(phrase, spelling, False)[0]
        return name if name and name.senses[0].kind in ("symbol", STEM) else None


def _stems(entries: list[_Entry]) -> list[_Entry]:
    """Gene tables seldom list RPS4 as a name of RPS4A and RPS4B, and may list it as an old name of another gene."""
    symbols = {entry.name for entry in entries if entry.kind == "symbol"}
    return [
        _Entry(entry.gene, match[1] + "p" * entry.is_protein, STEM, entry.is_protein)
        for entry in entries
        if entry.kind == "symbol" and (match := re.fullmatch(r"([A-Za-z]{3}\d+)[ABab]p?", entry.name))
        if {match[1].upper() + "A", match[1].upper() + "B"} <= symbols
    ]


def _may_be_spelled(entry: _Entry, spelling: str, is_mutant: bool) -> bool:
    """A short name needs its own letter case, or "ho" and "cap" would be genes."""
    if forms.is_plain_word(spelling) and not is_mutant:
        return False
    if entry.kind == DESCRIPTION or entry.is_protein or shape_of(entry.name) != "short":
        return " " in entry.name or " " not in spelling
    is_numbered_symbol = entry.kind != "alias" and entry.name[-1].isdigit()
    return spelling == entry.name or is_numbered_symbol or (is_mutant and entry.kind == "symbol")
