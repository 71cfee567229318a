"""Every named query against answers worked out in Python, and across the two stores."""

from collections import Counter

import networkx as nx
import pytest

import citewalk
from tests.builders import World, gene_id, term_id, write

WORLD = World.random(5)
NAMES = sorted({name for names in WORLD.bylines.values() for name in names})
ARGUMENTS = {
    "author": NAMES[::3],
    "gene": list(WORLD.genes)[::3],
    "paper": list(WORLD.years)[::5],
    "term": [1, 2, 5, 8],
    "max_papers": [0, 3],
}
TYPED = {"gene": lambda gene: f"gen{gene}", "term": term_id}


def papers_by(author):
    return {pmid for pmid, names in WORLD.bylines.items() if author in names}


def papers_on(gene):
    return {pmid for pmid, mentioned in WORLD.mentions if mentioned == gene}


def listed(pmids):
    return [(f"PMID:{pmid}", WORLD.years[pmid]) for pmid in pmids]


def tallies(groups):
    """An identifier, and the number, first year and last year of its papers."""
    years = {key: [WORLD.years[p] for p in pmids if WORLD.years[p]] for key, pmids in groups.items() if pmids}
    return [(key, len(groups[key]), min(y, default=None), max(y, default=None)) for key, y in years.items()]


def term_genes(term):
    hierarchy = nx.DiGraph([(parent, child) for child, parent, _ in WORLD.parents])
    hierarchy.add_node(term)
    below = nx.descendants(hierarchy, term) | {term}
    found = [(gene, t, year) for gene, t, year, _ in WORLD.annotations if t in below]
    return [
        (gene_id(gene), min(y for g, _, y in found if g == gene), len({t for g, t, _ in found if g == gene}))
        for gene in {row[0] for row in found}
    ]


def paths(author, gene):
    own, target = papers_by(author), papers_on(gene)
    found = [("own paper", p, "", p) for p in own & target]
    found += [("citation", p, "", q) for p in own for q in target if {(p, q), (q, p)} & WORLD.cites]
    bridges = [("coauthor", name, papers_by(name)) for name in NAMES if name != author]
    bridges += [("co-mentioned gene", f"GEN{other}", papers_on(other)) for other in WORLD.genes if other != gene]
    for route, via, papers in bridges:
        if papers & own and papers & target - own:
            found.append((route, min(papers & own), via, min(papers & target - own)))
    return [(route, f"PMID:{p}", via, f"PMID:{q}") for route, p, via, q in found]


def first_years(pairs):
    return [(key, min(year for other, year in pairs if other == key)) for key in {key for key, _ in pairs}]


TALLY = "papers first_year last_year"
EXPECTED = {
    "author-genes": (
        f"gene_id {TALLY}",
        lambda author: tallies({gene_id(g): papers_on(g) & papers_by(author) for g in WORLD.genes}),
    ),
    "author-papers": (
        "paper_id position",
        lambda author: [(f"PMID:{p}", WORLD.bylines[p].index(author) + 1) for p in papers_by(author)],
    ),
    "author-coauthors": (
        f"name {TALLY}",
        lambda author: tallies({n: papers_by(n) & papers_by(author) for n in NAMES if n != author}),
    ),
    "author-gene-paths": ("route own_paper via gene_paper", paths),
    "gene-papers": ("paper_id year", lambda gene: listed(papers_on(gene))),
    "gene-authors": (f"name {TALLY}", lambda gene: tallies({n: papers_by(n) & papers_on(gene) for n in NAMES})),
    "gene-literature-by-year": ("year papers", lambda gene: Counter(WORLD.years[p] for p in papers_on(gene)).items()),
    "gene-terms": (
        "term_id year",
        lambda gene: first_years([(term_id(t), y) for g, t, y, _ in WORLD.annotations if g == gene]),
    ),
    "co-mentioned-genes": (
        f"gene_id {TALLY[:6]}",
        lambda gene: [
            row[:2] for row in tallies({gene_id(g): papers_on(g) & papers_on(gene) for g in WORLD.genes if g != gene})
        ],
    ),
    "related-genes": (
        "gene_id year",
        lambda gene: first_years(
            [(gene_id(sum(pair) - gene), y) for pair, y in WORLD.relations.items() if gene in pair]
        ),
    ),
    "paper-genes": ("gene_id", lambda paper: [(gene_id(g),) for p, g in WORLD.mentions if p == paper]),
    "paper-authors": ("position name", lambda paper: enumerate(WORLD.bylines[paper], 1)),
    "citing-papers": ("paper_id year", lambda paper: listed(a for a, b in WORLD.cites if b == paper)),
    "cited-papers": ("paper_id year", lambda paper: listed(b for a, b in WORLD.cites if a == paper)),
    "term-genes": ("gene_id first_year annotations", term_genes),
    "understudied-genes": (
        "gene_id papers",
        lambda max_papers: [(gene_id(g), len(papers_on(g))) for g in WORLD.genes if len(papers_on(g)) <= max_papers],
    ),
}


def calls(name):
    combinations = [{}]
    for parameter in citewalk.named_queries()[name].parameters:
        combinations = [
            {**given, parameter.name: value} for given in combinations for value in ARGUMENTS[parameter.name]
        ]
    return [(given, {key: TYPED.get(key, str)(value) for key, value in given.items()}) for given in combinations]


@pytest.fixture(scope="module")
def load(new_db, tmp_path_factory):
    paths, graphs = write(tmp_path_factory.mktemp("files"), *WORLD.texts()), {}

    def loaded(kind):
        if kind not in graphs:
            graphs[kind] = citewalk.open(new_db(kind))
            graphs[kind].ingest(paths)
        return graphs[kind]

    yield loaded
    for graph in graphs.values():
        graph.close()


@pytest.mark.parametrize("name", citewalk.named_queries())
def test_rows_are_right(load, name):
    columns, expected = EXPECTED[name]
    total = 0
    for given, typed in calls(name):
        rows = [tuple(row[column] for column in columns.split()) for row in load("embedded").query(name, typed)]
        assert Counter(rows) == Counter(expected(**given)), given
        total += len(rows)
    assert total


@pytest.mark.parametrize("name", citewalk.named_queries())
def test_both_stores_give_the_same_rows_in_the_same_order(load, name):
    for _, typed in calls(name):
        assert load("neo4j").query(name, typed) == load("embedded").query(name, typed), typed


def test_both_stores_give_the_same_recommendations(load):
    assert list(load("neo4j").recommend_each(before=2008)) == list(load("embedded").recommend_each(before=2008)) != []


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("author-gene", {}, "choose from author-coauthors"),
        ("author-genes", {}, "give --param author="),
        ("author-genes", {"name": "x"}, "no parameter 'name'; author-genes takes author"),
        ("understudied-genes", {"max_papers": "1 OR true"}, "whole number"),
        ("MATCH (p:Paper {pmid: $pmid}) RETURN p", {}, "give --param pmid="),
        ("MATCH (p:Paper RETURN p", {}, "LadybugDB says"),
        ("// nothing", {}, "empty"),
    ],
)
def test_bad_queries_are_explained(load, query, parameters, message):
    with pytest.raises(citewalk.QueryError, match=message):
        load("embedded").query(query, parameters)


def test_text_in_strings_and_comments_is_not_taken_for_code(load):
    assert load("embedded").query("// it's; $a\nRETURN '; $b \\' //' AS text;").rows == [["; $b ' //"]]
