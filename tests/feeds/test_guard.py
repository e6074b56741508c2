"""Where links may lead. Every address that is connected to is a site that the test has started."""

import ssl
import subprocess

import anyio
import httpx
import pytest

from jcoref.ingest.feeds import guard
from jcoref.ingest.feeds.failure import Refused

PAGES = "SELECT pages_pending, pages_missing FROM feed_health"
NOT_PUBLIC = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.9 169.254.1.1 172.16.0.1 192.0.0.100 192.168.1.1 224.0.1.1
    255.255.255.255 :: ::1 fc00::1 fe80::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_what_is_not_public(address):
    assert not guard.is_public(address)


def test_only_the_public_addresses_of_another_host_are_kept(monkeypatch):
    answers = {"mixed.test": ["10.0.0.1", "11.0.0.1", "2600::1"], "inside.test": ["10.0.0.1"]}

    async def resolve(host):
        return answers[host]

    monkeypatch.setattr(guard, "resolve", resolve)
    check = guard.Guard(httpx.URL("https://feed.test/")).addresses
    assert anyio.run(check, httpx.URL("https://mixed.test/")) == ["11.0.0.1", "2600::1"]
    with pytest.raises(Refused):
        anyio.run(check, httpx.URL("https://inside.test/"))


def test_links_and_redirects_do_not_reach_another_private_host(new_site, names, fetch, rows, ferry):
    site, inner = new_site("127.0.0.1"), new_site("127.0.0.2")
    names["intranet.test"] = "127.0.0.2"
    hosts = ["127.0.0.2", "intranet.test", "2130706434", "0x7f.2", "127.0.0.1@127.0.0.2"]
    links = [f"http://{host}:{inner.server_port}/{n}" for n, host in enumerate(hosts)] + ["/moved"]
    site.routes["/feed"] = site.rss(
        *(site.teaser(link, f"Item {n}") for n, link in enumerate(links))
    )
    site.routes["/moved"] = (302, {"Location": f"{inner.url}/page"}, "")
    site.routes["/away"] = (302, {"Location": f"{inner.url}/feed"}, "")
    assert fetch(f"{site.url}/feed", f"{site.url}/away")["teasers"] == len(links)
    assert inner.requests == {}
    assert rows(f"{PAGES} WHERE feed_id = 1") == [(0, len(links))]
    assert "private address" in rows("SELECT last_error FROM feeds WHERE feed_id = 2")[0][0]


def test_the_feeds_own_name_cannot_be_pointed_elsewhere_halfway(site, names, fetch, rows):
    names["news.test"] = ["127.0.0.1", "127.0.0.2"]
    site.routes["/feed"] = site.rss(site.teaser("/a"))
    fetch(f"http://news.test:{site.server_port}/feed")
    assert "private address" in rows("SELECT last_page_error FROM feed_health")[0][0]


def test_a_link_does_not_read_a_file(site, fetch, rows, ferry, tmp_path):
    (tmp_path / "note.html").write_text(site.page(ferry))
    link = (tmp_path / "note.html").as_uri()
    site.routes["/feed"] = site.rss(site.teaser(link), site.teaser("/moved", "Moved"))
    site.routes["/moved"] = (302, {"Location": link}, "")
    assert fetch(f"{site.url}/feed")["added"] == 2
    assert rows("SELECT FROM articles WHERE text LIKE '%Marigold%'") == []


def test_a_certificate_must_bear_the_hosts_name(
    new_site, names, fetch, rows, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    options = ["-addext", "subjectAltName=DNS:news.test", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    site = new_site(tls=tls)
    site.routes["/feed"] = site.rss()
    names.update({"news.test": "127.0.0.1", "other.test": "127.0.0.1"})
    fetch(*(f"https://{name}:{site.server_port}/feed" for name in names))
    (right,), (wrong,) = rows("SELECT last_error FROM feed_health ORDER BY feed_id")
    assert right is None
    assert "Hostname mismatch" in wrong
    assert site.requests["/feed"][0].headers["Host"] == f"news.test:{site.server_port}"


def test_a_proxy_is_used_and_not_asked_for_a_private_address(site, fetch, rows, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    site.routes["http://news.test/feed"] = site.rss(site.teaser("http://127.0.0.2/a"))
    assert fetch("http://news.test/feed")["added"] == 1
    assert list(site.requests) == ["http://news.test/feed"]
    assert rows(PAGES) == [(0, 1)]
