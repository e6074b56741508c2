"""Feeds, pages, agencies' formats and ECB+."""

import json
import re
from collections import Counter
from email.message import EmailMessage

import pytest

from jcoref.ingest.formats.ecb import read_ecb
from jcoref.ingest.formats.feed import read_feed
from jcoref.ingest.formats.page import NotAnArticle, read_page, with_page
from jcoref.ingest.records import InputError, Record
from jcoref.ingest.sources import read_paths

REPORT = [
    f"The council of Averly met on day {day} of the inquiry and heard that the bridge had been"
    " closed since the flood, which swept away two of its piers and the road that led to it."
    for day in range(6)
]


def rss(*items, doctype=""):
    return (
        f'{doctype}<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"'
        ' xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>Post</title>'
        + "".join(f"<item>{item}</item>" for item in items)
        + "</channel></rss>"
    ).encode()


def page(*paragraphs):
    return (
        "<html><head><title>Bridge shut</title>"
        '<meta property="article:published_time" content="2024-03-04T23:00:00-05:00"></head>'
        '<body><nav><a href="/">Home</a></nav><article><h1>Bridge shut</h1>'
        + "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        + "</article></body></html>"
    ).encode()


def test_a_feed_tells_teasers_from_articles():
    data = rss(
        "<title>A &amp; B</title><link>/a</link><description>It shut.</description>"
        "<media:description>A long caption of a photograph of the bridge</media:description>"
        "<pubDate>Mon, 04 Mar 2024 23:30:00 +0530</pubDate>",
        f"<link>/b</link><content:encoded><![CDATA[<p>{REPORT[0]}</p><script>x()</script>"
        "<p>The post B appeared first on Post.</p>]]></content:encoded><pubDate>?!</pubDate>",
        f"<link>/c</link><content:encoded>{REPORT[0]} [&#8230;]</content:encoded>",
        "<guid>empty</guid>",
    )
    short, full, cut, empty = read_feed(data, "f", url="https://me:pw@post.example/rss").items
    assert (short.text, short.url) == ("A & B\nIt shut.", "https://post.example/a")
    assert (short.source, str(short.published)) == ("post.example", "2024-03-04 23:30:00+05:30")
    assert (full.text, full.published) == (REPORT[0], None)
    assert (short.teaser, full.teaser, cut.teaser) == (True, False, True)
    assert empty == ("f, item 4", "has no text")


def test_a_broken_feed_gives_its_whole_items():
    data = rss("<title>Salt & pepper</title>", "<title>Two</title><description>It was cut here")
    first, rejected = read_feed(data[: data.index(b" here")], "f").items
    assert (first.text, rejected.reason) == ("Salt & pepper", "is cut short after 1 item")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a feed"),
        (page("Sorry"), "web page"),
        (b'{"error": 1}', "not a JSON Feed"),
        (rss("<a>" * 300 + "</a>" * 300), "limit of 256 levels"),
        (rss("&a;" * 9999, doctype=f'<!DOCTYPE rss [\n<!ENTITY a "{"a" * 9999}">]>'), "limit"),
    ],
    ids=["empty", "page", "json", "deep", "entities"],
)
def test_what_is_no_feed_says_so(data, cause):
    with pytest.raises(InputError, match=cause):
        read_feed(data, "f")


