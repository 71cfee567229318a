import io

import pytest

from citewalk.ingest import medline, medline_lines, pubmed
from citewalk.ingest.records import Byline, FormatError, Ids, Skip
from tests import builders

RECORD = """\
PMID- 47
OWN - NLM
LR  - 20200102
DP  - Winter 2001-2002
TI  - Foam and
      fizz.
LID - S01 [pii]
LID - 10.1/Own [doi]
AB  - AIM: To see FIZ1
      foam. MAIN RESULTS: Seen, in DNA: twice.
FAU - van Roe, Ann B Jr
AU  - van Roe AB Jr
AUID- ORCID: 0000-0002-1825-002X
AD  - Lab of Foam,
      Town.
AD  - Second Lab.
CN  - The Foam
      Team
FAU - Doe, Cy
AU  - Doe C
FIR - Member, Al
IR  - Member A
AD  - Not an author's.
JT  - Invented
PMC - PMC7
SO  - Inv. 2001.
"""
BOOK = """\
PMID- 48
STAT- Publisher
DRDT- 20190404
DP  - 1993
BTI - All Foams
AB  - First part,
without an indent,
\t
      and the end.
FED - Editor, Ed
ED  - Editor E
AD  - The editor's.
FAU - Roe, Ann
AU  - Roe A
AID - NBK1 [bookaccession]
"""
FROM_PMC = "PMC - PMC8\nPMID- 49\nTI  - Suds\nSO  - Inv.\n\nPMC - PMC9\nTI  - Lather\nSO  - Inv.\n"


def read(text):
    head = text.removeprefix("\ufeff")
    assert medline.recognises(head)
    return list(medline.read(io.BytesIO(text.encode()), head))


def test_wrapped_values_are_whole_and_each_address_belongs_to_the_author_before_it():
    assert read(RECORD)[0].authors == [
        Byline("van Roe", "AB", "Jr", "Ann B", "0000-0002-1825-002X", ["Lab of Foam, Town.", "Second Lab."], False),
        Byline("The Foam Team", None, None, None, None, [], True),
        Byline("Doe", "C", None, "Cy", None, [], False),
    ]


def test_a_record_gives_what_its_xml_gives():
    parts = '<AbstractText Label="AIM">To see FIZ1 foam.</AbstractText>'
    parts += '<AbstractText Label="MAIN RESULTS">Seen, in DNA: twice.</AbstractText>'
    ids = '<ArticleId IdType="doi">10.1/Own</ArticleId><ArticleId IdType="pmc">PMC7</ArticleId>'
    xml = builders.article(
        47,
        2001,
        ["Doe C|Cy"],
        title="Foam and fizz.",
        revised=2020,
        inside=f"<Abstract>{parts}</Abstract>",
        data=f"<ArticleIdList>{ids}</ArticleIdList>",
    )
    xml = builders.pubmed(xml)
    (paper,) = read(RECORD)
    assert [paper._replace(authors=paper.authors[2:])] == list(pubmed.read(io.BytesIO(xml.encode()), xml))


def test_a_book_loads_whole_without_its_editors():
    book, _ = read(BOOK + "\n" + RECORD)
    assert (book.id, book.title, book.year, book.revised, book.journal) == (
        "PMID:48",
        "All Foams",
        1993,
        20190404,
        None,
    )
    assert book.abstract == "First part, without an indent, and the end."
    assert book.authors == [Byline("Roe", "A", None, "Ann", None, [], False)]


def test_old_records_have_short_names_and_the_first_authors_address():
    names = ["de la Roe AB Jr", "Roe IuP", "Roe Ade B", "Roe IV", "Roe A III", "Mono", "et al."]
    (paper,) = read("PMID- 1\nAD  - Lab.\n" + "".join(f"AU  - {name}\n" for name in names))
    assert [one[:3] for one in paper.authors] == [
        *(("de la Roe", "AB", "Jr"), ("Roe", "IuP", None), ("Roe", "Ade B", None), ("Roe", "IV", None)),
        *(("Roe", "A", "3rd"), ("Mono", None, None)),
    ]
    assert [one.affiliations for one in paper.authors[:2]] == [["Lab."], []]


