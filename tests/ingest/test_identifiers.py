import random

import pytest

from citewalk.ingest.identifiers import initials_of, orcid_in, paper_ids, typed_paper_id

TYPED = {
    "PMID:47": [
        *("47", " 47, ", "047", "47.0", "47.", "PMID:47", "PMID: 47", "pmid\u00a047", "(PMID 47)", '"47"', "[47]"),
        "https://pubmed.ncbi.nlm.nih.gov/47/",
        "pubmed.ncbi.nlm.nih.gov/47/?dopt=Abstract",
        "http://www.ncbi.nlm.nih.gov/pubmed/?term=47",
        "https://europepmc.org/article/MED/47",
    ],
    "PMC:PMC123": [
        *("PMC123", "pmc123.2", "PMC:PMC123", "PMCID: PMC123", "PMC 123;"),
        "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC123/pdf/a.pdf",
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC123/#s2",
        "https://europepmc.org/article/PMC/PMC123",
    ],
    "DOI:10.1/Ab(2)": [
        *("10.1/Ab(2)", "DOI:10.1/Ab(2)", "doi: 10.1/Ab(2).", "DOI 10.1/ Ab(2)", "(10.1/Ab(2))", "info:doi/10.1/Ab(2)"),
        "https://doi.org/10.1%2FAb%282%29",
        "doi: http://dx.doi.org/10.1/Ab(2)?via=mail",
    ],
    None: [
        *("", "0", "-47", "47.5", "47.000", "4 7", "47,48", "4.7E+07", "\u0664\u0667", "ABC1", "PMC", "PMID:", "10.1/"),
        *("9780000000002", "0000000019", "0-00-000001-9", "10.1/a 10.1/b", "https://example.invalid/47"),
    ],
}


@pytest.mark.parametrize("expected", TYPED)
def test_ids_as_people_type_them(expected):
    assert {text: found for text in TYPED[expected] if (found := typed_paper_id(text)) != expected} == {}


def test_ids_from_files_are_checked_and_spelled_one_way():
    assert paper_ids("047", "123", " 10.1/a\u2013 B. ") == {"PMID": "47", "PMC": "PMC123", "DOI": "10.1/a-B"}
    assert paper_ids(pmcid="PMC123.4", doi="10.1/6%3c1::A%3e3;2-#") == {"PMC": "PMC123", "DOI": "10.1/6<1::A>3;2-#"}
    assert paper_ids("NOT_FOUND", "NIHMS123", "S0000-0000(01)00001-1") == paper_ids("0", "PMC0", "n/a") == {}


def test_an_orcid_needs_its_check_digit():
    rng = random.Random(0)
    for _ in range(100):
        digits, total = f"{rng.randrange(10**15):015}", 0
        for digit in digits:
            total = (total + int(digit)) * 2
        accepted = [check for check in "0123456789X" if orcid_in(digits + check)]
        assert accepted == [str((12 - total % 11) % 11).replace("10", "X")]


def test_an_orcid_needs_its_length():
    assert orcid_in("http://orcid.org/000000021825002x") == "0000-0002-1825-002X"
    assert orcid_in("https://orcid.org/0000-0002-1825-0097.") == "0000-0002-1825-0097"
    for text in ("000-0002-1825-0097", "0000-0002-1825-00977", "0000-0000-0002-1825-0097", None):
        assert orcid_in(text) is None


@pytest.mark.parametrize(
    ("forenames", "early", "recent"),
    [
        ("Ann B.C.", "AB", "ABC"),
        ("Ann-bea", "AB", "AB"),
        ("Ann-Bea Cy", "AC", "AC"),
        ("D'Ann", "D", "D"),
        ("AB", "AB", "AB"),
        ("ANN", "A", "A"),
        ("", None, None),
    ],
)
def test_initials_follow_pubmeds_practice_of_the_year(forenames, early, recent):
    assert (initials_of(forenames, 2010), initials_of(forenames, 2020)) == (early, recent)
