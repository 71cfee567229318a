import gzip

import pytest

import citewalk
from tests.fetch.services import PAGE, Reply, jats

IN_PMC = '<ArticleIdList><ArticleId IdType="pmc">PMC70</ArticleId></ArticleIdList>'


def text_of(report):
    return gzip.decompress(report.files[-1].read_bytes()).decode()


def test_the_highest_version_is_fetched_and_renewed_by_age(services, fetcher):
    for version in (2, 10, 9):
        services.add_article(7, jats(7, body=f"Version {version}."), version)
    services.add_article(70, version=11)
    assert "Version 10." in text_of(fetcher().pmc("PMC7"))
    assert fetcher(max_age=0).pmc("pmc7").counts["PMC files downloaded"] == 0
    services.add_article(7, jats(7, body="Version 12."), 12)
    assert "Version 10." in text_of(fetcher().pmc("PMC7"))
    services.time.sleep(31 * 86_400)
    assert "Version 12." in text_of(fetcher().pmc("PMC7"))
    assert len(services.asked(".xml")) == 2


def test_a_pmid_is_never_sent_as_a_pmc_id(services, fetcher):
    services.add_papers(7, data=IN_PMC)
    services.add_papers(8)
    for number in (7, 8, 9, 70):
        services.add_article(number)
    report = fetcher().pmc([7, "8, 9"])
    assert [path.name for path in report.files[1:]] == ["PMC70.xml.gz"]
    assert report.missing == {"PMID:8": "not in PMC", "PMID:9": "not returned"}
    with pytest.raises(citewalk.OptionError, match="PMC7: a PMC id is no PMID"):
        fetcher().pmids(["PMC7"])
    with pytest.raises(citewalk.OptionError, match=r"'no\.txt': neither an id nor a file"):
        fetcher().pmc("no.txt")


def test_a_saved_table_gives_its_pmc_ids(services, fetcher, tmp_path):
    services.add_article(70)
    (tmp_path / "saved.csv").write_bytes(b"\xef\xbb\xbfPMID;Title;PMCID\r\n7;Invented;PMC70\r\n")
    assert [path.name for path in fetcher().pmc(str(tmp_path / "saved.csv")).files] == ["PMC70.xml.gz"]


def test_an_answer_without_a_body_is_kept_and_counted_apart(services, fetcher):
    services.add_article(1)
    services.add_article(2, jats(2, body=None))
    for report in (fetcher().pmc(["PMC1", "PMC2"]), fetcher().pmc(["PMC1", "PMC2"])):
        assert (len(report.files), report.counts["PMC full texts"], report.missing) == (2, 1, {"PMC2": "no body"})


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Reply(PAGE, 404), "404 Not Found; check that the service"),
        (Reply(PAGE), "a web page"),
        (Reply(b"<ListBucketResult/>"), "holds no articles at all"),
    ],
)
def test_a_dead_service_is_told_from_a_closed_article(services, fetcher, fault, said):
    services.add_article(1)
    assert fetcher().pmc("PMC2").missing == {"PMC2": "closed"}
    services.fail("pmc", fault, times=-1)
    with pytest.raises(citewalk.FetchError, match=said):
        fetcher().pmc("PMC1")
    services.faults.clear()
    assert fetcher().pmc("PMC1").missing == {}


def test_error_text_and_wrong_files_are_not_saved_as_articles(services, fetcher, tmp_path):
    for number, content in enumerate([None, None, PAGE, jats(99), jats(5)[:-20], None], 1):
        services.add_article(number, content)
    services.fail("PMC1.1.xml", Reply(jats(1, body="Changed on the way.").encode()))
    services.fail("PMC2.1.xml", Reply(jats(2, body="Changed on the way.").encode()), times=-1)
    services.fail("PMC6.1.json", Reply(b"[]"), times=-1)
    report = fetcher().pmc([f"PMC{number}" for number in range(1, 7)])
    assert report.missing == {f"PMC{number}": "unreadable" for number in range(2, 7)}
    assert list((tmp_path / "cache/pmc").iterdir()) == report.files
    assert text_of(report) == jats(1)
    with pytest.raises(citewalk.FetchError, match="does not match its checksum"):
        fetcher().pmc("PMC2")
