"""A server on the loopback address that imitates every service, under /HOST/PATH, and fails on demand."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from citewalk.fetch.addresses import DEFAULTS
from tests import builders

PAGE = b"<!DOCTYPE html><html><body><h1>Down for maintenance</h1></body></html>"


@dataclass
class Request:
    method: str
    target: str
    path: str
    form: dict
    headers: dict
    time: float

    @property
    def ids(self):
        return [int(pmid) for pmid in self.form["id"].split(",")]


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None
    reason: str | None = None


class Time:
    """Passes only in pauses."""

    def __init__(self):
        self.seconds, self.pauses = 1_800_000_000.0, []

    def now(self):
        return self.seconds

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.seconds += seconds


def path_of(service, rest=""):
    return "/" + DEFAULTS[service].partition("://")[2] + rest


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def jats(number, pmid=None, body="GEN1 was deleted."):
    ids = f'<article-id pub-id-type="pmcid">PMC{number}</article-id>'
    ids += f'<article-id pub-id-type="pmid">{pmid}</article-id>' if pmid else ""
    front = f"<front><article-meta>{ids}<title-group><article-title>Invented</article-title></title-group>"
    text = f"<body><sec><title>Results</title><p>{body}</p></sec></body>" if body else ""
    return f'<?xml version="1.0"?><article>{front}</article-meta></front>{text}</article>'


class Services:
    def __init__(self, url):
        self.url = url
        self.reset()

    def reset(self):
        self.files, self.records, self.hits, self.versions = {}, {}, {}, []
        self.requests, self.faults, self.time = [], [], Time()

    def publish(self, service, content, rest=""):
        self.files[path_of(service, rest)] = as_bytes(content)

    def add_papers(self, *pmids, **fields):
        self.records |= {pmid: builders.article(pmid, **fields) for pmid in pmids}

    def add_article(self, number, content=None, version=1, **metadata):
        name, content = f"PMC{number}.{version}", as_bytes(content or jats(number))
        link = f"s3://pmc-oa-opendata/{name}/{name}.xml?md5={hashlib.md5(content).hexdigest()}"
        self.publish("pmc", json.dumps({"version": version, "xml_url": link} | metadata), f"/metadata/{name}.json")
        self.publish("pmc", content, f"/{name}/{name}.xml")
        self.versions.append(f"{name}/")

    def fail(self, part, fault, times=1, when=lambda request: True):
        """`fault` is a Reply, or turns the right one into another."""
        self.faults.append([part, fault, times, when])

    def asked(self, part):
        return [request for request in self.requests if part in request.path]

    def answer(self, request):
        self.requests.append(request)
        reply = self._right_answer(request)
        for entry in self.faults:
            part, fault, times, when = entry
            if times and part in request.path and when(request):
                entry[2] -= 1
                return fault if isinstance(fault, Reply) else fault(reply)
        return reply

    def _right_answer(self, request):
        if len(request.target) > 2_000:
            return Reply(status=414)
        if request.path.endswith("efetch.fcgi"):
            return Reply(builders.pubmed(*(self.records.get(pmid, "") for pmid in request.ids)).encode())
        if request.path.endswith("esearch.fcgi"):
            return self._search(request.form)
        if request.path == path_of("pmc", "/"):
            names = [name for name in sorted(self.versions) if name.startswith(request.form["prefix"])]
            listed = "".join(f"<CommonPrefixes><Prefix>{name}</Prefix></CommonPrefixes>" for name in names)
            return Reply(f'<ListBucketResult xmlns="urn:s3"><Prefix>x</Prefix>{listed}</ListBucketResult>'.encode())
        return self._file(self.files[request.path], request.headers) if request.path in self.files else Reply(PAGE, 404)

    def _search(self, form):
        first, last = (date(*map(int, form[end].split("/"))) if end in form else None for end in ("mindate", "maxdate"))
        pmids = [pmid for pmid, day in self.hits.items() if not first or first <= day <= last]
        listed = "".join(f"<Id>{pmid}</Id>" for pmid in pmids[: min(int(form.get("retmax", 20)), 9_999)])
        return Reply(f"<eSearchResult><Count>{len(pmids)}</Count><IdList>{listed}</IdList></eSearchResult>".encode())

    def _file(self, content, asked):
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()[:12]}"'}
        if asked.get("If-None-Match") == headers["ETag"]:
            return Reply(status=304, headers=headers)
        if "Range" not in asked or asked.get("If-Range") != headers["ETag"]:
            return Reply(content, headers=headers)
        start = int(asked["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(content):
            return Reply(status=416, headers={"Content-Range": f"bytes */{len(content)}"})
        return Reply(
            content[start:], 206, headers | {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
        )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        services, target = self.server.services, urlsplit(self.path)
        form = dict(parse_qsl(target.query or self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        request = Request(self.command, self.path, target.path, form, dict(self.headers), services.time.now())
        reply = services.answer(request)
        self.close_connection = reply.cut_at is not None
        with suppress(ConnectionError):
            self.send_response(reply.status, reply.reason)
            for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body[: reply.cut_at])

    def do_POST(self):
        self.do_GET()

    def log_message(self, *message):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 32


@contextmanager
def serving():
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.services = Services(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.services
        finally:
            server.shutdown()
