"""PubMed's records and searches."""

import gzip
import logging
import traceback
from dataclasses import replace
from datetime import date, timedelta
from email.utils import formatdate
from itertools import pairwise

import pytest

import citewalk
from citewalk.fetch import web
from citewalk.fetch.searches import author_search
from citewalk.ingest.files import read_files
from tests.builders import article, pubmed
from tests.fetch.services import PAGE, Reply

KEY = "0123456789abcdef0123456789abcdef0123"
ERROR = b"<eFetchResult><ERROR>The back end failed</ERROR></eFetchResult>"


def titles(report):
    return [row for batch in read_files(report.files).batches["papers"] for row in batch["pmid", "title"].rows()]


@pytest.mark.parametrize(("key", "most_a_second"), [("", 3), (KEY, 10)])
def test_long_lists_are_posted_in_batches_within_the_rate_limit(services, fetcher, key, most_a_second):
    services.add_papers(1)
    fetcher(api_key=key).pmids(range(1, 1_202))
    requests = services.requests
    assert {(r.method, r.form["tool"], r.form.get("api_key", "")) for r in requests} == {("POST", "citewalk", key)}
    assert max(len(request.ids) for request in requests) == 200
    assert all(1 <= (b.time - a.time) * most_a_second < 1.2 for a, b in pairwise(requests))


def test_only_new_and_old_records_are_asked_for(services, fetcher):
    services.add_papers(1, 2, title="First")
    fetcher().pmids([1])
    services.time.sleep(20 * 86_400)
    services.add_papers(1, title="Revised")
    assert titles(fetcher().pmids([1, 2])) == [(1, "First"), (2, "First")]
    services.time.sleep(11 * 86_400)
    assert titles(fetcher().pmids([1, 2])) == [(1, "Revised"), (2, "First")]
    fetcher(max_age=0).pmids([1, 2])
    assert [request.ids for request in services.requests] == [[1], [2], [1], [1, 2]]


def test_a_fetch_that_failed_goes_on_after_its_last_batch(services, fetcher):
    services.add_papers(*range(1, 204))
    services.fail("efetch", Reply(status=503), times=web.TRIES, when=lambda request: 203 in request.ids)
    with pytest.raises(citewalk.FetchError, match="503 Service Unavailable; try again later"):
        fetcher().pmids(range(1, 204))
    assert [pause for pause in services.time.pauses if pause >= 1] == [1, 2, 4, 8, 16]
    assert len(titles(fetcher().pmids(range(1, 204)))) == 203
    assert services.requests[-1].ids == [201, 202, 203]


@pytest.mark.parametrize(
    "fault",
    [
        Reply(PAGE),
        Reply(ERROR),
        Reply(ERROR, 400),
        Reply(b""),
        Reply(b'{"error": "API rate limit exceeded"}'),
        Reply(b'{"error": "API rate limit exceeded"}', 429),
        Reply(status=502),
        Reply(pubmed().encode()),
        Reply(pubmed(article(201), "<ERROR>Proxy error</ERROR>").encode()),
        lambda right: replace(right, cut_at=200),
        lambda right: Reply(right.body[:-30]),
        lambda right: Reply(right.body.replace(b"Invented", b"In\xffvented")),
        lambda right: Reply(right.body.replace(b'Version="1"', b'Version="x"')),
        lambda right: replace(right, headers={"Content-Encoding": "gzip"}),
    ],
)
def test_a_garbled_or_cut_off_batch_is_retried_alone(services, fetcher, fault):
    services.add_papers(*range(1, 203))
    services.fail("efetch", fault, when=lambda request: 201 in request.ids)
    report = fetcher().pmids(range(1, 203))
    assert [request.ids[0] for request in services.requests] == [1, 201, 201]
    assert (report.counts["PubMed records downloaded"], report.missing) == (202, {})


def test_a_record_that_is_always_bad_costs_no_other(services, fetcher):
    services.add_papers(*range(1, 41))
    services.add_papers(1, 27, title="a <b")
    report = fetcher().pmids(range(1, 41))
    assert report.missing == {"PMID:1": "unreadable", "PMID:27": "unreadable"}
    assert len(titles(report)) == 38


@pytest.mark.parametrize(("body", "said"), [(PAGE, "a web page"), (ERROR, "The back end failed")])
@pytest.mark.parametrize("count", [1, 1_000])
def test_a_broken_service_is_an_error_and_no_list_of_bad_records(services, fetcher, body, said, count):
    services.fail("efetch", Reply(body), times=-1)
    with pytest.raises(citewalk.FetchError, match=said):
        fetcher().pmids(range(1, count + 1))
    assert len(services.requests) < 40


