"""Four nights of invented news, from servers that misbehave as real ones do."""

from jcoref.ingest.feeds import download

BRIDGE = (
    "Kestwick council voted on Monday to close the Long Bridge to lorries after engineers found "
    "cracks in two of its piers.\nThe repairs will cost four million pounds and take eighteen "
    "months, the mayor, Tobias Renn, told a crowded meeting in the town hall.\nHauliers said that "
    "the detour would add an hour to every journey to the docks."
)
STRIKE = (
    "Nurses at Vessary General Hospital began a two-day strike on Tuesday, after talks about night "
    "pay broke down at the weekend.\nTheir union said that nine hundred staff had walked out, and "
    "the hospital postponed all operations that were not urgent.\nA mediator is due to meet both "
    "sides on Friday, for the third time this month."
)
COOKIE_WALL = "We use cookies to improve your experience. Accept all cookies to continue."


def test_four_nights(cli, rows, new_site, ferry, monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 3)
    post, wire, trouble = new_site("127.0.0.1"), new_site("127.0.0.2"), new_site("127.0.0.3")
    paths = ["/busy", "/error", "/stall", "/broken"]
    cli("feeds", "add", f"{post.url}/rss", f"{wire.url}/rss", *(trouble.url + p for p in paths))

    def night():
        result = cli("run", "--workers", "1")
        print(result.stderr)
        return result.exit_code

    def health():
        listed = cli("feeds", "list", "--format", "json").json()
        return [(feed["health"], feed["last_error"]) for feed in listed]

    def articles():
        return rows("SELECT title, text, copy_of IS NOT NULL FROM articles ORDER BY document_id")

    # Night 1: one feed has teasers and a cookie wall, one is empty, and four fail.
    aground = post.teaser(f"{post.url}/ferry") | {"guid": "1"}
    bridge = post.teaser(f"{post.url}/bridge", "Bridge closes") | {"guid": "2"}
    post.routes["/rss"] = post.rss(aground, bridge, etag='"one"')
    post.routes["/ferry"] = post.page(ferry)
    post.routes["/bridge"] = [post.page(COOKIE_WALL), post.page(BRIDGE)]
    wire.routes["/rss"] = wire.rss()
    trouble.routes = {
        "/busy": (429, {"Retry-After": "3600"}, ""),
        "/error": 500,
        "/stall": [trouble.stall, trouble.rss()],
        "/broken": "<html><body>Back soon</body></html>",
    }
    assert night() == 3
    assert articles() == [
        ("Ferry runs aground", f"Ferry runs aground\n{ferry}", False),
        ("Bridge closes", "Bridge closes\nThe first lines of the report...", False),
    ]
    assert health()[:5] == [
        ("ok", None),
        ("ok", None),
        ("failing", "HTTP 429 Too Many Requests"),
        ("failing", "HTTP 500 Internal Server Error"),
        ("failing", "timed out"),
    ]
    assert health()[5][0] == "failing"
    assert [len(trouble.requests[path]) for path in paths] == [1, 3, 1, 1]

    # Night 2: a 304, yet the walled page is tried again. A copy comes. The busy feed is left alone.
    spaced = ferry.replace("\n", "\n\n")
    copy = {"title": "Ferry hits sandbank", "link": f"{wire.url}/a", "content:encoded": spaced}
    wire.routes["/rss"] = wire.rss(copy)
    trouble.routes["/error"] = trouble.routes["/broken"] = trouble.rss()
    assert night() == 0
    assert post.requests["/rss"][-1].headers["If-None-Match"] == '"one"'
    assert articles()[1:] == [
        ("Bridge closes", f"Bridge closes\n{BRIDGE}", False),
        ("Ferry hits sandbank", f"Ferry hits sandbank\n{ferry}", True),
    ]
    assert [state for state, _ in health()] == ["ok", "ok", "failing", "ok", "ok", "ok"]
    assert len(trouble.requests["/busy"]) == 1

    # Night 3: an edit, an old item with a new GUID and tracking, and a new item with an old GUID.
    corrected = ferry.replace("214", "216")
    post.routes["/ferry"] = post.page(corrected)
    post.routes["/strike"] = post.page(STRIKE)
    post.routes["/rss"] = post.rss(
        aground | {"description": "An update to the report..."},
        bridge | {"guid": "new", "link": f"{post.url}/bridge?utm_source=rss"},
        post.teaser(f"{post.url}/strike", "Nurses strike") | {"guid": "2"},
        etag='"two"',
    )
    rows("UPDATE feeds SET retry_after = retry_after - interval '1 day'")
    trouble.routes["/busy"] = trouble.rss()
    assert night() == 0
    assert {state for state, _ in health()} == {"ok"}

    # Night 4: nothing is new, and no page is asked for.
    assert night() == 0
    assert [len(post.requests[path]) for path in ("/ferry", "/bridge", "/strike")] == [2, 2, 1]
    assert articles() == [
        ("Ferry runs aground", f"Ferry runs aground\n{corrected}", False),
        ("Bridge closes", f"Bridge closes\n{BRIDGE}", False),
        ("Ferry hits sandbank", f"Ferry hits sandbank\n{ferry}", True),
        ("Nurses strike", f"Nurses strike\n{STRIKE}", False),
    ]
    assert rows("SELECT DISTINCT state FROM documents") == [("resolved",)]
    misplaced = """
        SELECT mention.text FROM chain_mentions AS mention JOIN articles USING (document_id)
        WHERE substr(articles.text, start_char + 1, end_char - start_char) <> mention.text
    """
    assert rows(misplaced) == []
    calloway = "SELECT article_count FROM entities WHERE label LIKE '%Calloway%'"
    assert rows(calloway) == [(2,)]
    assert cli("check").exit_code == 0