def test_full_and_short_names_pair_up_in_any_mixture():
    lines = [
        "AU  - Poe A",
        "FAU - Roe, Bo",
        "AU  - Roe B",
        "FAU - Doe, Cy D",
        "FAU - Moe, E",
        "AU  - Moe E",
        "AU  - Zoe F",
    ]
    (paper,) = read("\n".join(["PMID- 1", *lines]))
    assert [f"{one.last_name} {one.initials}" for one in paper.authors] == [
        "Poe A",
        "Roe B",
        "Doe CD",
        "Moe E",
        "Zoe F",
    ]


def test_pmcs_records_open_with_their_pmc_id():
    found = read("\n".join([RECORD, BOOK, FROM_PMC]))
    assert [(one.id, one.pmcid) for one in found] == [
        *(("PMID:47", "PMC7"), ("PMID:48", None), ("PMID:49", "PMC8"), ("PMC:PMC9", "PMC9"))
    ]


def test_retractions_are_told_from_either_side_and_a_comment_is_none():
    marked, typed, notice, commented = read(
        "PMID- 1\nRIN - Foam 2000 Rep. 2011 May;1(2):1999. PMID:\n      3\n\nPMID- 2\nPT  - Retracted Publication\n\n"
        "PMID- 3\nROF - Inv. 2001;1:2. doi: 10.1/a. PMID: 1\nROF - Inv. 1999\n\nPMID- 4\nCIN - Inv. 2002. PMID: 3\n"
    )
    assert (marked.retracted, marked.retracted_year, typed.retracted, typed.retracted_year) == (True, 2011, True, None)
    assert (notice.retracted, notice.retracts) == (False, [Ids(1, None, "10.1/a")])
    assert (commented.retracted, commented.retracts, commented.references) == (False, [], [])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff\n" + text.replace("\n", " \r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: text.replace("\nPMID- 47", "\n\ufeffPMID- 47"),
    ],
)
def test_line_ends_and_blank_lines_change_nothing(saved):
    text = "\n".join([BOOK, RECORD, FROM_PMC])
    assert read(saved(text)) == read(text)


def test_an_odd_line_is_reported_and_spoils_no_value():
    *skips, paper = read("My search\n" + RECORD.replace("AU  - Doe C\n", "AU  - Doe C\n?!\n"))
    assert [paper] == read(RECORD)
    assert skips == [Skip("lines", "the line has no MEDLINE tag", line) for line in (1, 22)]


@pytest.mark.parametrize(
    "text", [RECORD[:200], RECORD + "\nPMID- 4", RECORD + "\n" + RECORD.split("FAU")[0], BOOK[:90]]
)
def test_a_cut_off_file_is_refused(text):
    with pytest.raises(FormatError, match="cut off"):
        read(text)


def test_a_bad_pmid_and_an_endless_record_name_their_line(monkeypatch):
    with pytest.raises(FormatError, match="'4x' is not a number") as error:
        read(RECORD + RECORD.replace("47", "4x"))
    assert error.value.line == 27
    monkeypatch.setattr(medline_lines, "MOST_LINES", 20)
    with pytest.raises(FormatError, match="over 20 lines"):
        read(RECORD)


@pytest.mark.parametrize("text", ["PMID- 1\nPMID- 2\n", "TY  - JOUR\nAU  - Roe, A\n", "<pre>\n" + RECORD, "PMID\n1\n"])
def test_other_text_is_not_taken_for_medline(text):
    assert not medline.recognises(text)


def test_real_exports_have_their_known_values(shared_data):
    files = {path.name: read(path.read_bytes().decode()) for path in (shared_data / "formats" / "medline").iterdir()}
    assert sorted(map(len, files.values())) == [1, 1, 4, 5, 75]
    people = [one for paper in files["pubmed-balloongui-set.nbib"] for one in paper.authors]
    assert len(people) == 773
    assert (sum(len(one.affiliations) for one in people), sum(bool(one.orcid) for one in people)) == (726, 36)
