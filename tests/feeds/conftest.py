"""A news site on loopback. No test here can connect to anything else."""

import socket
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import pytest
from sqlalchemy import text

from jcoref.ingest.feeds import client


class Site(ThreadingHTTPServer):
    """`routes` maps a path to a body, a status, `(status, headers, body)`, a function of the
    request, or a list of these, of which the last repeats."""

    def __init__(self, address):
        super().__init__((address, 0), Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.routes = {}
        self.requests = defaultdict(list)
        self.closing = threading.Event()

    def handle_error(self, request, client_address):
        """A client that hangs up is part of the tests."""

    def stall(self, request):
        self.closing.wait()
        return 500

    @staticmethod
    def rss(*items, etag=None):
        """A route for a feed, whose items are dictionaries of RSS elements."""
        elements = (
            "".join(f"<{name}>{escape(value)}</{name}>" for name, value in item.items())
            for item in items
        )
        body = (
            '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
            f"<channel><title>News</title>{''.join(f'<item>{e}</item>' for e in elements)}"
            "</channel></rss>"
        )
        headers = {"Content-Type": "application/rss+xml"} | ({"ETag": etag} if etag else {})
        return lambda r: (
            304 if etag and r.headers["If-None-Match"] == etag else (200, headers, body)
        )

    @staticmethod
    def teaser(link, title="Ferry runs aground"):
        return {"title": title, "link": link, "description": "The first lines of the report..."}

    @staticmethod
    def page(body):
        paragraphs = "".join(f"<p>{line}</p>" for line in body.splitlines())
        return f"<html><body><nav>Home Sport</nav><article>{paragraphs}</article></body></html>"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.requests[path].append(self)
        answer = self.server.routes.get(path, 404)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        answer = answer(self) if callable(answer) else answer
        if not isinstance(answer, tuple):
            answer = (answer, {}, "") if isinstance(answer, int) else (200, {}, answer)
        status, headers, body = answer
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, str | bytes) else body:
            self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def names():
    """The only host names that resolve. Each maps to an address, or to several in turn."""
    return {}


@pytest.fixture(autouse=True)
def new_site(monkeypatch, names):
    """Starts sites. A connection to any other address is stopped, and fails the test."""
    sites, strays = [], []
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def connect_to_sites_only(self, address):
        if self.family != socket.AF_UNIX and address not in [s.server_address for s in sites]:
            strays.append(address)
            raise ConnectionRefusedError
        return connect(self, address)

    def look_up_without_dns(host, port, family=0, type=0, proto=0, flags=0):
        host = host.decode() if isinstance(host, bytes) else host
        answer = names.get(host, host)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return look_up(answer, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    def start(address="127.0.0.1", tls=None):
        sites.append(site := Site(address))
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        return site

    monkeypatch.setattr(socket.socket, "connect", connect_to_sites_only)
    monkeypatch.setattr(socket, "getaddrinfo", look_up_without_dns)
    monkeypatch.setattr(socket, "getfqdn", lambda name: name)
    for proxy in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.setenv(proxy, "")
    monkeypatch.setattr(client, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(client, "RETRY_SECONDS", (0, 0))
    yield start
    for site in sites:
        site.closing.set()
        site.shutdown()
        site.server_close()
    assert strays == []


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def rows(database):
    def run(statement):
        with database.begin() as connection:
            result = connection.execute(text(statement))
            return [tuple(row) for row in result] if result.returns_rows else None

    return run


@pytest.fixture
def fetch(cli):
    """Add any feeds, fetch, and give the counts that are not 0, with the exit status."""

    def run(*urls):
        if urls:
            assert cli("feeds", "add", *urls).exit_code == 0
        result = cli("feeds", "fetch", "--format", "json")
        counts = result.json() | {"run_id": 0, "exit": result.exit_code}
        return {name: count for name, count in counts.items() if count}

    return run


@pytest.fixture
def ferry():
    """An invented article."""
    return (
        "A passenger ferry ran aground near Port Averly on Monday morning, and the coastguard took "
        "all 214 people on board ashore in lifeboats.\n"
        "The vessel, the Marigold, struck a sandbank in thick fog shortly after seven, according "
        "to the harbour master, Ines Calloway. Nobody was seriously hurt.\n"
        "Its operator, Tern Lines, said that sailings would be suspended until divers had examined "
        "the hull, and that an inquiry would begin on Wednesday."
    )
