"""From nothing to a graph."""

import gzip
import shlex
from datetime import date

import pytest

import citewalk
from citewalk.cli.main import main
from citewalk.fetch.advice import advise_on_author
from tests.builders import annotation, comment, features, literature, own_ids
from tests.fetch.services import Reply, jats

ORCID = "0000-0002-1825-0097"


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(shlex.split(line))
        out, err = capfd.readouterr()
        assert stopped.value.code == status, err
        return out + err

    return command


def answer(query):
    with citewalk.open("g") as graph:
        return sorted(map(tuple, graph.query(query).rows))


def links():
    return answer("MATCH (p:Paper)-[:MENTIONS]->(g:Gene) RETURN p.pmid, g.symbol")


def test_yeast_loads_all_or_nothing_and_new_releases_replace_old(yeast, run, tmp_path):
    yeast.fail("efetch", Reply(status=403))
    assert run("fetch yeast --db g", 1).splitlines()[-1].startswith("error: ")
    assert not (tmp_path / "g").exists()
    run("fetch yeast --db g")
    assert len(links()) == 20

    renewed = [(pmid, 1) for pmid in range(2, 22)]
    yeast.publish("sgd-literature", literature(*renewed))
    assert "PMID:21" in run("fetch yeast --db g")
    assert links() == [(pmid, "GEN1") for pmid in range(2, 21)]

    for source, shrunken in [("sgd-literature", literature((2, 1))), ("sgd-features", features([1]))]:
        yeast.publish(source, shrunken)
        assert "1 records where the graph has" in run(f"fetch yeast --db g --cache new-{source}", 1)
    assert len(links()) == 19


def test_an_update_keeps_a_labs_own_file_and_says_what_changed(yeast, fetcher, tmp_path):
    """The release has one record and the graph four, yet it has not shrunk."""
    yeast.publish("gaf", "!comment\n" * 500 + annotation(1, 1))
    (tmp_path / "lab.gaf").write_text(annotation(3, 1) + annotation(4, 1))
    (tmp_path / "sgd.gaf").write_text(annotation(2, 2))
    with citewalk.open(tmp_path / "g") as graph:
        graph.ingest(fetcher().yeast().files, tmp_path / "lab.gaf", tmp_path / "sgd.gaf")
        said = "\n".join(fetcher(graph).yeast().notes)
        assert "keeps the records of lab.gaf," in said
        assert "records from sgd.gaf," in said
        assert "graph: removed annotations (1)" in said
        again = fetcher(graph).yeast()
        assert (again.notes[-1], again.load.notes) == ("graph: up to date, nothing changed", [])
        assert (again.load.counts["annotations"].total, again.load.counts["papers"].skipped) == (3, 0)
        assert fetcher(graph, load=False).yeast().next_steps[0][1][-2:] == ["--keep", "lab.gaf"]


def test_pmcs_retractions_reach_the_graph_or_are_named(services, fetcher, tmp_path):
    services.add_papers(5, data=own_ids(pmc="PMC1"), after=comment("RetractionIn", 9))
    services.add_article(1, pmid=5, is_retracted=True)
    services.add_article(2, pmid=None, is_retracted=False)
    assert not any("PMC2" in note for note in fetcher().pmc("PMC2").notes)
    services.add_article(2, pmid=None, is_retracted=True)
    with citewalk.open(tmp_path / "g") as graph:
        report = fetcher(graph, max_age=0).pmc(["PMC1", "PMC2"])
    assert report.load.retracted == ["PMID:5"]
    assert report.notes[-1].startswith("warning: PMC says that PMC2 is retracted")


def test_the_advice_never_names_namesakes_ambiguously(yeast, fetcher, tmp_path):
    for pmid, forename, orcid in [(1, "Yi", ORCID), (2, "Yan", "0000-0001-5109-3700")]:
        name = f"<LastName>Wang</LastName><ForeName>{forename}</ForeName><Initials>Y</Initials>"
        yeast.add_papers(pmid, authors=[f'<Author>{name}<Identifier Source="ORCID">{orcid}</Identifier></Author>'])
    with citewalk.open(tmp_path / "g") as graph:
        yeast.hits = {1: date(2020, 1, 1)}
        graph.ingest(fetcher().yeast().files)
        assert fetcher(graph).author(ORCID).next_steps[-1][1] == ["recommend", ORCID]

        def steps(typed, *pmids):
            report = citewalk.FetchReport(files=[tmp_path])
            advise_on_author(report, graph, set(pmids), typed)
            return {command: rest for _, (command, *rest) in report.next_steps}

        assert steps("Wang Y", 1)["recommend"] == [graph.authors(ORCID)[0].id]
        both = steps("Wang Y", 1, 2)
        assert (both["authors"], both.get("recommend")) == (["Wang Y"], None)


