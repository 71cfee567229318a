import bibtexparser
import rispy

import citewalk
from citewalk.graph.bibliography import Byline

NAMES = [Byline("Núñez IJ", "Núñez", "I. J."), Byline("Salt and Light Group", "Salt and Light Group", None)]
REFERENCES = [
    citewalk.Reference("PMID:7", 7, "10.1/a_b", 2001, "50% of {Cdc28p\nER  - \\input", "R&D", NAMES),
    citewalk.Reference("PMID:8", 8, None, None, None, None, []),
]
PAPERS = [citewalk.Reading("GEN1", 1, 0.5, [], reference) for reference in REFERENCES]


def test_ris_is_read_back_by_another_parser():
    first, second = rispy.loads(citewalk.to_ris(PAPERS))
    assert first["authors"] == ["Núñez, I. J.", "Salt and Light Group,"]
    assert (first["title"], first["year"], first["doi"]) == ("50% of {Cdc28p ER - \\input", "2001", "10.1/a_b")
    assert second["accession_number"] == "8"


def test_bibtex_is_read_back_by_another_parser():
    first, second = bibtexparser.loads(citewalk.to_bibtex(PAPERS)).entries
    assert (first["ID"], second["ID"]) == ("pmid7", "pmid8")
    assert first["author"] == "Núñez, I. J. and {Salt and Light Group}"
    assert first["title"] == r"{50\% of \textbraceleft{}Cdc28p ER - \textbackslash{}input}"
    assert (first["journal"], first["doi"]) == (r"R\&D", "10.1/a_b")
