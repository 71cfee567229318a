"""Lists of papers and of authors. Those of genes need a graph, and are tested with it."""

import warnings

import pytest

import citewalk
from citewalk.api.lists import read_paper_ids
from tests.builders import article, features, literature, pubmed, write

PMIDS = [1234567, 23456789, 34567890]


@pytest.fixture
def saved(tmp_path):
    return lambda text: write(tmp_path, text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "1234567\n23456789\n34567890\n1234567",
        "\ufeffReading list, 2026\r\n\r\nPubMed ID\r\n1234567\r\n,,\r\n 23456789. \r\n(34567890)\r\n",
        "2026\n1234567\n23456789\n34567890\n",
        "1234567,23456789,34567890",
        "1234567; 23456789;\n34567890",
        "1234567 23456789\t34567890",
        "PMIDs: 1234567, 23456789 and 34567890",
        "pmid: 1234567\nPMID:23456789  # good\nhttps://pubmed.ncbi.nlm.nih.gov/34567890/\n",
        '1,234,567\n"23,456,789"\n34 567 890\n',
        "1.234.567\n23456789.0\n'34567890\n",
        "1. 1234567\n2. 23456789\n3. 34567890\n",
        'PMID,Title,Publication Year,DOI\n1234567,"A, 5",2001,10.1/a\n23456789,"B\n7",2002,\n34567890,C,2003,\n',
        "#;Gene ID;pmid\n1;850295;1234567\n2;850296;23456789; \n3;850297;34567890\n",
        "1\t1234567\tA title\t2001\n2\t23456789\tAnother\t2002\n3\t34567890\t\t2003\n",
        "1234567,2001\n23456789,2002\n34567890,2003\n",
        "Ode A. Things. Cell 2001;5:17. PMID: 1234567; PMCID: PMC9.\n23456789 A title of 2002\n34567890\n",
    ],
)
def test_pmids_read_the_same_however_they_were_saved(saved, text):
    with warnings.catch_warnings(action="error"):
        assert citewalk.read_pmids(saved(text)) == PMIDS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("9780306406157", "ISBN"),
        ("978 0 306 40615 7", "ISBN"),
        ("0306406152", "ISBN"),
        ("ISBN 0-306-40615-2", "no PMID|ISBN"),
        ("10.1000/182", "a DOI, not a PMID"),
        ("PMC123", "a PMC id, not a PMID"),
        ("1.23E+07", "rounded"),
        ("1,23E+07", "rounded"),
        ("2026-10-01", "a date"),
        ("Papers of 2026", "no PMID"),
        ("Ode et al., 2026", "no PMID|a year"),
        ("12a45", "no PMID"),
        ("0", "no PMID"),
    ],
)
def test_what_is_no_pmid_is_named_with_its_line(saved, line, cause):
    with pytest.warns(citewalk.CitewalkWarning, match=f"line 3 .*({cause})"):
        assert citewalk.read_pmids(saved(f"1234567,23456789\n\n{line}\n34567890.\n")) == PMIDS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no paper is listed"),
        ("10.1000/182\n", "line 1 .* a DOI"),
        ("123,456\n", "line 1: .* one PMID or two"),
        ("GeneID\n850295\n", "no list of papers"),
        ("title,doi\nA,10.1/a\n", "no column PMID"),
        ("A,850295,1234567\nB,850296,23456789\n", "columns 2 and 3"),
        ("1" * 1_000_001, "line 1: this line has over 1,000,000"),
    ],
    ids=range(7),
)
def test_a_list_without_sure_pmids_is_refused(saved, text, cause):
    with pytest.raises(citewalk.InputFileError, match=cause):
        citewalk.read_pmids(saved(text))


def test_small_pmids_and_other_ids(saved):
    assert citewalk.read_pmids(saved("101,102,103\n2001\n47")) == [101, 102, 103, 2001, 47]
    assert read_paper_ids(saved("47\npmc5, 10.1/a")) == ["PMID:47", "PMC:PMC5", "DOI:10.1/a"]
    assert read_paper_ids(saved("pmid,pmcid\n1,5\n2,"), ("PMC", "PMID")) == ["PMC:PMC5", "PMID:2"]


AUTHORS = [
    "Ode A\nvan Ito BC\nTypo X\n",
    "\ufeffMy lab, 2026\r\n\r\nAuthor\r\nOde A,\r\n,,\r\nvan Ito BC\r\nTypo X\r\n",
    "Members of the lab\n1. Ode A\n2. van Ito BC\n3. Typo X",
    "Ode A, van Ito BC, Typo X",
    "Ode A; van Ito BC\nTypo X",
    "Ode A\tvan Ito BC\tTypo X",
    "role;NAME\nhead;Ode A\n;van Ito BC\nstudent;Typo X\n",
    "1,Ode A,a@example.org\n2,van Ito BC,b@example.org\n3,Typo X,\n",
    'PMID,Authors,First Author\n1,"Ode A, van Ito BC.",Ode A\n2,Typo X,Typo X\n',
]


@pytest.mark.parametrize("text", AUTHORS)
def test_authors_read_the_same_however_they_were_saved(saved, text):
    assert citewalk.read_list(saved(text)) == ["Ode A", "van Ito BC", "Typo X"]


@pytest.mark.parametrize("text", ["Ode, Ann\nIto, Bo\n", "First name,Surname,room\nAnn,Ode,1\nBo,Ito,2\n"])
def test_a_surname_and_forename_are_one_author(saved, text):
    assert citewalk.read_list(saved(text)) == ["Ode, Ann", "Ito, Bo"]


def test_the_graph_tells_names_from_other_words(new_db, tmp_path, saved):
    with citewalk.open(new_db("embedded")) as graph:
        graph.ingest(write(tmp_path, features([1]), pubmed(article(1, authors=["Ode A", "Ito B"])), literature((1, 1))))
        for text, names in {
            "Ann Ode, Bo Ito": ["Ann Ode", "Bo Ito"],
            "ode a;ito b;typo x": ["ode a", "ito b", "typo x"],
            "Ode, Ann; Ito, Bo": ["Ode, Ann", "Ito, Bo"],
            "Ode, A., Ito, B.": ["Ode, A.", "Ito, B."],
            "Ode,Ann\nTypo,Xavier\nIto,Bo": ["Ode,Ann", "Typo,Xavier", "Ito,Bo"],
            "Ode\tAnn\tOslo\nTypo\tXavier\tRome\nIto\tBo\tKobe": ["Ode, Ann", "Typo, Xavier", "Ito, Bo"],
            "Xavier Typo\nAnn Ode\n": ["Xavier Typo", "Ann Ode"],
        }.items():
            assert graph.read_authors(saved(text)) == names
