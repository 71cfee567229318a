"""Careers, and corrections that have to hold while papers are added."""

import numpy as np
import polars as pl
import pytest

from citewalk.graph.author_names import AuthorNames
from citewalk.graph.byline_gaps import with_filled_bylines
from citewalk.graph.folding import fold_column
from citewalk.ingest.records import Byline
from tests.graph.test_authors import BYLINES, NORTH, ONE, SOUTH, TWO, pattern, resolved, who, yearly

BARE = [["Finch GR", "Ash A"]] * 3
CAREERS = {
    "a wrong ORCID": (
        "abbb",
        who("Zhang, Yan", NORTH, ONE),
        who("Zhang, Yang", SOUTH, ONE),
        *[who("Zhang, Yang", SOUTH, TWO)] * 2,
    ),
    "pinyin is exact": ("ab", who("Zhang, Yan", NORTH, ONE), who("Zhang, Yang", NORTH, ONE)),
    "a syllable left out": ("aa", who("Zhang, Jian", NORTH, ONE), who("Zhang, Jianguo", NORTH, ONE)),
    "near names apart": ("ab", who("Moss, Daniel", NORTH, ONE), who("Moss, Daniela", SOUTH, ONE)),
    "half a name apart": ("ab", who("Kim, Ji-Young", NORTH, ONE), who("Kim, Ji-Hoon", SOUTH, ONE)),
    "near names together": ("aa", who("Moss, Katya", NORTH, ONE), who("Moss, Katja", NORTH, ONE)),
    "a middle name moves": ("aa", who("Moss, J Michael", NORTH, ONE), who("Moss, Mike", SOUTH, ONE)),
    "a stray stays one paper": (
        "aaabaaaa",
        *BARE,
        *([name, "Ash A"] for name in ("Finch G", "Finch, Gerald", "Finch, Gerald R")),
        *(who(name, NORTH, ONE) for name in ("Finch, Gerald", "Finch, Gerald R")),
    ),
    "a stray with the ORCID stops growing": (
        "aaabaaa",
        *BARE,
        who("Finch, Gerald", NORTH, ONE),
        "Finch, Gerald R",
        who("Finch, Gerald", NORTH, ONE),
        "Finch G",
    ),
    "a forename needs a coauthor to continue other initials": ("aaab", *BARE, ["Finch, Gerald", "Elm B"]),
    "one joint paper is too little": ("aab", BARE[0], "Finch GR", ["Finch, Gerald", "Ash A"]),
    "nor after ten years": ("aa" + "b" * 10 + "c", *BARE[:2], *["Oak C"] * 10, ["Finch, Gerald", "Ash A"]),
    "two careers in one lab": ("aaabbb", *BARE, *[["Finch G", "Ash A"]] * 2, ["Finch, Gina", "Ash A"]),
    "coauthors are never one": ("aaab", *BARE[:2], ["Finch GR", "Finch G", "Ash A"], ["Finch, Gina", "Ash A"]),
}


@pytest.mark.parametrize("case", CAREERS)
def test_careers_stay_whole_and_apart_whatever_comes_later(case):
    expected, *bylines = CAREERS[case]
    papers = yearly(*bylines)
    ids = resolved(papers)[1]
    assert pattern(ids, papers) == expected
    assert resolved(yearly(*bylines[:-1]))[1].items() <= ids.items()


@pytest.mark.parametrize("stranger", [who("Moss, Mary"), who("Moss M", NORTH, TWO)])
@pytest.mark.parametrize("person", ["AUTHOR:moss_m", "AUTHOR:moss_m@2"])
def test_a_correction_does_not_pass_to_an_older_namesake(stranger, person):
    papers = yearly(stranger, who("Moss, Michael", SOUTH, ONE), "Moss, Mikael")
    rows = [("merge", 2, "Moss M", person), ("merge", 3, "Moss M", person)]
    if stranger.orcid:
        papers[3], rows = (2003, [who("Moss, Mikael", SOUTH, ONE + "0")]), rows[:1]
    _, ids, notes = resolved(papers, *rows)
    assert ids[1, 1] != ids[2, 1]
    assert stranger.orcid or ids[2, 1] == ids[3, 1]
    assert any("AUTHOR:moss_m@1" in note for note in notes) == ("@" not in person)


