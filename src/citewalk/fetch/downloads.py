"""Whole files: asked for only if changed, continued where they broke off, and kept only once checked."""

import base64
import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import httpx

from citewalk.errors import FetchError
from citewalk.fetch.addresses import Address
from citewalk.fetch.cache import Cache, draft_of
from citewalk.fetch.web import TRIES_IF_UNREADABLE, BadContentError, RefusedError, ServiceError, Web, require_success
from citewalk.graph.stores.files import publish
from citewalk.ingest.streams import GZIP_MARK
from citewalk.progress import Progress

T = TypeVar("T")

MOST_FILE_BYTES = 8 << 30
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_KEPT_HEADERS = (*_CONDITIONS, "Content-MD5")
_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class Downloads:
    def __init__(self, web: Web, cache: Cache, progress: Progress) -> None:
        self._web, self._cache, self._progress = web, cache, progress

    def current(self, address: Address, target: Path, read: Callable[[Path], T]) -> tuple[T, bool]:
        """What `read` makes of the service's present file, and whether that was downloaded now.

        `read` raises BadContentError to have the file downloaded again. Until it returns, the older copy stays.
        """

        def attempt() -> tuple[T, bool]:
            draft = draft_of(target)
            if not self._transfer(address, target):
                try:
                    return read(target), False
                except BadContentError:
                    target.unlink()
                    raise
            headers = self._headers(address, draft)
            try:
                _check_digest(draft, headers.get("Content-MD5"))
                content = read(draft)
            except (ServiceError, FetchError):
                draft.unlink()
                raise
            # In this order, a kill never leaves one release under the other's headers.
            self._keep_headers(address, target, {})
            publish(draft, target)
            self._keep_headers(address, target, headers)
            return content, True

        return self._web.retrying(address, attempt, TRIES_IF_UNREADABLE)

    def _transfer(self, address: Address, target: Path) -> bool:
        """Fill the target's draft, unless the target is current. A break that leaves more than ever costs no try."""
        draft = draft_of(target)
        furthest = self._resumable_bytes(address, draft)
        while True:
            try:
                return self._request(address, target, draft)
            except RefusedError:
                raise
            except ServiceError:
                if (reached := self._resumable_bytes(address, draft)) <= furthest:
                    raise
                furthest = reached

    def _request(self, address: Address, target: Path, draft: Path) -> bool:
        # Ranges count the bytes as they are sent.
        asked = {"Accept-Encoding": "identity"}
        known = self._headers(address, target)
        if start := self._resumable_bytes(address, draft):
            asked |= {"Range": f"bytes={start}-", "If-Range": _strong_validator(self._headers(address, draft))}
        else:
            asked |= {condition: known[name] for name, condition in _CONDITIONS.items() if name in known}
        with self._web.opened(address, headers=asked) as response:
            if response.status_code == httpx.codes.NOT_MODIFIED and known and not start:
                return False
            if start and response.headers.get("Content-Range") == f"bytes */{start}":
                return True  # the last run ended while it checked the whole file
            sent = {name: value for name in _KEPT_HEADERS if (value := response.headers.get(name)) and value.isascii()}
            if response.status_code in (httpx.codes.PARTIAL_CONTENT, httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE):
                span = _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
                is_same_file = _strong_validator(sent) in ("", asked.get("If-Range"))
                if not (start and span and int(span[1]) == start and is_same_file):
                    draft.unlink(missing_ok=True)
                    raise ServiceError("sent another part of the file than was asked for")
                size = int(span[2])
            else:
                require_success(response)
                draft.unlink(missing_ok=True)
                self._keep_headers(address, draft, sent)
                size = int(response.headers.get("Content-Length", 0))
            self._append(response, draft, size, f"Downloading {target.name}")
        return True

    def _append(self, response: httpx.Response, draft: Path, size: int, stage: str) -> None:
        """A size of 0 is unknown."""
        with draft.open("ab") as file:
            self._progress(stage, 0.0)
            for block in response.iter_raw():
                if max(size, file.tell() + len(block)) > MOST_FILE_BYTES:
                    draft.unlink()
                    raise RefusedError(f"sends a file of over {MOST_FILE_BYTES >> 30} GB")
                file.write(block)
                self._progress(stage, file.tell() / size if size else 0.0)
        # With no length or chunks, a broken connection looks like the end. Only text has no end mark of its own.
        is_unframed = not size and "Transfer-Encoding" not in response.headers
        if draft.stat().st_size < size or (is_unframed and _ends_in_mid_line(draft)):
            raise BadContentError("broke off its answer")

    def _resumable_bytes(self, address: Address, draft: Path) -> int:
        return draft.stat().st_size if _strong_validator(self._headers(address, draft)) else 0

    def _headers(self, address: Address, path: Path) -> dict[str, str]:
        """Those that the file came with, if it came from this address."""
        origin, headers = self._cache.recall("headers", path.name) or (None, {})
        return dict(headers) if path.exists() and origin == str(address) else {}

    def _keep_headers(self, address: Address, path: Path, headers: dict[str, str]) -> None:
        self._cache.remember("headers", path.name, [str(address), headers])


def _strong_validator(headers: dict[str, str]) -> str:
    """What proves that two pieces are of one file. A weak ETag does not."""
    tag = headers.get("ETag", "")
    return tag if tag and not tag.startswith("W/") else headers.get("Last-Modified", "")


def _ends_in_mid_line(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(len(GZIP_MARK)) in (GZIP_MARK, b""):
            return False
        file.seek(-1, os.SEEK_END)
        return file.read() != b"\n"


def _check_digest(path: Path, stated: str | None) -> None:
    if stated:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        if stated not in (base64.b64encode(digest.digest()).decode(), digest.hexdigest()):
            raise BadContentError("sent a file that does not match its checksum")
