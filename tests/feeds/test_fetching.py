import gzip
import itertools
import json
import threading
import time
from email.utils import formatdate

import pytest

from jcoref.ingest.feeds import client, download, items, polling
from jcoref.ingest.withdrawal import withdraw

HEALTH = "SELECT health, last_error FROM feed_health ORDER BY feed_id"
PAGES = "SELECT pages_pending, pages_missing, last_page_error FROM feed_health"


def whole(text, title="Ferry runs aground"):
    return {"title": title, "content:encoded": text}


def test_it_says_who_it_is_and_asks_only_for_changes(site, fetch, ferry):
    date = "Mon, 02 Mar 2026 08:00:00 GMT"
    body = json.dumps({"items": [{"id": "1", "title": "Ferry", "content_text": ferry}]})
    site.routes["/old"] = (301, {"Location": "/feed"}, "")
    site.routes["/feed"] = [(200, {"Last-Modified": date, "ETag": "né"}, body), 304]
    assert fetch(f"{site.url}/old") == {"feeds_fetched": 1, "added": 1}
    assert fetch() == {"feeds_unchanged": 1}
    headers = site.requests["/feed"][-1].headers
    assert headers["If-Modified-Since"] == date
    assert headers["User-Agent"].startswith("jcoref/")


def test_an_etag_is_not_saved_without_its_items(site, fetch, rows, ferry):
    site.routes["/feed"] = site.rss(whole(ferry), etag='"one"')
    rows("ALTER TABLE feed_items ADD CONSTRAINT disk_is_full CHECK (false)")
    assert fetch(f"{site.url}/feed") == {"feeds_failed": 1, "exit": 3}
    rows("ALTER TABLE feed_items DROP CONSTRAINT disk_is_full")
    assert fetch() == {"feeds_fetched": 1, "added": 1}


def test_a_feed_that_is_cut_short_gives_its_whole_items_and_no_etag(site, fetch, rows, ferry):
    complete = site.rss(whole(ferry), whole("The bridge is closed.", "Bridge"), etag='"one"')
    site.routes["/feed"] = [lambda r: (*complete(r)[:2], complete(r)[2][:-45]), complete]
    assert fetch(f"{site.url}/feed") == {"added": 1, "feeds_failed": 1, "exit": 3}
    assert "cut short" in rows(HEALTH)[0][1]
    assert fetch() == {"feeds_fetched": 1, "added": 1, "unchanged": 1}


def test_a_bad_item_is_rejected_once(site, fetch, ferry):
    site.routes["/feed"] = site.rss(whole(ferry), {"guid": "nothing in it"})
    assert fetch(f"{site.url}/feed") == {"feeds_fetched": 1, "added": 1, "rejected": 1, "exit": 3}
    assert fetch() == {"feeds_fetched": 1, "unchanged": 2}


def test_a_short_retry_after_is_waited_for_and_a_long_one_is_remembered(site, fetch, rows):
    site.routes["/soon"] = [(503, {"Retry-After": "0"}, ""), site.rss()]
    site.routes["/date"] = (503, {"Retry-After": formatdate(time.time() + 7200, usegmt=True)}, "")
    site.routes["/never"] = (429, {"Retry-After": "9" * 400}, "")
    fetch(*(site.url + path for path in site.routes))
    hours = "SELECT round(extract(epoch FROM retry_after - now()) / 3600) FROM feed_health"
    assert rows(f"{hours} ORDER BY feed_id") == [(None,), (2,), (168,)]
    assert fetch() == {"feeds_fetched": 1, "feeds_paused": 2}


def test_hosts_are_fetched_together_and_each_two_at_a_time(new_site, fetch):
    sites = [new_site("127.0.0.1"), new_site("127.0.0.2")]
    all_four, open_requests, most = threading.Barrier(4, timeout=15), [], []

    def answer(request):
        open_requests.append(request.server)
        most.append(open_requests.count(request.server))
        all_four.wait()
        open_requests.remove(request.server)
        return request.server.rss()(request)

    for site in sites:
        site.routes = {f"/{number}": answer for number in range(4)}
    assert fetch(*(s.url + path for s in sites for path in s.routes)) == {"feeds_fetched": 8}
    assert max(most) == 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, {}, itertools.repeat(b" " * 65536)), "it is larger than the limit of 20 MB"),
        ((200, {"Content-Length": str(10**10)}, ""), "it is larger than the limit of 20 MB"),
        (
            lambda _: (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(21 << 20))),
            "it is larger than the limit of 20 MB",
        ),
        ((200, {"Content-Encoding": "gzip, gzip"}, ""), "it is compressed in a way that was not"),
        ((200, {"Content-Length": "500"}, "<rss>"), "the connection failed"),
        ((302, {"Location": "/feed"}, ""), "it redirects more than 10 times"),
        (304, "HTTP 304 Not Modified"),
        (404, "HTTP 404 Not Found"),
    ],
)
def test_a_failure_is_named(site, fetch, rows, answer, cause):
    site.routes["/feed"] = answer
    assert fetch(f"{site.url}/feed") == {"feeds_failed": 1, "exit": 3}
    assert rows(HEALTH)[0][1].startswith(cause)


