import pytest

import citewalk
from tests.builders import article, feature, literature, pubmed, write

GENES = [
    ("FIZ1", "BUB91|fizzin|bubble sensor FIZ1", "Sensor of bubble size"),
    ("FIZ2", "", "Scaffold at the bubble"),
    ("FIZ3", "POP91", "Kinase that releases ripe bubbles"),
    ("LOF1", "POP91|FIZ2", "Factor that starts dough rising"),
    ("LOF2", "RAP", "Rising associated protein; binds dough"),
    ("CRU1A", "CRU1", "Crust hardener; one of two copies"),
    ("CRU1B", "CRU1", "Crust hardener; the other copy"),
    ("TNG5,7", "", "Sourdough tangase; makes acids"),
    ("TNG5", "", "Pump for acids"),
    ("GO", "", "Starter of fermentation"),
    ("NEW1", "", ""),
    ("RYE4A", "", "Dark grain"),
    ("RYE4B", "", "Light grain"),
    ("RYE2", "RYE4|FIZ7", "Coarse grain"),
    ("HIS8", "crumbase", "Makes crumbs, as a crumbase"),
    ("OAT1", "flakease", "Small part of the flakease"),
    ("OAT2", "", "Large part of the flakease"),
]
PAPERS = {1: ("Bubble B", [1, 2, 3]), 2: ("Bubble B", [3]), 3: ("Dough D", [4, 5]), 4: ("Sour S", [8, 9, 10, 6, 7])}
ABSTRACT = "Yeast Pop91 binds Fiz1p and Cru1a/b. It is calm. It resembles Woof7. We added RAP to it. So FIZ3 is key."


@pytest.fixture(scope="session")
def bakery_db(new_db, tmp_path_factory):
    """Paper 9 has the only abstract. Its author's other work is on dough, and it is curated for FIZ3 alone."""
    rows = (feature(n, symbol, aliases, description=text) for n, (symbol, aliases, text) in enumerate(GENES, 1))
    inside = f"<Abstract><AbstractText>{ABSTRACT}</AbstractText></Abstract>"
    records = [article(pmid, 2000, [author]) for pmid, (author, _) in PAPERS.items()]
    records.append(article(9, 2005, ["Late L"], title="On FIZ3", inside=inside))
    links = [(9, 3), *((pmid, gene) for pmid, (_, genes) in PAPERS.items() for gene in genes)]
    db = new_db("embedded")
    with citewalk.open(db) as graph:
        graph.ingest(write(tmp_path_factory.mktemp("bakery"), "".join(rows), pubmed(*records), literature(*links)))
    return db


@pytest.fixture(scope="session")
def bakery(bakery_db):
    with citewalk.open(bakery_db) as graph:
        yield graph