def gene_info(taxon, gene, symbol):
    cells = [taxon, gene, symbol, "-", "-", "-", 1, "-", "invented", "protein-coding", *"----", 20260101, "-"]
    return "\t".join(map(str, cells)) + "\n"


def test_another_organism_comes_from_ncbi_gene(services, run):
    genes = gene_info(559292, 1, "GEN1") + gene_info(77, 2, "abc") + gene_info(7227, 3, "fly")
    rows = "#tax_id\tGeneID\tPubMed_ID\n559292\t1\t11\n77\t2\t12\n7227\t3\t13\n"
    for name in ("gene_info.gz", "GENE_INFO/Fungi/Saccharomyces_cerevisiae.gene_info.gz"):
        services.publish("ncbi-gene", gzip.compress(genes.encode()), f"/{name}")
    services.publish("ncbi-gene", gzip.compress(rows.encode()), "/gene2pubmed.gz")
    services.add_papers(11, 12, 13)
    run("fetch --taxon 4932 --db g")
    assert not services.asked("/gene_info.gz")
    run(run("fetch --taxon 77 --no-load --db g").splitlines()[-1].removeprefix("  citewalk "))
    assert links() == [(11, "GEN1"), (12, "abc")]
    assert "gene_info.gz: 1 records" in run("fetch --taxon 7227 --no-load")
    assert "no rows for taxon 78" in run("fetch --taxon 78 --db g", 1)
    services.publish("ncbi-gene", gzip.compress(rows.replace("77\t2\t12\n", "").encode()), "/gene2pubmed.gz")
    assert "0 records where the graph has 1" in run("fetch --taxon 77 --db g --cache new", 1)


def test_an_authors_papers_and_then_their_full_text(services, run):
    orcid = f'<Identifier Source="ORCID">{ORCID}</Identifier>'
    author = f"<Author><LastName>Abel</LastName><Initials>A</Initials>{orcid}</Author>"
    services.add_papers(
        5, authors=[author], data='<ArticleIdList><ArticleId IdType="pmc">PMC50</ArticleId></ArticleIdList>'
    )
    services.hits = {5: date(2026, 1, 1)}
    services.add_article(50, jats(50, pmid=5))
    said = run(f"fetch author {ORCID} --db g")
    for step in (
        "linked 0 of these 1",
        "fetch yeast --db g",
        f"authors {ORCID} --db g",
        "ner link",
        "recommend --text",
    ):
        assert step in said
    services.add_papers(6, 7, authors=["Abel A", "Abel ZB"])
    services.hits = dict.fromkeys([6, 7], date(2026, 1, 1))
    assert "authors 'Abel ZB'" in run("fetch author Zoe Abel --db g")
    run("fetch pmc --db g")
    assert answer("MATCH (p:Paper)-[:HAS_SECTION]->(s) RETURN p.id, s.text") == [("PMID:5", "GEN1 was deleted.")]


def test_a_saved_list_without_loading(services, run, tmp_path):
    services.add_papers(1, 2)
    (tmp_path / "list.csv").write_bytes(b"\xef\xbb\xbfPMID\r\n1\r\n\r\n2\r\n")
    assert "PubMed records downloaded\t2" in run("fetch pmids list.csv --no-load --db g --format tsv")
    assert not (tmp_path / "g").exists()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("fetch --db g", "nothing to fetch"),
        ("fetch --db g yeast", "options come after the command"),
        ("fetch --taxon 7227 yeast", "--taxon takes no command"),
        ("fetch --taxon 0", "is no taxon"),
        ("fetch yeast --url nowhere", "names no service"),
        ("fetch yeast --max-age -1", "give a number of days"),
        ("fetch yeast --db file", "is a file, but a graph is a folder"),
        ("fetch yeast --cache file", "choose another folder with --cache"),
        ("fetch pmids absent.txt", "absent.txt"),
    ],
)
def test_mistakes_are_refused_before_any_request(services, run, tmp_path, line, said):
    (tmp_path / "file").touch()
    assert said in run(line, 1)
    assert not services.requests
