"""The explorer's pages and guards, without a browser."""

import html
import re
import signal
import socket
import subprocess
import sys
from urllib.parse import urldefrag

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jcoref.errors import JcorefError
from jcoref.explorer import auditing, highlighting, reading
from jcoref.explorer.guards import Guards
from jcoref.explorer.server import create_app, serve
from jcoref.jobs.feeds import add_feeds
from jcoref.jobs.ingest import ingest
from jcoref.jobs.removal import retract
from tests.archive import column, document, mention, sample, write


def client_of(database, **guards):
    return create_app(database, Guards(token="right", **guards)).test_client()


def links(page):
    found = re.findall(r'(?:href|src)="([^"]*)"', page.text)
    return [urldefrag(html.unescape(link)).url for link in found]


def crawl(client, each=3):
    """Follow the links from the home page, a few of each shape. Returns the pages by path."""
    pages, shapes, queue = {}, [], ["/", "/search?text=fire"]
    for path in queue:
        shape = re.sub(r"\d+", "", path)
        if path.startswith("/") and path not in pages and shapes.count(shape) < each:
            shapes.append(shape)
            pages[path] = client.get(path, follow_redirects=True)
            queue += links(pages[path])
    return pages


def test_every_link_leads_to_a_page_of_its_own(news):
    client = client_of(news)
    pages = crawl(client)
    assert {path: page.status_code for path, page in pages.items() if page.status_code != 200} == {}
    routes = client.application.url_map.bind("localhost")
    reached = {routes.match(path.partition("?")[0])[0] for path in pages}
    endpoints = {
        it.endpoint for it in client.application.url_map.iter_rules() if "GET" in it.methods
    }
    assert reached == endpoints
    assert not [path for path, page in pages.items() if re.search(r">\s*None\s*<", page.text)]


def test_an_empty_archive_says_what_to_do(database):
    pages = crawl(client_of(database))
    assert {page.status_code for page in pages.values()} == {200}
    assert "jcoref run FILE" in pages["/"].text


def test_waiting_undated_and_withdrawn_articles(own_news, ids, tmp_path):
    [edited] = sample("vessary-arrest-1")
    bare = {"id": "bare", "text": "The council met and approved the budget for the new library."}
    retract(own_news, document(own_news, "vessary-arrest-2"))
    ingest(own_news, [write(tmp_path / "in.jsonl", [bare, edited | {"text": "It was a mistake."}])])
    client = client_of(own_news)
    assert "not resolved" in client.get(f"/articles/{document(own_news, 'bare')}").text
    page = client.get(f"/clusters/{ids['arrest']}")
    assert page.status_code == 200 and "on suspicion of taking" not in page.text
    assert {page.status_code for page in crawl(client, each=1).values()} == {200}


def test_the_home_page_shows_the_nights_and_the_feeds(own_news):
    add_feeds(own_news, ["https://news.example.org/rss?token=hunter2"])
    with own_news.begin() as connection:
        connection.exec_driver_sql("UPDATE feeds SET failures = 2, last_error = 'HTTP 503'")
    home = client_of(own_news).get("/").text
    assert "1 of 1 failing" in home and "HTTP 503" in home and "hunter2" not in home
    assert sum(map(int, re.findall(r": (\d+) articles</title>", home))) == 17


def test_an_old_address_leads_to_its_cluster(news, ids):
    answer = client_of(news).get(f"/clusters/{mention(news, 'vessary-arrest-2', 'arrested')}")
    assert (answer.status_code, answer.location) == (302, f"/clusters/{ids['arrest']}")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *(
            (f"/{kind}/999999", 404)
            for kind in ("clusters", "stories", "articles", "merges", "runs")
        ),
        ("/clusters/" + "9" * 30, 404),
        ("/events?since=never", 400),
        ("/events?page=-1", 400),
        ("/events?order=random", 400),
        ("/why?one=1&other=2", 404),
        ("/events?entity=Nobody+Atall&page=99999", 200),
        ("/search?text=%00%27%22%3C", 200),
        ("/articles/1?page=99999", 200),
        ("/apply/link", 405),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_so(news, path, status):
    answer = client_of(news).get(path)
    assert answer.status_code == status and "<h1>" in answer.text


def pages_from(client, path):
    while path:
        yield (page := client.get(path))
        following = re.search(r'rel="next" href="([^"]*)"', page.text)
        path = following and html.unescape(following[1])


