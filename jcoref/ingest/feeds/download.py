"""One HTTP request, to an address that the guard allows, within the limits of time and size."""

import ssl
import time
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from urllib.request import getproxies, proxy_bypass

import anyio
import httpx

from jcoref.ingest.feeds.failure import Refused, TimedOut, Unavailable
from jcoref.ingest.feeds.guard import Guard
from jcoref.ingest.limits import MEGABYTE
from jcoref.version import VERSION

AGENT = "jcoref"
USER_AGENT = f"{AGENT}/{VERSION} (news feed reader)"

DOWNLOAD_BYTES = 20 * MEGABYTE
CONNECT_SECONDS = 10.0
SILENCE_SECONDS = 20.0
DOWNLOAD_SECONDS = 90.0
ADDRESSES_TRIED = 3

_TRANSIENT = (408, 425, 429)
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "")


@dataclass(frozen=True)
class Reply:
    """What a server answered. Only a success has a body."""

    url: httpx.URL
    response: httpx.Response
    body: bytes


async def download(
    request: httpx.Request, guard: Guard, tls: ssl.SSLContext, *, page: bool = False
) -> Reply:
    """Send a request, and follow no redirect. Only HTML is downloaded as a `page`."""
    try:
        with anyio.fail_after(DOWNLOAD_SECONDS):
            async with _open(request, guard, tls) as response:
                if response.status_code in _TRANSIENT or response.is_server_error:
                    raise Unavailable(status_line(response), retry_after=_retry_after(response))
                body = await _read(response, page) if response.is_success else b""
                return Reply(request.url, response, body)
    except (TimeoutError, httpx.TimeoutException):
        raise TimedOut("timed out") from None
    except (httpx.RequestError, OSError) as error:
        raise Unavailable(f"the connection failed: {error or type(error).__name__}") from None


def status_line(response: httpx.Response) -> str:
    """The status in standard words, not the server's own."""
    code = response.status_code
    return f"HTTP {code} {httpx.codes.get_reason_phrase(code)}".strip()


def build_request(url: httpx.URL, feed_url: httpx.URL, headers: dict[str, str]) -> httpx.Request:
    """A GET that carries the feed's password only if it goes to the feed's own server."""
    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", "Accept": "*/*"} | headers
    same_server = (url.host, url.port) == (feed_url.host, feed_url.port)
    if feed_url.userinfo and same_server and url.scheme in (feed_url.scheme, "https"):
        pair = f"{feed_url.username}:{feed_url.password}".encode()
        headers["Authorization"] = f"Basic {b64encode(pair).decode()}"
    return httpx.Request("GET", url.copy_with(userinfo=b"", fragment=None), headers=headers)


@asynccontextmanager
async def _open(
    request: httpx.Request, guard: Guard, tls: ssl.SSLContext
) -> AsyncIterator[httpx.Response]:
    url = request.url
    proxy = None if proxy_bypass(url.host) else getproxies().get(url.scheme)
    # A transport of its own: a pool would reuse one host's TLS session for another at its address.
    async with httpx.AsyncHTTPTransport(verify=tls, proxy=proxy) as transport:
        if proxy:
            with suppress(Unavailable):  # Behind a proxy, often only the proxy can look names up.
                await guard.addresses(url)
            response = await _send(transport, request, url)
        else:
            response = await _send_direct(transport, request, guard)
        response.request = request
        yield response


async def _send_direct(
    transport: httpx.AsyncBaseTransport, request: httpx.Request, guard: Guard
) -> httpx.Response:
    addresses = await guard.addresses(request.url)
    # One of the other family comes second, for a network on which IPv6 or IPv4 leads nowhere.
    other_family = [each for each in addresses if (":" in each) != (":" in addresses[0])]
    queue = list(dict.fromkeys([addresses[0], *other_family[:1], *addresses]))[:ADDRESSES_TRIED]
    while True:
        address = queue.pop(0)
        try:
            response = await _send(transport, request, request.url.copy_with(host=address))
        except (httpx.ConnectError, httpx.ConnectTimeout):
            if not queue:
                raise
        else:
            guard.reached(address)
            return response


async def _send(
    transport: httpx.AsyncBaseTransport, request: httpx.Request, target: httpx.URL
) -> httpx.Response:
    extensions = {
        "sni_hostname": request.url.raw_host.decode(),  # The name that the certificate must bear.
        "timeout": httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS).as_dict(),
    }
    pinned = httpx.Request("GET", target, headers=request.headers, extensions=extensions)
    return await transport.handle_async_request(pinned)


async def _read(response: httpx.Response, page: bool) -> bytes:
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if page and media_type not in _PAGE_TYPES:
        raise Refused(f"it is {media_type[:60]}, not a web page")
    # One layer of gzip makes a chunk a thousand times larger at most. These have no such bound.
    encoding = response.headers.get("Content-Encoding", "").lower()
    if "," in encoding or encoding in ("br", "zstd"):
        raise Refused("it is compressed in a way that was not asked for")
    too_large = Refused(f"it is larger than the limit of {DOWNLOAD_BYTES // MEGABYTE} MB")
    if int(response.headers.get("Content-Length", 0)) > DOWNLOAD_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in response.aiter_bytes():
        if len(body) + len(chunk) > DOWNLOAD_BYTES:
            raise too_large
        body += chunk
    return bytes(body)


def _retry_after(response: httpx.Response) -> float | None:
    """Retry-After is a number of seconds or a date (RFC 9110, section 10.2.3)."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return max(mktime_tz(date) - time.time(), 0)
    # A 429 asks for a pause even when it does not say for how long.
    return 5.0 if response.status_code == 429 else None
