import os

import pytest

import citewalk
from citewalk.fetch.web import Clock
from tests.builders import annotation, features, literature, ontology, term
from tests.fetch.services import serving


@pytest.fixture(scope="session")
def server():
    with serving() as services:
        yield services


@pytest.fixture(autouse=True)
def services(server, monkeypatch, tmp_path):
    """Every address leads to the test's own server, whatever the environment says."""
    for name in list(os.environ):
        if name.startswith(("CITEWALK_URL_", "NCBI_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CITEWALK_MIRROR", server.url)
    monkeypatch.setenv("CITEWALK_CACHE", str(tmp_path / "cache"))
    # With no certificates to load, a client starts at once.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    server.reset()
    return server


@pytest.fixture
def fetcher(services):
    def make(graph=None, **options):
        return citewalk.Fetcher(graph, clock=Clock(services.time.now, services.time.sleep), **options)

    return make


@pytest.fixture
def yeast(services):
    """Twenty papers, each on one of four genes."""
    services.publish("sgd-features", features(range(1, 5)))
    services.publish("sgd-literature", literature(*((pmid, 1 + pmid % 4) for pmid in range(1, 21))))
    services.publish("go", ontology(term(1), term(2)))
    services.publish("gaf", annotation(1, 1) + annotation(2, 2))
    services.add_papers(*range(1, 21), authors=["Abel A"])
    return services
