import random

import polars as pl
import pytest

from citewalk.graph.authors import resolve_authors
from citewalk.graph.identity import evidence, weighing
from citewalk.graph.papers import Papers
from citewalk.ingest.identifiers import initials_of
from citewalk.ingest.records import Byline, Correction
from citewalk.ingest.tables import to_table

ONE, TWO = "0000-0001-0000-0017", "0000-0002-0000-0014"
NORTH = "Department of Genetics, Northmoor University, Aldwick"
SOUTH = "Department of Genetics, Southsea University, Brinecombe"
BYLINES = pl.List(pl.Struct(to_table(Byline, [], "").drop("source").schema))


def who(name, place=None, orcid=None, suffix=None):
    """From `Last, Forenames` or `Last Initials`."""
    last, _, forenames = name.partition(", ")
    last, initials = (last, initials_of(forenames)) if forenames else name.rsplit(" ", 1)
    return Byline(last, initials, suffix, forenames or None, orcid, [place] if place else [], False)


def resolved(papers, *corrections):
    """`papers` has a year and a byline for each PMID."""
    bylines = [
        [(who(one) if isinstance(one, str) else one)._asdict() for one in byline] for _, byline in papers.values()
    ]
    table = pl.DataFrame(
        {"pmid": list(papers), "year": [year for year, _ in papers.values()], "authors": bylines},
        {"pmid": pl.Int64, "year": pl.Int64, "authors": BYLINES},
    ).with_columns(id=pl.format("PMID:{}", "pmid"))
    rows = [Correction(action, f"PMID:{pmid}", *rest) for action, pmid, *rest in corrections]
    known = Papers(table, table.select(alias="id", node="id"), table["id"].clear())
    authors, wrote, notes = resolve_authors(known, to_table(Correction, rows, "corrections"))
    assert sorted(authors["id"]) == sorted(set(wrote["src"]))
    assert wrote.select("src", "dst").is_unique().all()
    return authors, {(pmid, position): src for pmid, position, src in wrote["pmid", "position", "src"].rows()}, notes


def yearly(*bylines):
    return {pmid: (2000 + pmid, one if isinstance(one, list) else [one]) for pmid, one in enumerate(bylines, 1)}


def pattern(ids, papers):
    """The first authors as letters: `aba` if those of the first and third paper are one."""
    firsts = [ids[pmid, 1] for pmid in papers]
    return "".join("abcdefgh"[list(dict.fromkeys(firsts)).index(author)] for author in firsts)


CASES = {
    "forenames": ("aba", "Wang, Yan", "Wang, Yong", "Wang, Yan"),
    "like forenames": ("abcd", "Wang, Yan", "Wang, Yang", "Wang, Yan-Ling", "Wang, Yan-Li"),
    "no mere prefix": ("ab", "Moss, Daniel", "Moss, Daniela"),
    "short forms and dots": ("aaaaa", "Moss, David", "Moss, Dave", "Moss, D", "Moss, D.", "Moss D."),
    "a short form is no bridge": ("aab", "Moss, Chris", "Moss, Christopher", "Moss, Christine"),
    "initials are no bridge": ("aaba", "Wang Y", "Wang, Yan", "Wang, Yong", "Wang Y"),
    "hyphens": ("aaab", "Li, Xiao-Ming", "Li, Xiaoming", "Li, Xiao Ming", "Li, Xiao"),
    "half a forename": ("aab", "Kim, Ji-Young", "Kim, Jiyoung", "Kim, Ji"),
    "transliteration": ("aa", "Orlik, Sergei", "Orlik, Sergey"),
    "a move": ("aa", who("Moss, Ida", NORTH), who("Moss, Ida", SOUTH)),
    "middle initials": ("aab", "Finch, Gerald R", "Finch, Gerald", "Finch, Gerald T"),
    "initials alone": ("ab", ["Finch G", "Ash A", "Elm B"], ["Finch GR", "Ash A", "Elm B"]),
    "initials and a place": ("aab", who("Finch GR", NORTH), who("Finch G", NORTH), who("Finch GRT", SOUTH)),
    "coauthors alone": ("aa", ["Wang Y", "Ash A"], ["Wang Y", "Elm B"]),
    "coauthors choose": ("abba", ["Wang, Yan", "Ash A"], ["Wang, Yong", "Elm B"], ["Wang Y", "Elm B"], "Wang Y"),
    "umlauts": ("aaa", "Müller, Jürgen", "Mueller, Juergen", "Muller, Jurgen"),
    "umlauts without evidence": ("ab", "Müller J", "Mueller J"),
    "no umlaut": ("ab", who("Xu, Yan", NORTH), who("Xue, Yan", NORTH)),
    "compounds": ("aaab", who("Roca-Vidal, Ana", NORTH), "Roca Vidal, Ana", who("Roca, Ana", NORTH), "Vidal, Ana"),
    "other compounds": ("ab", who("Roca-Vidal, Ana", NORTH), who("Roca-Serra, Ana", NORTH)),
    "father and son": ("ab", who("Moss, Tom", NORTH, suffix="Sr"), who("Moss, Tom", NORTH, suffix="Jr")),
    "an ORCID joins": (
        "aaa",
        who("Gale, William", orcid=ONE),
        who("Gale, Bill", orcid=ONE),
        who("Gale-Ray W", orcid=ONE),
    ),
    "an ORCID and swapped names": ("aa", who("Wang, Wei", orcid=ONE), who("Wei, Wang", orcid=ONE)),
    "an ORCID on a stranger": (
        "abc",
        who("Wang, Yan", orcid=ONE),
        who("Ash, Yan", orcid=ONE),
        who("Wang, Yong", orcid=ONE),
    ),
    "a stranger's ORCID parts nobody": (
        "abb",
        who("Ash A", orcid=ONE),
        who("Elm, Bo", NORTH, TWO),
        who("Elm, Bo", SOUTH, ONE),
    ),
    "two ORCIDs and places": (
        "abb",
        who("Moss, Ida", NORTH, ONE),
        who("Moss, Ida", SOUTH, TWO),
        who("Moss, Ida", SOUTH),
    ),
    "two ORCIDs of one owner": ("aa", who("Moss, Ida", NORTH, ONE), who("Moss, Ida", NORTH, TWO)),
    "the usual spelling stays whole": ("aaba", "Finch GR", "Finch GR", "Finch, Gerald", "Finch, Gerald R"),
}