def test_ids_not_returned_are_reported_and_others_left_out(services, fetcher, tmp_path):
    services.records[1] = article(1, title="One") + article(1, title="Two", version=2) + article(9)
    unknown = b"<eFetchResult><ERROR>ID list is empty! Possibly it has no correct IDs.</ERROR></eFetchResult>"
    services.fail("efetch", Reply(unknown, 400), when=lambda request: request.ids == [2])
    report = fetcher().pmids([1, "PMID: 2"])
    assert titles(report) == [(1, "One"), (1, "Two")]
    assert report.missing == {"PMID:2": "not returned"}
    [saved] = tmp_path.rglob("*-missing.tsv")
    assert saved.read_text() == "id\treason\nPMID:2\tnot returned\n"


def test_retry_after_is_obeyed_unless_it_is_too_long(services, fetcher):
    services.add_papers(1)
    for wait in ("7", formatdate(services.time.now() + 47, usegmt=True), "soon", "86400"):
        services.fail("efetch", Reply(status=429, headers={"Retry-After": wait}))
    with pytest.raises(citewalk.FetchError, match="1,440 minutes"):
        fetcher().pmids([1])
    assert services.time.pauses == [7, 40, 4]


def test_an_answer_has_a_size_limit(services, fetcher, monkeypatch):
    monkeypatch.setattr(web, "MOST_ANSWER_BYTES", 1 << 20)
    services.add_papers(1, title="x" * (1 << 20))
    with pytest.raises(citewalk.FetchError, match="over 1 MB"):
        fetcher().pmids([1])


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Reply(f'{{"error":"API rate limit exceeded","api-key":"{KEY}"}}'.encode(), 429, reason=KEY), "429"),
        (Reply(f'{{"error":"API key invalid","api-key":"{KEY}"}}'.encode(), 400), "correct NCBI_API_KEY"),
        (Reply(f"<eFetchResult><ERROR>{'x' * 180} {KEY}</ERROR></eFetchResult>".encode()), r"\[key\]"),
        (Reply(status=307, headers={"Location": f"/elsewhere?api_key={KEY}"}), "307"),
        (Reply(b"<PubmedArticleSet>", cut_at=5), "broke off"),
    ],
)
def test_the_key_reaches_no_log_error_cache_or_redirect(services, fetcher, caplog, tmp_path, fault, said):
    caplog.set_level(logging.DEBUG)
    services.add_papers(1)
    fetcher(api_key=KEY).pmids([1])
    services.fail("efetch", fault, times=-1)
    with pytest.raises(citewalk.FetchError, match=said) as raised:
        fetcher(api_key=KEY).pmids([2])
    assert "efetch.fcgi" in caplog.text
    assert raised.value.__context__ is None
    kept = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert KEY[:12] not in caplog.text + "".join(traceback.format_exception(raised.value)) + kept.decode("latin-1")
    assert services.asked("efetch") == services.requests