def test_a_trickle_does_not_last_for_ever(site, fetch, rows, monkeypatch):
    monkeypatch.setattr(download, "DOWNLOAD_SECONDS", 0.3)
    site.routes["/feed"] = (200, {}, (" " for _ in iter(lambda: site.closing.wait(0.02), True)))
    fetch(f"{site.url}/feed")
    assert rows(HEALTH) == [("failing", "timed out")]


def test_robots_txt_binds_pages_and_where_they_redirect(site, fetch, rows, ferry):
    site.routes = {
        "/robots.txt": "User-agent: jcoref\nDisallow: /\nAllow: /*/open$\nAllow: /moved",
        "/feed": site.rss(*(site.teaser(path, path) for path in ("/a/open", "/a/shut", "/moved"))),
        "/a/open": site.page(ferry),
        "/moved": (302, {"Location": "/b/shut"}, ""),
    }
    counts = fetch(f"{site.url}/feed")
    assert (counts["added"], counts["pages_fetched"], counts["teasers"]) == (3, 1, 2)
    assert rows(PAGES) == [(0, 2, "robots.txt forbids it")]
    assert list(site.requests) == ["/feed", "/robots.txt", "/a/open", "/moved"]
    assert len(site.requests["/robots.txt"]) == 1


def test_no_page_is_fetched_while_robots_txt_is_down(site, fetch, rows, ferry):
    site.routes = {"/robots.txt": 503, "/feed": site.rss(site.teaser("/a")), "/a": site.page(ferry)}
    fetch(f"{site.url}/feed")
    assert "/a" not in site.requests
    site.routes |= {"/robots.txt": 404, "/feed": site.rss()}  # The item has left the feed by then.
    assert fetch() == {"feeds_fetched": 1, "pages_fetched": 1, "edited": 1}
    assert rows("SELECT text FROM articles") == [(f"Ferry runs aground\n{ferry}",)]
    assert rows("SELECT FROM feed_items") == []


def test_a_long_crawl_delay_leaves_pages_to_the_next_fetch(site, fetch, rows, ferry):
    site.routes = {
        "/robots.txt": "User-agent: *\nCrawl-delay: 86400",
        "/feed": site.rss(site.teaser("/a"), site.teaser("/b", "Bridge closes")),
        "/a": site.page(ferry),
    }
    fetch(f"{site.url}/feed")
    assert rows(PAGES) == [(1, 0, "robots.txt asks for a long delay between pages")]


def test_pages_past_the_time_allowed_are_stored_as_teasers(site, fetch, rows, monkeypatch):
    monkeypatch.setattr(polling, "PAGES_SECONDS", 0.2)
    site.routes = {"/feed": site.rss(site.teaser("/a"), site.teaser("/b", "B")), "/a": site.stall}
    assert fetch(f"{site.url}/feed")["teasers"] == 2
    assert rows(PAGES) == [(2, 0, "there was no time left for it")]


def test_a_host_in_trouble_is_spared_its_other_pages(site, fetch, rows):
    paths = [f"/{number}" for number in range(10)]
    site.routes = dict.fromkeys(paths, 500) | {
        "/feed": site.rss(*(site.teaser(p, p) for p in paths))
    }
    assert fetch(f"{site.url}/feed")["added"] == 10
    assert len(site.requests.keys() & paths) == client.FAILURES_IN_A_ROW
    assert rows(PAGES)[0][0] == 10