def test_the_pages_of_a_list_hold_each_row_once(news):
    pages = list(pages_from(client_of(news), "/events?all"))
    shown = [int(id) for page in pages for id in re.findall(r'"/clusters/(\d+)"', page.text)]
    assert len(pages) > 1
    assert sorted(shown) == column(news, "SELECT event_id FROM event_chains ORDER BY 1")


def test_the_pages_of_an_article_hold_each_mention_once(news, monkeypatch):
    def marked():
        pages = list(pages_from(client_of(news), "/articles/1"))
        return len(pages), [id for page in pages for id in re.findall(r'id="m(\d+)"', page.text)]

    _, whole = marked()
    monkeypatch.setattr(reading, "_CHARACTERS_A_PAGE", 200)
    count, paged = marked()
    assert count > 1 and paged == whole and len(whole) > 20


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("ab 's\n", min_size=1, max_size=30), st.data())
def test_marking_neither_drops_nor_repeats_text(text, data):
    places = st.lists(st.integers(0, len(text) - 1), min_size=3, max_size=3).map(sorted)
    mentions = [
        {"start_char": start, "head_char": head, "end_char": last + 1}
        for start, head, last in data.draw(st.lists(places, max_size=5))
    ]
    lines = highlighting.paragraphs(text, mentions, 0, len(text))
    shown = "\n".join("".join(stretch.text for stretch in line) for line in lines)
    assert shown.split() == text.split()


@pytest.mark.parametrize(
    ("guards", "host", "status"),
    [
        ({}, "localhost:8742", 200),
        ({}, "127.0.0.1:8742", 200),
        ({}, "[::1]:8742", 200),
        ({}, "news.example.org", 400),
        ({}, "localhost.example.org:8742", 400),
        ({}, "192.0.2.7", 400),
        ({"public": True}, "192.0.2.7:8742", 200),
        ({"public": True}, "news.example.org", 400),
        ({"hosts": ["News.example.org"]}, "news.example.org", 200),
    ],
)
def test_it_answers_only_to_its_own_names(news, guards, host, status):
    assert client_of(news, **guards).get("/runs", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("guards", "token", "origin", "status"),
    [
        ({}, "", None, 403),
        ({}, "wröng", None, 403),
        ({}, "right", "http://news.example.org", 403),
        ({}, "right", "http://localhost:9", 403),
        ({"public": True}, "right", None, 403),
        ({"hosts": ["news.example.org"]}, "right", None, 403),
        ({"read_only": True}, "right", None, 403),
        ({}, "right", "http://localhost", 303),
    ],
)
def test_changes_come_only_from_its_own_pages(own_news, guards, token, origin, status):
    answer = client_of(own_news, **guards).post(
        "/apply/rollback_run",
        data={"run": 2, "token": token},
        headers={"Origin": origin} if origin else {},
    )
    assert answer.status_code == status
    assert column(own_news, "SELECT count(*) FROM run_history") == [3 if status == 303 else 2]


@pytest.mark.parametrize("action", auditing._CORRECTIONS)
def test_a_preview_changes_nothing(own_news, ids, action):
    other = mention(own_news, "vessary-arrest-2", "arrested")
    fields = {"token": "right", "run": 2, "merge": 1, "one": ids["arrest"], "other": other}
    answer = client_of(own_news).post(f"/preview/{action}", data=fields)
    assert answer.status_code == 200 and f'action="/apply/{action}"' in answer.text
    assert column(own_news, "SELECT count(*) FROM run_history") == [2]


def test_a_read_only_page_has_no_buttons_and_no_token(news, ids):
    path = f"/clusters/{ids['arrest']}"
    assert 'value="right"' in client_of(news).get(path).text
    assert 'method="post"' not in client_of(news, read_only=True).get(path).text


def test_a_taken_port_is_named(news):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(JcorefError, match=f"port {port}"), serve(news, port=port):
            pass


def test_the_command_serves_on_loopback_until_it_is_stopped(news):
    command = [sys.executable, "-m", "jcoref", "serve", "--port", "0", "--database-url", news.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            answer = httpx.get(url, trust_env=False, timeout=60)
        finally:
            process.send_signal(signal.SIGTERM)
    assert "17 articles" in answer.text
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert process.returncode == 0


def test_no_control_character_reaches_a_page(news, ids):
    for path in (f"/articles/{ids['awkward']}", f"/clusters/{ids['winner']}"):
        page = client_of(news).get(path).text
        assert "Gazette" in page and not re.search("[\x07\x1b\u202e]", page)