def test_the_key_goes_only_to_eutils(yeast, fetcher, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    fetcher().yeast()
    assert [request for request in yeast.requests if KEY in repr(request)] == yeast.asked("efetch") != []


def test_a_search_with_over_9999_hits_is_split_by_date(services, fetcher, monkeypatch):
    monkeypatch.setattr("citewalk.fetch.pubmed.BATCH", 20_000)
    services.hits = {pmid: date(1990, 1, 1) + timedelta(pmid // 2) for pmid in range(1, 10_101)}
    services.add_papers(10_100)
    with pytest.raises(citewalk.FetchError, match=r"10,100 papers .* raise --max-papers"):
        fetcher().author("Wang Y", max_papers=5_000)
    fetcher().author("Wang Y")
    assert services.asked("efetch")[0].ids == list(services.hits)


def test_a_search_that_dates_cannot_split_says_so(services, fetcher, monkeypatch):
    monkeypatch.setattr("citewalk.fetch.eutils.SEARCH_CAP", 3)
    services.hits = dict.fromkeys(range(1, 5), date(2020, 2, 29))
    with pytest.raises(citewalk.FetchError, match="on 2020-02-29 alone"):
        fetcher().author("Wang Y")


@pytest.mark.parametrize(
    ("inside", "said"),
    [
        ("<ERROR>Search Backend failed</ERROR>", "Search Backend failed"),
        ("<Count>2</Count><IdList><Id>1</Id></IdList>", "does not match its own count"),
        ("<Count>9</Count><ErrorList><PhraseNotFound>Abel A</PhraseNotFound></ErrorList>", "finds nothing"),
    ],
)
def test_faults_inside_a_search_result(services, fetcher, inside, said):
    services.fail("esearch", Reply(f"<eSearchResult>{inside}</eSearchResult>".encode()), times=-1)
    with pytest.raises(citewalk.FetchError, match=said):
        fetcher().author("Abel A", affiliation="Oslo")


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        ("Abel, J.A.", "Abel JA[au]"),
        ("J.-P. van der Abel", "van der Abel JP[au]"),
        ("abel j", "abel J[au]"),
        ("LI XY", "LI XY[au]"),
        ("Jane A. Abel", "Jane A Abel[au]"),
        ("O\u2019Abel, Jane", "O'Abel Jane[au]"),
        ("Abel JA Jr", "Abel JA Jr[au]"),
        ("Abel OR", '"Abel OR"[au]'),
        ("J. Michael Abel", "(Abel JM[au] OR Michael Abel J[au])"),
        ("Abel, J. Michael", "Abel JM[au]"),
        ("Abel J-H", "Abel JH[au]"),
        ("ABEL J.-H.", "ABEL JH[au]"),
        ("Abel J III", "Abel J 3rd[au]"),
        ("abel j jr", "abel J Jr[au]"),
        ("Abel JR 3rd", "Abel JR 3rd[au]"),
        ("Abel, J.R., Jr.", "Abel JR Jr[au]"),
        ("Abel Jr., J.", "Abel J Jr[au]"),
        ("van Abel IV", "van Abel IV[au]"),
        ("'t Abel LM", "'t Abel LM[au]"),
        ("Prof. Dr. Jane Abel, Ph.D.", "Jane Abel[au]"),
        ("Jane Abel, MD", "(Jane Abel[au] OR Jane Abel MD[au])"),
        ("van Abel, M.D.", "van Abel MD[au]"),
        ("DR Abel", "Abel DR[au]"),
        ("ja abel", "(ja abel[au] OR abel JA[au])"),
        ("Ludwig van der Abel", "Ludwig van der Abel[au]"),
        ("van der Abel L", "van der Abel L[au]"),
        ("Abel, L. van der", "van der Abel L[au]"),
        ("\u00c9. Mu\u0308ller", "(Muller E[au] OR Mueller E[au])"),
        ("ABC Project", "ABC Project[cn]"),
        ("1000 Yeasts Consortium", "1000 Yeasts Consortium[cn]"),
        ("Team V", "(Team V[cn] OR Team V[au])"),
        ("https://orcid.org/0000-0002-1825-0097", "0000-0002-1825-0097[auid]"),
    ],
)
def test_authors_as_typed(typed, query):
    assert author_search(typed, None, None).query == query
    assert author_search(typed, 'St of "X"', 2015).query == f"{query} AND St[ad] AND X[ad] AND 2015:3000[dp]"


def test_a_spelling_that_pubmed_does_not_know_costs_no_other(services, fetcher):
    services.add_papers(1)
    services.hits = {1: date(2020, 1, 1)}
    unknown = b"<eSearchResult><ErrorList><PhraseNotFound>x</PhraseNotFound></ErrorList></eSearchResult>"
    services.fail("esearch", Reply(unknown), times=-1, when=lambda request: "Michael" in request.form["term"])
    assert "PubMed finds 1 papers for Abel JM[au]" in fetcher().author("J. Michael Abel").notes


def test_finding_nothing_names_every_filter(fetcher):
    with pytest.raises(citewalk.FetchError, match="leave out --affiliation and --since"):
        fetcher().author("Abel A", affiliation="Oslo University", since=2020)


def test_a_record_that_pubmed_withdrew_does_not_come_back_from_the_cache(services, fetcher):
    services.add_papers(1, 2)
    fetcher().pmids([1, 2])
    del services.records[2]
    for report in (fetcher(max_age=0).pmids([1, 2]), fetcher().pmids([1, 2])):
        assert (report.missing, len(titles(report))) == ({"PMID:2": "not returned"}, 1)


@pytest.mark.parametrize("typed", ["", "Abel A; Baker B", "Abel[ti]", "0000-0002-1825-0098"])
def test_what_is_no_author_is_refused(fetcher, typed):
    with pytest.raises(citewalk.OptionError, match=r"is no (name|valid ORCID)"):
        fetcher().author(typed)


@pytest.mark.parametrize(
    ("name", "said"),
    [("esearch8.xml", "finds nothing"), ("pubmed3.html", "a web page")]
    + [(name, "<ePostResult> in place") for name in ("epost1.xml", "epost2.xml", "epost3.xml")]
    + [("elink1.xml", "<eLinkResult> in place")],
)
def test_real_replies_that_hold_no_papers(services, fetcher, shared_data, name, said):
    services.fail("esearch", Reply((shared_data / "formats/eutils" / name).read_bytes()), times=-1)
    with pytest.raises(citewalk.FetchError, match=said):
        fetcher().author("Abel A")


def test_a_real_search_that_was_cut_short_is_not_believed(services, fetcher, shared_data):
    services.fail("esearch", Reply((shared_data / "formats/eutils/esearch1.xml").read_bytes()), times=-1)
    with pytest.raises(citewalk.FetchError, match="its own count"):
        fetcher().author("Abel A")


@pytest.mark.parametrize("name", ["efetch-20301347.xml", "efetch-pubmed7.xml", "pubmed26n1334.xml.gz"])
def test_real_records_come_through_the_cache_unchanged(services, fetcher, shared_data, name):
    path = shared_data / "formats/pubmed-xml" / name
    services.fail("efetch", Reply(gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()))
    [expected] = read_files([path]).batches["papers"]
    [fetched] = read_files(fetcher().pmids(expected["pmid"]).files).batches["papers"]
    assert fetched.rows() == expected.sort("pmid").rows()
