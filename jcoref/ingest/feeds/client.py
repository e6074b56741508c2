"""Polite fetching: a limit for each host, robots.txt, Retry-After, redirects and retries."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anyio
import httpx
from protego import Protego

from jcoref.ingest.feeds.download import AGENT, Reply, build_request, download, status_line
from jcoref.ingest.feeds.failure import FetchError, Postponed, Refused, TimedOut, Unavailable
from jcoref.ingest.feeds.guard import Guard

REQUESTS_PER_HOST = 2
PAUSE_SECONDS = 0.2  # Between the starts of two requests to one host.
RETRY_SECONDS = (1.0, 3.0)
LONGEST_WAIT_SECONDS = 30.0  # A longer Retry-After is left to a later fetch.
REDIRECTS = 10
FAILURES_IN_A_ROW = 3  # After these, a host's other pages are left to a later fetch.
ROBOTS_BYTES = 512 * 1024  # RFC 9309, section 2.5.

_FEED_TYPES = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8"
_PAGE_TYPES = "text/html, application/xhtml+xml, */*;q=0.1"


@dataclass
class _Host:
    """What one fetch has learnt about a server."""

    slots: anyio.Semaphore = field(default_factory=lambda: anyio.Semaphore(REQUESTS_PER_HOST))
    next_start: float = 0.0
    next_page: float = 0.0
    page_failures: int = 0
    closed_for_pages: Postponed | None = None
    robots: dict[str, Protego | FetchError] = field(default_factory=dict)  # By scheme.
    robots_lock: anyio.Lock = field(default_factory=anyio.Lock)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self.slots:
            while anyio.current_time() < self.next_start:
                await anyio.sleep_until(self.next_start)
            self.pause(PAUSE_SECONDS)
            yield

    def pause(self, seconds: float) -> None:
        self.next_start = max(self.next_start, anyio.current_time() + seconds)


class Client:
    """Shared by all feeds of one fetch, so that its limits hold across them."""

    def __init__(self) -> None:
        self._hosts: defaultdict[tuple[str, int | None], _Host] = defaultdict(_Host)
        self._tls = httpx.create_ssl_context()

    async def feed(self, guard: Guard, etag: str | None, last_modified: str | None) -> Reply:
        """Fetch a feed, unless it is as it was: then the status is 304."""
        headers = {"Accept": _FEED_TYPES, "If-None-Match": etag, "If-Modified-Since": last_modified}
        sent = {name: value for name, value in headers.items() if value}
        reply = await self._follow(guard.feed_url, guard, sent)
        unchanged = reply.response.status_code == 304 and (etag or last_modified)
        if not reply.response.is_success and not unchanged:
            raise FetchError(status_line(reply.response))
        return reply

    async def page(self, link: str, guard: Guard) -> Reply:
        """Fetch an article's page, if its site allows that."""
        url = _join(httpx.URL(), link)
        reply = await self._follow(url, guard, {"Accept": _PAGE_TYPES}, page=True)
        if not reply.response.is_success:
            gone = reply.response.status_code == 410
            raise (Refused if gone else FetchError)(status_line(reply.response))
        return reply

    async def _follow(
        self, url: httpx.URL, guard: Guard, headers: dict[str, str], *, page: bool = False
    ) -> Reply:
        cookies = httpx.Cookies()  # Some sites redirect until they see their cookie again.
        for _ in range(REDIRECTS + 1):
            request = build_request(url, guard.feed_url, headers)
            cookies.set_cookie_header(request)
            reply = await (self._send_for_page if page else self._send)(request, guard)
            if not reply.response.has_redirect_location:
                return reply
            cookies.extract_cookies(reply.response)
            url = _join(reply.url, reply.response.headers["Location"])
        raise FetchError(f"it redirects more than {REDIRECTS} times")

    async def _send(self, request: httpx.Request, guard: Guard, *, page: bool = False) -> Reply:
        host = self._hosts[request.url.host, request.url.port]
        waits = list(RETRY_SECONDS)
        while True:
            try:
                async with host.turn():
                    return await download(request, guard, self._tls, page=page)
            except Unavailable as error:
                asked = error.retry_after or 0
                if asked > LONGEST_WAIT_SECONDS:
                    raise
                host.pause(asked)
                if isinstance(error, TimedOut) or not waits:
                    raise
                await anyio.sleep(waits.pop(0))

    async def _send_for_page(self, request: httpx.Request, guard: Guard) -> Reply:
        url = request.url
        host = self._hosts[url.host, url.port]
        if host.closed_for_pages:
            raise host.closed_for_pages
        rules = await self._robots(url, host, guard)
        if not rules.can_fetch(str(url), AGENT):
            raise Refused("robots.txt forbids it")
        start = max(host.next_page, anyio.current_time())
        host.next_page = start + (rules.crawl_delay(AGENT) or 0)
        if start > anyio.current_effective_deadline():
            raise Postponed("robots.txt asks for a long delay between pages")
        await anyio.sleep_until(start)
        try:
            reply = await self._send(request, guard, page=True)
        except Unavailable as error:
            host.page_failures += 1
            long_wait = (error.retry_after or 0) > LONGEST_WAIT_SECONDS
            if long_wait or host.page_failures >= FAILURES_IN_A_ROW:
                cause = f"{url.host} is in trouble ({error})"
                host.closed_for_pages = Postponed(cause, retry_after=error.retry_after)
            raise
        host.page_failures = 0
        return reply

    async def _robots(self, url: httpx.URL, host: _Host, guard: Guard) -> Protego:
        """A missing robots.txt allows all, and one that cannot be had allows nothing for now
        (RFC 9309, section 2.3.1)."""
        async with host.robots_lock:
            if url.scheme not in host.robots:
                try:
                    reply = await self._follow(url.join("/robots.txt"), guard, {})
                    text = reply.body[:ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
                    host.robots[url.scheme] = await anyio.to_thread.run_sync(Protego.parse, text)
                except Unavailable as error:
                    cause = f"robots.txt could not be read: {error}"
                    host.robots[url.scheme] = Unavailable(cause, retry_after=error.retry_after)
                except Refused:
                    raise  # Perhaps only by this feed's guard, so it is not remembered.
                except FetchError:
                    host.robots[url.scheme] = Protego.parse("")
        rules = host.robots[url.scheme]
        if isinstance(rules, FetchError):
            raise rules
        return rules


def _join(base: httpx.URL, link: str) -> httpx.URL:
    try:
        url = base.join(link)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise Refused("it leads to something other than a web address")
