from base64 import b64encode

import pytest

from jcoref.db.tables import metadata
from jcoref.ingest.feeds.credentials import shown_url

OPML = """<?xml version="1.0" encoding="{encoding}"?>
<opml version="2.0"><head/><body>
  <outline text="Local">
    <outline text="L'Écho" type="rss" xmlUrl="https://echo.test/rss?a=1&amp;b=2"/>
    <outline text="Again" xmlurl=" https://ECHO.test/rss?a=1&amp;b=2 "/>
  </outline>
  <outline text="A file" type="rss" xmlUrl="file:///news.xml"/>
  <outline text="Post" xmlUrl="feed://post.test/atom"/>
</body></opml>
"""


def listed(cli):
    return [(f["url"], f["title"]) for f in cli("feeds", "list", "--format", "json").json()]


def test_add_list_and_remove(cli):
    added = cli(
        "feeds", "add", "a.test/rss", "https://a.test/rss#top", "http://b.test", "--format=json"
    )
    assert [feed["outcome"] for feed in added.json()] == ["added", "unchanged", "added"]
    assert listed(cli) == [("https://a.test/rss", None), ("http://b.test/", None)]
    assert cli("feeds", "remove", "1", "7").exit_code == 1
    assert len(listed(cli)) == 2
    assert cli("feeds", "remove", "1", "http://b.test").exit_code == 0
    assert listed(cli) == []


@pytest.mark.parametrize(
    "url", ["file:///news.xml", "./news.xml", "", "http://", "http://ann:hunter2/x@a.test/rss"]
)
def test_what_is_no_feed_url_is_a_wrong_call(cli, url):
    result = cli("feeds", "add", "https://a.test/rss", url)
    assert result.exit_code == 2
    assert "hunter2" not in result.stderr
    assert listed(cli) == []


@pytest.mark.parametrize(
    ("declared", "encoding"), [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("latin1", "latin1")]
)
def test_opml(cli, rows, tmp_path, declared, encoding):
    file = tmp_path / "feeds.opml"
    file.write_text(OPML.format(encoding=declared), encoding=encoding, newline="\r\n")
    assert cli("feeds", "import", file).exit_code == 3
    assert listed(cli) == [
        ("https://echo.test/rss?a=1&b=2", "L'Écho"),
        ("https://post.test/atom", "Post"),
    ]
    assert rows("SELECT origin FROM rejected_inputs") == [(f"{file}, line 7",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<opml><body>", "line 1"), ("<rss/>", "is not OPML"), ("<opml/>", "lists no feeds")],
)
def test_a_file_that_is_no_list_of_feeds(cli, tmp_path, content, cause):
    (tmp_path / "feeds.opml").write_text(content)
    result = cli("feeds", "import", tmp_path / "feeds.opml")
    assert result.exit_code == 1
    assert "feeds.opml" in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://token@a.test/rss", "https://***@a.test/rss"),
        ("https://a.test/rss?apiKey=x&author=ann", "https://a.test/rss?apiKey=***&author=ann"),
        ("https://a.test/rss?k=9f8e7d6c5b4a39281706", "https://a.test/rss?k=***"),
        ("https://a.test/private/Zx8KqT2mVb7LpR4w.rss", "https://a.test/private/***.rss"),
        ("https://a.test/p/Zx9_kQ2-mN8pL4vB7_tR1yW/rss", "https://a.test/p/***/rss"),
        ("https://a.test/rss?u=-kQ2mN8pL4_vB7tR1yWx", "https://a.test/rss?u=***"),
        (
            "https://a.test/us-news_TopStories-g20-2024",
            "https://a.test/us-news_TopStories-g20-2024",
        ),
        ("https://a.test/NationalSecurityNews", "https://a.test/NationalSecurityNews"),
    ],
)
def test_what_is_hidden(url, shown):
    assert shown_url(url) == shown


def test_credentials_are_used_and_never_shown(cli, rows, new_site, ferry):
    site, neighbour = new_site(), new_site()
    url = site.url.replace("//", "//ann:{}@") + "/feed?token=hunter3x"
    expected = "Basic " + b64encode(b"ann:hunter2@").decode()
    feed = site.rss(
        site.teaser("/a?token=hunter3x") | {"guid": f"{site.url}/a?token=hunter3x"},
        site.teaser(f"{neighbour.url}/b", "Elsewhere"),
        {"guid": "nothing in it"},
    )
    site.routes["/feed"] = lambda r: feed(r) if r.headers["Authorization"] == expected else 401
    site.routes["/a"] = [404, site.page(ferry)]

    results = [
        cli("feeds", "add", url.format("hunter1")),
        cli("feeds", "fetch"),
        cli("feeds", "list"),
    ]
    assert "HTTP 401" in results[-1].stdout
    assert "/feed?token=***) failed" in results[1].stderr
    results += [cli("feeds", "add", url.format("hunter2%40"))]
    results += [cli("feeds", "fetch"), cli("feeds", "fetch"), cli("feeds", "list", "--format=csv")]
    assert rows("SELECT count(*) FROM articles WHERE text LIKE '%Marigold%'") == [(1,)]
    assert site.requests["/a"][-1].path == "/a?token=hunter3x"
    assert "Authorization" not in neighbour.requests["/b"][0].headers

    def holders():
        secret = "SELECT FROM {} AS row WHERE CAST(row AS text) LIKE '%hunter%'"
        return [table for table in metadata.tables if rows(secret.format(table))]

    assert holders() == ["jcoref.feed_secrets"]
    results.append(cli("feeds", "remove", url.format("hunter1")))
    assert holders() == []
    assert not [result for result in results if "hunter" in result.stdout + result.stderr]