def test_xml_cannot_read_another_file(read, tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE x [\n<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    newsml = "<newsItem><contentMeta><headline>A &e;</headline></contentMeta></newsItem>"
    for content in (rss("<title>A &e;</title>", doctype=doctype), doctype + newsml):
        [item] = read("a.xml", content)
        assert "private words" not in str(item)


def test_a_page_completes_its_teaser():
    [teaser] = read_feed(rss("<title>Shut</title><link>http://post.example/a</link>"), "f").items
    full = with_page(teaser, page(*REPORT))
    assert (full.text, full.teaser) == ("\n".join(["Shut", *REPORT]), False)
    assert str(full.published) == "2024-03-04 23:00:00-05:00"


@pytest.mark.parametrize(
    ("paragraphs", "cause"),
    [
        (["We use cookies to improve your visit.", "Accept all or manage options."], "cookie wall"),
        ([REPORT[0], "Subscribe now to continue reading."], "paywall"),
        ([REPORT[0], "Full access for $1 a week. Cancel anytime."], "paywall"),
        ([REPORT[0], '<script>{"isAccessibleForFree": "False"}</script>'], "paywall"),
        (["Please enable JavaScript and reload."], "blocks"),
        ([], "no article"),
    ],
)
def test_a_wall_is_not_an_article(paragraphs, cause):
    with pytest.raises(NotAnArticle, match=cause):
        read_page(page(*paragraphs), "p")


def test_an_article_may_speak_of_walls():
    quoting = "“We use cookies, and readers must subscribe to continue,” the publisher said."
    assert quoting in read_page(page(REPORT[0], quoting), "p").text
    assert REPORT[5] in read_page(page(*REPORT, "Already a subscriber? Thank you."), "p").text


def test_a_page_saved_as_a_single_file(read):
    message = EmailMessage()
    message["Snapshot-Content-Location"] = "https://post.example/a"
    message.add_related(page(*REPORT), "text", "html", cte="quoted-printable")
    message.add_related(b"\x89PNG", "image", "png")
    [record] = read("Bridge shut.mhtml", message.as_bytes())
    assert record.text == "\n".join(["Bridge shut", *REPORT])
    assert record.url == "https://post.example/a"
    assert "no web page" in read("a.eml", "Subject: Hello\n\nPlain words")[0].reason


def test_agency_formats(read):
    ninjs = {
        "uri": "urn:wire:1",
        "headlines": [{"role": "sub", "value": "Below"}, {"role": "main", "value": "Shut"}],
        "bodies": [{"contentType": "text/html", "value": "<p>One.</p><p>Two.</p>"}],
    }
    record, canceled = read("a.json", json.dumps([ninjs, ninjs | {"pubStatus": "canceled"}]))
    assert (record.external_id, record.text) == ("urn:wire:1", "Shut\nOne.\nTwo.")
    assert "canceled" in canceled.reason

    article = {"source": {"id": None, "name": "Post"}, "content": "It shut… [+900 chars]"}
    [record] = read("b.json", json.dumps({"status": "ok", "articles": [article]}))
    assert (record.source, record.text, record.teaser) == ("Post", "It shut…", True)

    [record] = read(
        "c.xml",
        '<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>'
        '<newsItem><itemMeta><itemClass qcode="ninat:picture"/></itemMeta></newsItem>'
        '<newsItem guid="urn:wire:2"><contentMeta><headline>Shut</headline></contentMeta>'
        "<contentSet><inlineXML><html><head><title>x</title></head><body><p>One\n <b>more</b>."
        "</p></body></html></inlineXML></contentSet></newsItem></itemSet></newsMessage>",
    )
    assert (record.external_id, record.text) == ("urn:wire:2", "Shut\nOne more.")


def test_ecb_tokens_become_natural_text(tmp_path):
    sentences = [
        "http : / / post . example / a - b",
        "Ann ’ s 2 , 000 - ton U . S . ship ( $ 5 . 9 million ) sank at 4 : 59 .",
        "`` I did n't see it , '' she said .",
    ]
    words = [(n, word) for n, sentence in enumerate(sentences) for word in sentence.split()]
    tokens = "".join(
        f'<token t_id="{i}" sentence="{n}">{word}</token>' for i, (n, word) in enumerate(words)
    )
    sank = words.index((1, "sank"))
    (tmp_path / "1_1ecbplus.xml").write_text(
        f'<Document doc_name="1_1ecbplus.xml">{tokens}<Markables><ACTION_OCCURRENCE m_id="1">'
        f'<token_anchor t_id="{sank}"/></ACTION_OCCURRENCE></Markables><Relations>'
        '<CROSS_DOC_COREF note="ACT1"><source m_id="1"/><target m_id="2"/></CROSS_DOC_COREF>'
        "</Relations></Document>"
    )
    [document], [record] = read_ecb(tmp_path), read_paths([tmp_path])
    assert record.text.splitlines() == [
        "Ann’s 2,000-ton U.S. ship ($5.9 million) sank at 4:59.",
        '"I didn\'t see it," she said.',
    ]
    assert (record.url, record.mentions) == ("http://post.example/a-b", None)
    start, end, sentence = document.tokens[document.markables[1].token_ids[0]]
    assert (record.text[start:end], sentence, document.relations[0].note) == ("sank", 1, "ACT1")


def test_real_feeds_give_their_items(shared_data):
    for name, expected in json.loads((shared_data / "feeds/expected.json").read_text()).items():
        items = list(read_paths([shared_data / "feeds" / name]))
        assert sum(isinstance(item, Record) for item in items) == expected["items"], name
        assert items[0].title == re.sub("</?b>", "", expected["first_title"])


def test_real_pages_give_their_articles(shared_data):
    scores = []
    for name, expected in json.loads((shared_data / "pages/expected.json").read_text()).items():
        [record] = read_paths([shared_data / "pages" / name])
        ours, true = (Counter(re.findall(r"\w+", t)) for t in (record.text, expected["body"]))
        scores.append(2 * (ours & true).total() / (ours.total() + true.total()))
    assert sum(scores) / len(scores) >= 0.93


def test_real_samples_of_formats(shared_data):
    records = list(read_paths([shared_data / "formats"]))
    assert len(records) == 3 + 38 + 2 + 1
    assert all(record.title and record.source and record.published for record in records)