def test_a_paywall_is_tried_less_and_less_often_and_then_left(site, fetch, rows):
    site.routes["/feed"] = site.rss(site.teaser("/a"))
    site.routes["/a"] = site.page(
        "Subscribe now to continue reading. Already a subscriber? Log in."
    )
    fetch(f"{site.url}/feed")
    for _ in range(4):
        fetch()
    assert len(site.requests["/a"]) == 3
    for _ in range(6):
        rows("UPDATE feed_items SET page_due_at = page_due_at - interval '3 days'")
        fetch()
    assert len(site.requests["/a"]) == 1 + len(items.PAGE_RETRY_HOURS)
    assert rows(PAGES) == [(0, 1, "it is a paywall notice, not an article")]
    assert rows("SELECT version, is_teaser FROM documents") == [(1, True)]


def test_a_page_in_two_feeds_is_fetched_once(site, fetch, rows, ferry):
    other = site.teaser("/a?utm_source=local") | {"description": "Other words..."}
    site.routes = {"/top": site.rss(site.teaser("/a")), "/local": site.rss(other)}
    site.routes["/a"] = site.page(ferry)
    fetch(f"{site.url}/top")
    fetch(f"{site.url}/local")
    assert len(site.requests["/a"]) == 1
    assert rows("SELECT version, is_teaser FROM documents") == [(1, False)]


def test_a_podcast_is_not_downloaded(site, fetch, rows):
    site.routes["/feed"] = site.rss(site.teaser("/a.mp3"))
    site.routes["/a.mp3"] = (200, {"Content-Type": "audio/mpeg"}, itertools.repeat(bytes(4096)))
    fetch(f"{site.url}/feed")
    assert rows(PAGES) == [(0, 1, "it is audio/mpeg, not a web page")]


def test_a_purged_teaser_is_neither_fetched_nor_brought_back(site, fetch, rows, database):
    site.routes["/feed"] = site.rss(site.teaser("/a"))
    fetch(f"{site.url}/feed")
    with database.begin() as connection:
        withdraw(connection, 1, 1, purge=True)
    site.routes["/feed"] = site.rss(site.teaser("/a") | {"description": "An update..."})
    assert fetch() == {"feeds_fetched": 1, "withdrawn": 1}
    assert len(site.requests["/a"]) == 1
    assert rows("SELECT FROM articles") == []


def test_real_feeds_give_their_items(site, fetch, shared_data, monkeypatch):
    monkeypatch.setattr(items, "_has_page", lambda record: False)  # Their links lead to the web.
    expected = json.loads((shared_data / "feeds" / "expected.json").read_text())
    for name in expected:
        body = (shared_data / "feeds" / name).read_bytes()
        site.routes[f"/{name}"] = (200, {"Content-Type": "text/xml"}, body)
    counts = fetch(*(site.url + path for path in site.routes))
    assert counts["feeds_fetched"] == len(expected)
    taken = sum(counts.get(outcome, 0) for outcome in ("added", "rejected", "unchanged"))
    assert taken == sum(feed["items"] for feed in expected.values())


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ((301, {"Location": "/"}, ""), "it leads to the site's home page"),
        ((302, {"Location": "/consent"}, ""), "it has nothing in common with the feed's item"),
        (
            "<p>We are down for maintenance, and will be back with you very soon.</p>",
            "it has nothing in common with the feed's item",
        ),
    ],
)
def test_what_stands_in_for_a_page_does_not_replace_the_teaser(
    site, fetch, rows, ferry, route, cause
):
    site.routes = {
        "/feed": site.rss(site.teaser("/a")),
        "/": site.page(f"Top stories\n{ferry}"),
        "/consent": site.page("Wir und unsere Partner verwenden Cookies für Werbung. " * 20),
        "/a": [
            site.page(route) if isinstance(route, str) else route,
            (301, {"Location": "/b"}, ""),
        ],
        "/b": site.page(ferry),
    }
    assert fetch(f"{site.url}/feed")["teasers"] == 1
    assert rows(PAGES) == [(1, 0, cause)]
    fetch()
    assert rows("SELECT text FROM articles") == [(f"Ferry runs aground\n{ferry}",)]


def test_a_home_page_given_as_a_feed_names_the_real_one(site, fetch, rows):
    site.routes["/"] = (
        '<!DOCTYPE html><html><head><link rel="stylesheet" type="text/css" href="/a.css">'
        '<link rel="alternate" type="application/rss+xml" href="/rss"></head><body></body></html>'
    )
    fetch(site.url)
    assert rows(HEALTH)[0][1] == f"it is a web page, not a feed, and names the feed {site.url}/rss"