@pytest.mark.parametrize("case", CASES)
def test_namesakes_part_and_spellings_join_only_on_evidence(case):
    expected, *bylines = CASES[case]
    papers = yearly(*bylines)
    assert pattern(resolved(papers)[1], papers) == expected


def test_two_authors_of_one_paper_stay_two_whatever_they_share():
    twins = [who("Wang, Yan", NORTH, ONE), who("Wang, Yan", NORTH, ONE), who("Ash, Al", NORTH, ONE)]
    authors, ids, _ = resolved(yearly(who("Wang, Yan", NORTH, ONE), twins))
    assert list(ids.values()) == ["AUTHOR:wang_y", "AUTHOR:wang_y", "AUTHOR:wang_y#2", "AUTHOR:ash_a"]
    assert authors.filter(pl.col("orcids").list.len() > 0)["id"].to_list() == ["AUTHOR:wang_y"]


def test_a_group_is_no_person_and_printed_names_stay():
    group = Byline("Finch G", None, None, None, ONE, [NORTH], True)
    authors, ids, _ = resolved(yearly(who("Finch, Gerald", NORTH, ONE), group, "Finch, Gerald R", "Finch, Gerald R"))
    assert list(ids.values()) == ["AUTHOR:finch_g", "GROUP:finch_g", "AUTHOR:finch_g", "AUTHOR:finch_g"]
    described = authors.filter(~pl.col("is_group")).select("name", "spellings", "other_ids").row(0)
    assert described == ("Finch GR", ["Finch G", "Finch GR"], ["AUTHOR:finch_gr"])


def test_whoever_has_evidence_chooses_first_within_a_year():
    papers = {1: (2000, ["Wang Y", "Ash A"]), 2: (2005, ["Wang, Yan"]), 3: (2005, ["Wang, Yong", "Ash A"])}
    papers[4] = (2006, [who("Moss, Ida", SOUTH)])
    papers[5] = (2007, [who("Moss, Ida", NORTH), who("Moss, Ida", SOUTH)])
    ids = resolved(papers)[1]
    assert (ids[2, 1], ids[3, 1], ids[5, 2]) == ("AUTHOR:wang_y@2", "AUTHOR:wang_y", "AUTHOR:moss_i")


def test_a_common_name_is_parted_by_place_and_found_again_in_a_crowd():
    letters = [first + second for first in "bcdfg" for second in "aeiou"]
    crowd = [f"Wang, {name.title()}r" for name in letters] + [f"{name.title()}ng, Wei" for name in letters]
    weis = [who("Wang, Wei", f"{name}ton {name}shire") for name in letters]
    papers = yearly(*weis[:2], crowd, *weis[2:], weis[15], [who("Wang, Wei", SOUTH), "Ash A"], ["Wang W", "Ash A"])
    ids = resolved(papers)[1]
    assert ids[1, 1] == ids[2, 1], "the name was rare then"
    assert len({ids[pmid, 1] for pmid in range(4, 27)}) == 23
    assert (ids[27, 1], ids[29, 1]) == (ids[17, 1], "AUTHOR:wang_w@28")