def test_later_papers_follow_a_split_on_evidence_unless_a_row_keeps_them():
    north, south = [who("Moss, Ida", NORTH), "Ash A"], [who("Moss, Ida", SOUTH), "Elm B"]
    papers = yearly(north, north, south, south, north, "Moss, Ida", ["Moss I", "Elm B"])
    split = ("split", 3, "Moss I", "south")
    _, ids, notes = resolved(papers, split)
    assert pattern(ids, papers) == "aabbaab"
    assert "'Moss I' on PMID:4" in notes[0]
    assert pattern(resolved(papers, split, ("merge", 4, "Moss I", "AUTHOR:moss_i@1"))[1], papers)[:5] == "aabaa"
    assert pattern(resolved(yearly(north, north, north), ("split", 1, "Moss I", "x"))[1], [1, 2, 3]) == "abb"


@pytest.mark.parametrize(
    "rows",
    [
        [("merge", 1, "Yeast Club", "AUTHOR:moss_i@2")],
        [("split", 2, "Moss I", "GROUP:yeast_club")],
        [("merge", 1, "Yeast Club", "x"), ("merge", 2, "Moss I", "x")],
    ],
)
def test_no_correction_makes_a_group_a_person(rows):
    papers = yearly(Byline("Yeast Club", None, None, None, None, [], True), "Moss I")
    _, ids, notes = resolved(papers, *rows)
    assert list(ids.values()) == ["GROUP:yeast_club", "AUTHOR:moss_i"]
    assert "a group and a person" in notes[0]


def test_a_career_that_a_namesake_took_is_mended_for_good():
    papers = yearly(*BARE, "Finch, Gina R", ["Finch, Gerald R", "Ash A"], "Finch, Gina R", "Finch, Gerald R")
    rows = ("split", 4, "Finch GR", "gina"), ("merge", 5, "Finch GR", "AUTHOR:finch_gr@1")
    assert pattern(resolved(papers, *rows)[1], papers) == "aaababa"


def test_other_sources_fill_in_only_authors_who_are_unmistakable():
    best = ["Müller, G R", who("Ash, Al", SOUTH), "Wang Y", "Elm, Bo", "Twin, Yi", "Twin, Yu", "Oak C", "Oak C"]
    other = [who("Muller, Gerald", NORTH, ONE), who("Ash, A", NORTH, ONE + "0"), who("Wang, Yan", NORTH), "Wang, Yong"]
    other += [who("Elm, Bea", NORTH), who("Twin, Yu", NORTH, TWO), who("Oak, Cy", NORTH)]
    best = [who(one) if isinstance(one, str) else one for one in best]
    best[3] = best[3]._replace(orcid=TWO)

    def table(**bylines):
        lists = [[(who(one) if isinstance(one, str) else one)._asdict() for one in line] for line in bylines.values()]
        return pl.DataFrame({"id": [key[0] for key in bylines], "authors": lists}, {"id": str, "authors": BYLINES})

    filled = with_filled_bylines(table(a=best, b=best), table(a1=other, a2=best, b=best))
    expected = [*best]
    expected[0] = best[0]._replace(forenames="Gerald", orcid=ONE, affiliations=[NORTH])
    expected[1] = best[1]._replace(orcid=ONE + "0")
    expected[5] = best[5]._replace(affiliations=[NORTH])
    assert filled.sort("id").equals(table(a=expected, b=best))


def test_a_name_is_found_as_printed_whatever_its_forename_starts_with():
    names = ["Cherry, J Michael", "Cherry, J Mary", "Zhou, Z Hong", "Hossain, Md Monir", "Hossain, Md"]
    authors, ids, _ = resolved(yearly(*names, Byline("Orlik", "IuK", None, "Iu K", None, [], False)))
    index = AuthorNames(authors.with_columns(folded=fold_column(authors["name"])), np.ones(len(authors), np.int32))
    typed = {"J. Michael Cherry": 1, "Cherry, J Michael": 1, "j mary cherry": 2, "Z Hong Zhou": 3}
    for name, pmid in {**typed, "Md Monir Hossain": 4, "Hossain, Md. Monir": 4, "Iu. K. Orlik": 6}.items():
        assert set(authors["id"][next(filter(None, index.readings(name)))]) == {ids[pmid, 1]}, name
