"""Match a person's name, as someone types it, with names as PubMed prints them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from citewalk.graph.folding import fold, fold_column
from citewalk.graph.identity.forenames import forenames_of
from citewalk.graph.identity.names import first_initial, surname_of

_SUFFIXES = {"jr", "sr", "2nd", "3rd", "4th", "ii", "iii"}
TITLES = {"dr", "prof", "professor"}
_NOT_ALPHANUMERIC = "[^a-z0-9]"
_LAST_NAME_AND_INITIALS = r"^(?<last_name>.+?)(?: (?<initials>\S+))?(?: (?:Jr|Sr|\d\w\w|II|III|IV))?$"


class _Match(NamedTuple):
    row: int
    is_sure: bool
    is_guess: bool = False
    """A forename was typed, and the graph has only its initial."""


class AuthorNames:
    def __init__(self, authors: pl.DataFrame, paper_counts: NDArray[np.int32]) -> None:
        self._paper_counts = paper_counts
        self._spellings = _spellings(authors)
        ordered = self._spellings.select("row", "folded").sort("folded")
        self._sorted_rows, self._sorted_names = ordered["row"].to_numpy(), ordered["folded"].to_list()

    def readings(self, typed: str) -> Iterator[list[int]]:
        """The rows that match each way to read the name, from the most literal way to the least."""
        yield self.printed_as(typed.strip('";'))

        parts = [words for part in re.split("[,;\t]", typed) if (words := _words(part))]
        case_tells = not (typed.islower() or typed.isupper())
        yield self._choose(self._splits(parts, set(), case_tells))
        # Only now, because `JR` and `DR` are also initials.
        suffixes = {word.lower() for part in parts for word in part} & _SUFFIXES
        bare = [kept for part in parts if (kept := [w for w in part if w.lower() not in _SUFFIXES | TITLES])]
        yield self._choose(self._splits(bare, suffixes, case_tells))

    def printed_as(self, name: str) -> list[int]:
        folded = fold(name)
        first, last = bisect_left(self._sorted_names, folded), bisect_right(self._sorted_names, folded)
        return sorted(set(self._sorted_rows[first:last].tolist()))

    def _splits(self, parts: list[list[str]], suffixes: set[str], case_tells: bool) -> Iterator[_Match]:
        if len(parts) == 2:
            yield from self._matches(parts[0], parts[1], suffixes, case_tells, usual_order=True)
        elif len(parts) == 1:
            (words,) = parts
            for cut in range(1, len(words)):
                yield from self._matches(words[cut:], words[:cut], suffixes, case_tells, usual_order=True)
                yield from self._matches(words[:cut], words[cut:], suffixes, case_tells, usual_order=False)

    def _choose(self, matches: Iterator[_Match]) -> list[int]:
        """The sure matches, with the doubtful ones who have published as much as rivals."""
        found = list(matches)
        if any(match.is_sure and not match.is_guess for match in found):
            found = [match for match in found if not match.is_guess]
        sure = [match.row for match in found if match.is_sure]
        if not sure:
            return []
        most = self._paper_counts[sure].max()
        return sure + [match.row for match in found if not match.is_sure and self._paper_counts[match.row] >= most]

    def same_surname(self, typed: str) -> list[int]:
        """Authors whose surname is the whole name, or its start or end."""
        words = _words(typed)
        cuts = range(len(words))
        surnames = [words[cut:] for cut in cuts] + [words[:cut] for cut in reversed(cuts)]
        return list(dict.fromkeys(row for surname in surnames for row in self.with_surname(" ".join(surname))))

    def same_surname_and_initial(self, rows: list[int]) -> list[int]:
        """The other authors who print the surname and first initial of any of these."""
        printed = self._spellings.filter(pl.col("row").is_in(rows))["last_name", "initials"]
        families = {(_surname_key(_words(last)), first_initial(initials)) for last, initials in printed.iter_rows()}
        found = {
            row
            for surname, letter in families
            for row, initials in self._spellings[self._by_surname.get(surname, [])]["row", "initials"].iter_rows()
            if first_initial(initials) == letter
        }
        return sorted(found.difference(rows))

    def with_surname(self, typed: str) -> list[int]:
        key = _surname_key(_words(typed))
        places = self._by_surname.get(key, []) if len(key) > 1 else []
        return self._spellings[places]["row"].unique(maintain_order=True).to_list()

    @cached_property
    def _by_surname(self) -> dict[str, list[int]]:
        """Places among the spellings. `Müller` is under `mueller` too."""
        places = defaultdict(list)
        last_names = self._spellings["last_name"]
        keys = fold_column(last_names).str.replace_all(_NOT_ALPHANUMERIC, "")
        for place, key in enumerate(keys.to_list()):
            places[key].append(place)
        for place in last_names.str.contains("[^ -~]").arg_true():
            for key in surname_of(last_names[place]).wholes - {keys[place]}:
                places[key].append(place)
        return places

    def _matches(
        self, surname: list[str], given: list[str], suffixes: set[str], case_tells: bool, usual_order: bool
    ) -> list[_Match]:
        given = [piece for word in given for piece in word.split("-") if piece]
        first = given[0].lower()
        as_initials = None if case_tells and _is_forename(given[0], True) else "".join(given).lower()
        # People leave out middle names when they spell a forename, but not when they type initials.
        abridged = first[0] + "".join(word[0] if _is_forename(word, case_tells) else word for word in given[1:]).lower()
        # `Martin Luther` is hardly a Luther Martin, and the `da` of `smith, da` may be initials.
        is_plain = usual_order and (case_tells or len(first) > 2)
        typed = forenames_of(" ".join(given)) if any(_is_forename(word, case_tells) for word in given) else None
        letters = _surname_key(given)
        by_initials, confirmed, possible = [], [], []
        spellings = self._spellings[self._by_surname.get(_surname_key(surname), [])]
        for row, folded, _, initials, forenames in spellings.iter_rows():
            printed = fold(initials or "").replace(" ", "")
            if not suffixes <= set(folded.split()):
                continue
            if printed == as_initials or (printed == letters and " ".join(given) in (forenames or [])):  # Iu K
                by_initials.append(_Match(row, True))
                continue
            known = [name for text in forenames or [] if (name := forenames_of(text, initials)).words]
            if any("".join(name.words) == letters for name in known):
                confirmed.append(_Match(row, True))
            elif typed and typed.words and printed.startswith(abridged):
                # `J Michael` neither confirms a John nor rules him out.
                telling = [name for name in known if name.readings or not typed.readings]
                if any(map(typed.agree, telling)):
                    confirmed.append(_Match(row, True))
                elif not telling:
                    possible.append(_Match(row, is_plain, is_guess=True))
        return by_initials + (confirmed or possible)


def _spellings(authors: pl.DataFrame) -> pl.DataFrame:
    """Each way in which each author's name is printed, with the author's `row`."""
    usual = authors.with_row_index("row")
    others = (
        usual.filter(pl.col("spellings").list.len() > 1)
        .explode("spellings")
        .filter(pl.col("spellings") != pl.col("name"))
        .with_columns(pl.col("spellings").str.extract_groups(_LAST_NAME_AND_INITIALS).struct.unnest())
    )
    others = others.with_columns(folded=fold_column(others["spellings"]))
    return pl.concat(table.select("row", "folded", "last_name", "initials", "forenames") for table in (usual, others))


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9][A-Za-z0-9'-]*", anyascii(text))


def _surname_key(words: list[str]) -> str:
    return re.sub(_NOT_ALPHANUMERIC, "", "".join(words).lower())


def _is_forename(word: str, case_tells: bool) -> bool:
    """Whether it may be one: `David`, `ann` and `Li` may, but not `D`, `gr` or the `JAB` of `Smith JAB`."""
    if len(word) == 1 or (case_tells and len(word) <= 3 and word.isupper()):
        return False
    return len(word) > 3 or re.search("[aeiouy]", word.lower()) is not None
