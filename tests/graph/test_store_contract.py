"""What every store must do. Each test runs on LadybugDB and on a real Neo4j."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import citewalk
from citewalk import demo
from tests.builders import (
    annotation,
    article,
    contents,
    deletion,
    feature,
    features,
    gene_id,
    literature,
    pubmed,
    write,
)


def column(graph, cypher):
    return sorted(row[0] for row in graph.query(cypher).rows)


def symbols(result):
    return [row.symbol for row in result]


def test_reading_a_missing_graph_says_how_to_make_one(graph):
    for call in (
        graph.stats,
        graph.refresh,
        graph.restore,
        lambda: graph.recommend("A B"),
        lambda: graph.query("RETURN 1"),
    ):
        with pytest.raises(citewalk.StoreError, match="citewalk ingest"):
            call()


def test_the_graph_has_the_documented_shape(graph):
    graph.ingest(demo.FOLDER)
    (row,) = graph.query(
        "MATCH (a:Author {name: 'Núñez-Farthing I'})-[w:WROTE]->(p:Paper {pmid: 990000002})-[m:MENTIONS]->"
        "(g:Gene {symbol: 'FIZ2'})-[r:RELATES_TO]->(h:Gene), (p)-[:CITES]->(q:Paper), "
        "(g)-[n:ANNOTATED_WITH]->(:Term)-[:PART_OF]->(:Term)-[:IS_A]->(t:Term) "
        "RETURN a.id, w.position, w.forenames, p.id, p.year, m.source, g.id, g.taxon, r.year, h.aliases, q.pmid, "
        "n.evidence, n.reference, t.name"
    ).rows
    assert row == [
        *("AUTHOR:nunez-farthing_i", 1, "Inés", "PMID:990000002", 2016, "SGD", "SGD:S990000002", 559292, 2016),
        *(["BUB91", "fizzin"], 990000001, "IPI", "PMID:990000002", "invented baking"),
    ]


def test_loading_twice_changes_nothing(graph):
    first = graph.ingest(demo.FOLDER)
    before, revision = contents(graph), graph._store.revision()
    second = graph.ingest(demo.FOLDER)
    assert (first.counts["papers"].added, first.changed_graph) == (15, True)
    assert (second.counts["papers"].skipped, second.changed_graph) == (15, False)
    assert (contents(graph), graph._store.revision()) == (before, revision)


def test_links_wait_for_their_ends(graph, tmp_path):
    report = graph.ingest(write(tmp_path, literature((1, 1), (2, 1)), pubmed(article(1, cites=[2]))))
    assert (report.counts["mentions"].waiting, report.counts["citations"].waiting) == (2, 1)
    assert column(graph, "MATCH (p:Paper) RETURN p.pmid") == [1]
    report = graph.ingest(write(tmp_path, feature(1), pubmed(article(2))))
    assert (report.counts["mentions"].added, report.counts["citations"].added, report.waiting) == (2, 1, [])


def test_a_bad_file_leaves_the_graph_as_it_was(graph, tmp_path):
    graph.ingest(demo.FOLDER)
    before = contents(graph)
    with pytest.raises(citewalk.InputFileError):
        graph.ingest(write(tmp_path, pubmed(article(1)), pubmed(article(2))[:-9]))
    graph.ingest(demo.FOLDER)  # would bring in the good file's records, had they been kept
    assert contents(graph) == before


def test_a_revised_record_replaces_its_edges_and_keeps_those_of_others(graph, tmp_path):
    old = pubmed(article(1, authors=["Old A", "Kept B"], cites=[2]), article(2, cites=[1]))
    graph.ingest(write(tmp_path, old, feature(1), literature((1, 1))))
    report = graph.ingest(write(tmp_path, pubmed(article(1, authors=["Kept B"], title="New", revised=2020))))
    counts = report.counts
    assert (counts["papers"].changed, counts["authors"].removed, counts["authorships"].changed) == (1, 1, 1)
    assert graph.query("MATCH (a:Author)-[w:WROTE]->(p) RETURN a.name, w.position, p.title").rows == [
        ["Kept B", 1, "New"]
    ]
    assert graph.query("MATCH (a)-[:CITES]->(b)-[:MENTIONS]->() RETURN a.pmid, b.pmid").rows == [[2, 1]]
    assert (graph.stats()["authors"], graph.stats()["citations"]) == (1, 1)


def test_a_deleted_paper_goes_and_its_links_are_reported(graph, tmp_path):
    graph.ingest(write(tmp_path, pubmed(article(1, authors=["Ode A"])), feature(1), literature((1, 1))))
    counts = graph.ingest(write(tmp_path, pubmed(deletion(1)))).counts
    assert (counts["papers"].removed, counts["mentions"].removed, counts["mentions"].waiting) == (1, 1, 1)
    assert column(graph, "MATCH (n) WHERE n.id CONTAINS ':' RETURN n.id") == [gene_id(1)]


def test_only_replace_retires_older_links(graph, tmp_path):
    graph.ingest(write(tmp_path, pubmed(article(1)), features([1, 2, 3]), literature((1, 1), (1, 2))))
    newer, linked = write(tmp_path, literature((1, 2), (1, 3))), "MATCH ()-[:MENTIONS]->(g) RETURN g.symbol"
    graph.ingest(newer)
    assert column(graph, linked) == ["GEN1", "GEN2", "GEN3"]
    with pytest.raises(citewalk.OptionError, match="cannot replace pubmed"):
        graph.ingest(newer, replace="pubmed")
    graph.ingest(newer, replace="sgd-literature")
    graph.ingest(write(tmp_path, pubmed(article(2))))
    assert column(graph, linked) == ["GEN2", "GEN3"]


def test_awkward_text_round_trips(graph, tmp_path):
    text = "'}) DETACH DELETE n // \" \\ $x 🍞 \u2028"
    graph.ingest(write(tmp_path, pubmed(article(1, title=text + ".", authors=[f"{text}x A"]))))
    found = graph.query("MATCH (a:Author)-[:WROTE]->(p:Paper {title: $title}) RETURN a.name", {"title": text + "."})
    assert found.rows == [[f"{text}x A"]]


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (p:Paper) DETACH DELETE p",
        "MATCH (p:Paper) SET p.year = 1",
        "CREATE (:Paper {id: 'PMID:1'})",
        "RETURN 1; MATCH (p:Paper) DETACH DELETE p",
        "DROP TABLE CITES",
    ],
)
def test_queries_cannot_write_unless_asked(graph, cypher):
    graph.ingest(demo.FOLDER)
    before = contents(graph)
    with pytest.raises(citewalk.QueryError, match=r"--write|more than one statement"):
        graph.query(cypher)
    assert contents(graph) == before


def test_values_have_the_same_form_on_both_stores(graph, tmp_path):
    graph.ingest(write(tmp_path, pubmed(article(1)), feature(1), literature((1, 1))))
    (row,) = graph.query("MATCH path = (p:Paper)-[m:MENTIONS]->(:Gene) RETURN p, m, path, sum(p.year) AS total")
    paper = {"_label": "Paper", "id": "PMID:1", "pmid": 1, "year": 2000, "journal": "Invented", "reference_count": 0}
    paper |= {"retracted": False, "has_full_text": False}
    assert (row["p"], row["m"], repr(row["total"])) == (paper, {"_type": "MENTIONS", "source": "SGD"}, "2000")
    assert (row["path"]["nodes"][0], row["path"]["relationships"]) == (paper, [row["m"]])


def test_columns_are_named_as_the_query_names_them(graph):
    graph.ingest(demo.FOLDER)
    answer = graph.query(
        "MATCH (p:Paper) WITH p, 1 AS one WHERE p.title STARTS WITH '[' "
        "RETURN DISTINCT one, coalesce(p.doi, 'a, b'), p.year AS `the year`, count(*) // all\nORDER BY `the year`;"
    )
    assert answer.columns == ["one", "coalesce(p.doi, 'a, b')", "the year", "count(*)"]
    assert graph.query("UNWIND [1] AS x RETURN *").columns == ["x"]
    assert graph.query("RETURN 'a', /* note */ true, // note\n 1 + 1").columns == ["'a'", "true", "1 + 1"]


@pytest.mark.parametrize(
    ("ending", "expected", "may_refuse"),
    [
        ("RETURN g.symbol, count(*), count(DISTINCT p.journal)", ["FIZ1", 4, 1], False),
        ("RETURN count(DISTINCT p.journal), count(*)", [1, 4], False),
        ("RETURN g.symbol, count(DISTINCT p.journal), count(*)", ["FIZ1", 1, 4], True),
        ("WITH g, count(DISTINCT p.journal) AS n, min(p.year) AS first RETURN first", [2015], True),
    ],
)
def test_distinct_aggregates_are_right_or_refused(graph, db, ending, expected, may_refuse):
    graph.ingest(demo.FOLDER)
    cypher = f"MATCH (p:Paper)-[:MENTIONS]->(g:Gene {{symbol: 'FIZ1'}}) {ending}"
    if may_refuse and not db.startswith("bolt"):
        with pytest.raises(citewalk.QueryError, match="DISTINCT last"):
            graph.query(cypher)
    else:
        assert graph.query(cypher).rows == [expected]


def test_an_aggregate_after_a_limit_sees_the_limited_rows(graph, tmp_path):
    """LadybugDB 0.19.1 to 0.22.0 fail this, which is why its version is pinned."""
    graph.ingest(write(tmp_path, pubmed(*(article(pmid, 1900 + pmid) for pmid in range(1, 100)))))
    latest = graph.query("MATCH (p:Paper) WITH p ORDER BY p.year DESC LIMIT 3 RETURN collect(p.year)")
    assert latest.rows == [[[1999, 1998, 1997]]]


def test_edits_reach_recommendations_and_outlive_loads(graph, tmp_path):
    papers = pubmed(article(1, authors=["Ode A"]), article(2, authors=["Ode A"]))
    graph.ingest(write(tmp_path, papers, features([1, 2, 3]), literature((1, 1))))
    assert symbols(graph.recommend("Ode A", include_known=True)) == ["GEN1"]
    link = "MATCH (p:Paper {pmid: 1}), (g:Gene {symbol: $gene}) CREATE (p)-[:MENTIONS {source: 'me'}]->(g)"
    graph.query(link, {"gene": "GEN2"}, write=True)
    graph.query("MATCH (p:Paper {pmid: 2}) DETACH DELETE p", write=True)
    graph.ingest(write(tmp_path, literature((1, 2), (2, 3))))
    sources = "MATCH ()-[m:MENTIONS]->(g) RETURN g.symbol + ' ' + m.source"
    assert column(graph, sources) == ["GEN1 SGD", "GEN2 SGD", "GEN2 me"]
    first, second = graph.recommend("Ode A", include_known=True)
    assert first.score == second.score  # an edge from two sources counts once
    graph.restore()
    assert column(graph, sources) == ["GEN1 SGD", "GEN2 SGD", "GEN2 me", "GEN3 SGD"]
    assert graph.stats()["authorships"] == 2


@pytest.mark.parametrize("condition", ["NOT EXISTS { MATCH (n)--() }", "NOT n.id STARTS WITH 'PMID'"])
def test_broad_deletions_can_be_restored(graph, tmp_path, condition):
    graph.ingest(demo.FOLDER, write(tmp_path, feature(1)))
    before = contents(graph)
    graph.query(f"MATCH (n) WHERE {condition} DETACH DELETE n", write=True)
    assert contents(graph) != before
    graph.restore()
    assert contents(graph) == before


def test_deleting_everything_starts_afresh(graph):
    graph.ingest(demo.FOLDER)
    graph.query("MATCH (n) DETACH DELETE n", write=True)
    with pytest.raises(citewalk.StoreError, match="no stored records"):
        graph.restore()
    assert graph.ingest(demo.FOLDER).counts["papers"].added == graph.stats()["papers"] == 15


def test_users_notes_on_edges_outlive_changes_to_them(graph, db, tmp_path):
    graph.ingest(write(tmp_path, pubmed(article(1, authors=["Ode A"]))))
    if not db.startswith("bolt"):
        graph.query("ALTER TABLE WROTE ADD note STRING", write=True)
    graph.query("MATCH ()-[w:WROTE]->() SET w.note = 'mine'", write=True)
    graph.ingest(write(tmp_path, pubmed(article(1, authors=["New B", "Ode A"], revised=2020))))
    graph.restore()
    found = graph.query("MATCH ()-[w:WROTE]->() RETURN w.position AS place, w.note ORDER BY place")
    assert found.rows == [[1, None], [2, "mine"]]


def test_ctrl_c_ends_a_query_that_would_never_finish(graph):
    graph.ingest(demo.FOLDER)
    patterns = ", ".join(f"({name}:Paper)" for name in "abcdefghijk")
    threading.Timer(1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
    with pytest.raises(KeyboardInterrupt):
        graph.query(f"MATCH {patterns} WHERE {'.pmid + '.join('abcdefghijk')}.pmid = 1 RETURN count(*)")
    signal.signal(signal.SIGINT, handler)
    assert graph.stats()["papers"] == 15


@pytest.mark.parametrize(
    ("cypher", "parameters"),
    [("RETURN 1 AS a, 2 AS a", {}), ("RETURN $x AS x", {"x": 10**40}), ("RETURN $x", {"x": object()})],
)
def test_odd_queries_get_a_message(graph, cypher, parameters):
    graph.ingest(demo.FOLDER)
    with pytest.raises(citewalk.QueryError):
        graph.query(cypher, parameters)


def test_an_open_graph_sees_another_handles_load(graph, db, tmp_path):
    graph.ingest(write(tmp_path, pubmed(article(1, authors=["Ode A"])), features([1, 2]), literature((1, 1))))
    assert (symbols(graph.recommend("Ode A")), graph.stats()["gene_relations"]) == ([], 0)
    with citewalk.open(db) as other:
        other.ingest(write(tmp_path, annotation(1, 1, partners=gene_id(2))))
    assert (symbols(graph.recommend("Ode A")), graph.stats()["gene_relations"]) == (["GEN2"], 1)


def test_loads_at_the_same_time_both_land(graph, db, tmp_path):
    def load(path):
        with citewalk.open(db) as own:
            own.ingest(path)

    paths = write(tmp_path, *(pubmed(article(pmid, authors=["Ode A"])) for pmid in (1, 2, 3)))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(load, paths))
    assert column(graph, "MATCH (:Author)-[:WROTE]->(p) RETURN p.pmid") == [1, 2, 3]
    assert not graph.ingest(paths).changed_graph


def test_a_newer_format_is_refused(graph, db):
    graph.ingest(demo.FOLDER)
    with suppress(citewalk.StoreError), graph._store.writer(lambda *_: None) as writer:
        writer.save_state(writer.state())
        writer.run("MATCH (s:CitewalkState) SET s.format = 99")
    for call in (graph.stats, lambda: graph.ingest(demo.FOLDER), lambda: graph.recommend(demo.AUTHOR)):
        with pytest.raises(citewalk.StoreError, match="upgrade citewalk"):
            call()