def random_papers(seed):
    rng = random.Random(seed)
    surnames = ["Wang", "Müller", "Mueller", "Roca", "Roca-Vidal", *(f"Rare{letter}" for letter in "abcdefghijklmnop")]
    given = [" Y", " YL", ", Y", ", Yan", ", Yan L", ", Yong", ", Yan-Ling", ", Dave", ", David"]
    places = [NORTH, SOUTH, *(f"{letter}ton {letter}shire" for letter in "abcdefghijklmnop")]

    def author():
        surname = rng.choices(surnames, [30, 5, 5, 5, 5, *[1] * 16])[0]
        orcid = rng.choice([None] * 40 + [f"{ONE}{number}" for number in range(8)])
        name = surname + rng.choice(given[::3] if surname.startswith("Rare") else given)
        return who(name, rng.choice(places) if rng.random() < 0.5 else None, orcid)

    years = [None, *range(2000, 2008)]
    return {pmid: (rng.choice(years), [author() for _ in range(rng.randint(1, 4))]) for pmid in range(1, 120)}


@pytest.mark.parametrize("seed", range(3))
def test_neither_order_nor_later_papers_nor_the_shortcut_change_the_past(seed, monkeypatch):
    monkeypatch.setattr(evidence, "COMMON", 0.002)  # so that names become common part of the way through
    papers = random_papers(seed)
    ids = resolved(papers)[1]
    assert any("@" in author for author in ids.values())
    assert resolved(dict(random.Random(seed).sample(list(papers.items()), len(papers))))[1] == ids
    for last in (2000, 2002, 2004, 2007):
        earlier = {pmid: paper for pmid, paper in papers.items() if (paper[0] or 9999) <= last}
        assert resolved(earlier)[1] == {place: author for place, author in ids.items() if place[0] in earlier}
    monkeypatch.setattr(weighing, "open_names", lambda rows, told, keys: keys)
    assert resolved(papers)[1] == ids


TO_CORRECT = yearly("Finch G", "Finch G", "Finch GR", "Finch GR", ["Finch GT", "Finch GR"], ["Twin Y", "Twin Y"])


@pytest.mark.parametrize(
    ("expected", "corrections"),
    [
        ("aaaabc", [("merge", 2, "finch, g.", "Gerry"), ("merge", 3, "Finch GR", "gerry")]),
        ("aaaabc", [("merge", 2, "Finch G", "AUTHOR:finch_gr")]),
        ("abccde", [("split", 2, "Finch G", "other")]),
        ("abbcde", [("split", 2, "Finch G", "other"), ("split", 3, "Finch GR", "other")]),
        ("abbbcd", [("split", 2, "Finch G", "AUTHOR:finch_gr")]),
        ("abbbcd", [("split", 2, "Finch G", "x"), ("merge", 4, "Finch GR", "x")]),
        ("abaacd", [("split", 1, "Finch G", "AUTHOR:finch_gr")]),
        ("abbbcd", [("merge", 2, "Finch G", "x"), ("merge", 4, "Finch GR", "x"), ("split", 1, "Finch G", "y")]),
        ("aabbca", [("merge", 1, "Finch G", "x"), ("merge", 6, "Twin Y#1", "x")]),
    ],
)
def test_corrections_merge_and_split(expected, corrections):
    _, ids, notes = resolved(TO_CORRECT, *corrections)
    assert (pattern(ids, TO_CORRECT), notes) == (expected, [])


@pytest.mark.parametrize(
    ("note", "corrections"),
    [
        ("wait for papers", [("split", 99, "Finch G", "x")]),
        ("no such name", [("split", 1, "Finch GR", "x")]),
        ("name twice", [("split", 6, "Twin Y", "x")]),
        ("two persons", [("split", 1, "Finch G", "x"), ("split", 1, "Finch G", "y")]),
        ("two persons", [("merge", 1, "Finch G", "x"), ("merge", 2, "Finch G", "y"), ("merge", 3, "Finch GR", "x")]),
        ("of one paper", [("merge", 3, "Finch GR", "x"), ("merge", 5, "Finch GT", "x")]),
        ("of one paper", [("split", 5, "Finch GT", "AUTHOR:finch_gr")]),
        ("no author has this id", [("merge", 1, "Finch G", "AUTHOR:nobody_x")]),
        ("the author who has it", [("split", 2, "Finch G", "AUTHOR:finch_g")]),
        ("join nobody", [("merge", 1, "Finch G", "Finch GR")]),
    ],
)
def test_corrections_that_cannot_hold_are_reported_and_change_nothing(note, corrections):
    _, ids, notes = resolved(TO_CORRECT, *corrections)
    assert ids == resolved(TO_CORRECT)[1]
    assert any(note in sentence for sentence in notes)


@pytest.mark.parametrize("seed", range(2))
def test_no_corrections_put_one_author_twice_on_a_paper(seed):
    rng, papers = random.Random(seed), random_papers(seed)
    labels = ["x", "y", "z", "AUTHOR:wang_y", "AUTHOR:wang_y#2", "AUTHOR:roca_d"]
    corrections = []
    for pmid in rng.choices(list(papers), k=25):
        one = rng.choice(papers[pmid][1])
        corrections.append(
            (rng.choice(["merge", "split"]), pmid, f"{one.last_name} {one.initials}", rng.choice(labels))
        )
    _, ids, notes = resolved(papers, *corrections)
    assert ids != resolved(papers)[1]
    assert resolved(papers, *reversed(corrections))[1:] == (ids, notes)
