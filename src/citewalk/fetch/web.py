"""Requests: pauses between them, retries, and faults told in a sentence that holds no secret."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar

import httpx
import tenacity

from citewalk.errors import FetchError
from citewalk.fetch.addresses import Address
from citewalk.progress import Progress

T = TypeVar("T")

TRIES = 6
TRIES_IF_UNREADABLE = 3
LONGEST_WAIT_SECONDS = 300
MOST_ANSWER_BYTES = 256 << 20
_TRIES_TO_REACH = 2
_TIMEOUT = httpx.Timeout(60, connect=8)
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_LOGGERS = ("httpx", "httpcore.http11")


class Clock(NamedTuple):
    now: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep


class ServiceError(Exception):
    """What went wrong with one try, worded to follow the address. This kind may pass."""

    remedy = "try again later, as what has arrived is kept"

    def __init__(self, cause: str, status: int | None = None, wait: float = 0.0) -> None:
        super().__init__(cause)
        self.status, self.wait = status, wait


class BadContentError(ServiceError):
    """The right service answered, but its answer is cut off, garbled or reports an error."""


class RefusedError(ServiceError):
    """Asking again would not help."""

    remedy = "check that the service is still there"


class UnreachableError(ServiceError):
    """A host that has not answered once."""

    remedy = "check the network and any proxy"


class GaveUpError(FetchError):
    def __init__(self, cause: str, remedy: str, kind: type[ServiceError], status: int | None) -> None:
        super().__init__(f"{cause}; {remedy}")
        self.cause, self.kind, self.status = cause, kind, status


class Web:
    def __init__(self, client: httpx.Client, secret: str, clock: Clock, progress: Progress) -> None:
        self._client, self._secret, self.clock, self._progress = client, secret, clock, progress
        self._reached: set[bytes] = set()

    def retrying(self, address: Address, attempt: Callable[[], T], tries: int = TRIES) -> T:
        """Repeat a request together with the checks on its answer, after pauses of 1, 2, 4 and more seconds."""

        def fault_of(state: tenacity.RetryCallState) -> Any:
            return state.outcome and state.outcome.exception()

        def is_last(state: tenacity.RetryCallState) -> bool:
            fault = fault_of(state)
            allowed = {RefusedError: 1, UnreachableError: _TRIES_TO_REACH, BadContentError: tries}
            return state.attempt_number >= allowed.get(type(fault), TRIES) or fault.wait > LONGEST_WAIT_SECONDS

        def pause(seconds: float) -> None:
            self._progress(f"Waiting {seconds:.0f} s to ask {address.url.host} again", 0.0)
            self.clock.sleep(seconds)

        try:
            return tenacity.Retrying(
                retry=tenacity.retry_if_exception_type(ServiceError),
                stop=is_last,
                wait=lambda state: max(2.0 ** (state.attempt_number - 1), fault_of(state).wait),
                sleep=pause,
                reraise=True,
            )(attempt)
        except ServiceError as fault:
            remedy = f"{fault.remedy}, or {address.how_to_change}"
            failure = GaveUpError(self.redacted(f"{address} {fault}"), remedy, type(fault), fault.status)
        # Raised out here, it keeps no link to the earlier exceptions, which hold the request and so the key.
        raise failure

    @contextmanager
    def opened(self, address: Address, method: str = "GET", **request: Any) -> Iterator[httpx.Response]:
        """One try. A POST follows no redirect, since that could hand its form to another host."""
        try:
            with self._client.stream(method, address.url, follow_redirects=method == "GET", **request) as response:
                self._reached.add(address.url.netloc)
                if response.status_code in _PASSING_STATUSES:
                    raise self._busy(response)
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            kind = ServiceError if address.url.netloc in self._reached else UnreachableError
            raise kind(f"cannot be reached ({error})") from None
        except (httpx.TooManyRedirects, httpx.UnsupportedProtocol, httpx.InvalidURL, UnicodeError):
            raise RefusedError("redirects in a circle, or to no web address") from None
        except httpx.TimeoutException:
            raise ServiceError("stopped answering") from None
        except httpx.RequestError as error:
            raise BadContentError(f"broke off its answer ({error})") from None

    def get(self, address: Address, **request: Any) -> bytes:
        """One try for a small answer."""
        with self.opened(address, **request) as response:
            require_success(response)
            return body_of(response)

    def redacted(self, text: str) -> str:
        return text.replace(self._secret, "[key]") if self._secret else text

    def _busy(self, response: httpx.Response) -> ServiceError:
        asked = response.headers.get("Retry-After", "").strip()
        date = parsedate_tz(asked)
        wait = float(asked) if asked.isdecimal() else mktime_tz(date) - self.clock.now() if date else 0.0
        kind = BadContentError if response.status_code == httpx.codes.INTERNAL_SERVER_ERROR else ServiceError
        pause = f" and asks for a pause of {wait / 60:,.0f} minutes" if wait > LONGEST_WAIT_SECONDS else ""
        return kind(_answered(response) + pause, response.status_code, wait)


@contextmanager
def connected(secret: str, clock: Clock, progress: Progress) -> Iterator[Web]:
    try:
        client = httpx.Client(timeout=_TIMEOUT, headers={"User-Agent": f"citewalk/{version('citewalk')}"})
    except (ImportError, ValueError, OSError, httpx.InvalidURL):
        raise FetchError(
            "the proxy or certificates that the environment names cannot be used; "
            "check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE (a SOCKS proxy needs the package socksio)"
        ) from None
    web = Web(client, secret, clock, progress)

    def redact(record: logging.LogRecord) -> bool:
        # These loggers repeat an answer's status line and headers, in which a server may echo the key.
        if secret and secret in record.getMessage():
            record.msg, record.args = web.redacted(record.getMessage()), ()
        return True

    for name in _LOGGERS:
        logging.getLogger(name).addFilter(redact)
    try:
        with client:
            yield web
    finally:
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(redact)


def require_success(response: httpx.Response) -> None:
    if not response.is_success:
        raise RefusedError(_answered(response), response.status_code)


def body_of(response: httpx.Response) -> bytes:
    body = bytearray()
    for block in response.iter_bytes():
        body += block
        if len(body) > MOST_ANSWER_BYTES:
            raise RefusedError(f"sent an answer of over {MOST_ANSWER_BYTES >> 20} MB")
    return bytes(body)


def _answered(response: httpx.Response) -> str:
    return f"answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
