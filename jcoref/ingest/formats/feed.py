"""RSS, RDF, Atom and JSON Feed."""

import io
import json
import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urljoin, urlsplit

from jcoref.ingest.dates import parse_date
from jcoref.ingest.files import attempt
from jcoref.ingest.limits import JSON_TOO_DEEP, PIECE_BYTES, TOO_LARGE
from jcoref.ingest.markup import html_text, skim_xml
from jcoref.ingest.records import (
    InputError,
    Item,
    ReadOptions,
    Record,
    Rejection,
    make_record,
    one_line,
)
from jcoref.ingest.urls import address_of, host_of

# How a text ends when the rest is on the page.
_CUT_SHORT = re.compile(
    r"(\.\.\.|…)\W{0,3}$|\b(read (more|on|the (full|rest))|continue reading|full story)\b.{0,80}$",
    re.IGNORECASE,
)
# What publishing systems add after a text.
_FOOTER = re.compile(
    r"\s*(^The post .{1,300} (appeared first|first appeared) on .{1,100}"
    r"|(Continue reading|Read [Mm]ore)[ .…»→>]*)\Z",
    re.MULTILINE,
)
# Shorter than this, a text is a teaser: if the feed calls it a summary, and if it calls it content.
_SUMMARY_WORDS, _CONTENT_WORDS = 300, 25
# feedparser would take a picture's title and caption for the article's title and text.
_PICTURE_TAG = re.compile(rb"(</?media:)(?=title|description)")
_ENTITY = re.compile(rb"<!ENTITY[^<>]*")
_ITEM_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>")
_FEED_END = re.compile(rb"</(?:\w+:)?(?:channel|rss|feed|RDF)\s*>")
_FEED_TYPE = re.compile(r"(rss|atom)\+xml|feed\+json")
_INLINE_TAG = re.compile(r"</(b|i|em|strong|span|a|p|sup|sub|cite)>|<br ?/?>|&#?\w+;")


class Feed(NamedTuple):
    """A feed's items. If it is cut short, the last is a rejection that says so."""

    title: str | None
    items: list[Item]


def read_feed(
    data: bytes,
    origin: str,
    *,
    url: str | None = None,
    content_type: str | None = None,
    options: ReadOptions | None = None,
) -> Feed:
    """Read a feed, or raise `InputError` if the bytes are none. `url` resolves relative links."""
    options = options or ReadOptions()
    if len(data) > PIECE_BYTES:
        raise InputError(TOO_LARGE)
    if not data[:1024].decode(json.detect_encoding(data), "replace").lstrip().startswith("{"):
        return _xml_feed(data, origin, url, content_type, options)
    try:
        return json_feed(json.loads(data, strict=False), origin, url=url, options=options)
    except RecursionError as error:
        raise InputError(JSON_TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"is not valid JSON: {error}") from error


def json_feed(
    feed: dict[str, Any], origin: str, *, url: str | None = None, options: ReadOptions
) -> Feed:
    """Read a JSON Feed that is parsed already."""
    if not isinstance(feed.get("items"), list):
        raise InputError("is JSON, but not a JSON Feed: it has no list of items")

    def string(item: dict[str, Any], key: str) -> str:
        return str(item[key]) if isinstance(item.get(key), str | int | float) else ""

    def build(item: Any, place: str) -> Record:
        if not isinstance(item, dict):
            raise InputError("is not a JSON object")
        authors = item.get("authors") or [item.get("author")]
        return _record(
            place,
            title=string(item, "title"),
            content=html_text(string(item, "content_html")) or string(item, "content_text"),
            summary=string(item, "summary"),
            guid=string(item, "id"),
            link=_link(string(item, "url"), url),
            language=string(item, "language") or string(feed, "language"),
            published=_date(string(item, "date_published"), None, options),
            updated=_date(string(item, "date_modified"), None, options),
            authors=_values(authors, "name"),
            tags=_values(item.get("tags"), "name"),
        )

    return _feed(string(feed, "title"), feed["items"], build, origin, url)


def _xml_feed(
    data: bytes, origin: str, url: str | None, content_type: str | None, options: ReadOptions
) -> Feed:
    import feedparser
    from feedparser.encodings import convert_to_utf8

    # Servers send feeds as all sorts of types, so only a character set that they name is believed.
    charset = (content_type or "").partition(";")[2]
    data = convert_to_utf8({"content-type": f"application/xml;{charset}"}, data.lstrip(), {})
    skim_xml(data)
    if max(map(len, _ENTITY.findall(data)), default=0) * data.count(b"&") > PIECE_BYTES:
        raise InputError(f"{TOO_LARGE} once its XML entities are expanded")
    try:
        parsed = feedparser.parse(
            io.BytesIO(_PICTURE_TAG.sub(rb"\1picture", data)),
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # Its lenient parser fails in many ways on what is too broken.
        raise InputError(f"is not a readable feed: {error!r}") from error
    if not parsed.get("version"):
        if b"<html" not in data[:2048].lower():
            raise InputError("is not a feed")
        links = parsed.feed.get("links", ())
        named = [link.get("href", "") for link in links if _FEED_TYPE.search(link.get("type", ""))]
        advice = f", and names the feed {_link(named[0], url)}" if named else ""
        raise InputError(f"is a web page, not a feed{advice}"[:500])

    def build(entry: Any, place: str) -> Record:
        entry = dict(entry)  # Without feedparser's deprecated aliases.
        link = entry.get("feedburner_origlink") or entry.get("link") or ""
        if entry.get("guidislink") and link == entry.get("id") and "://" not in link:
            link = ""
        dates = {
            key: _date(entry.get(key), entry.get(f"{key}_parsed"), options)
            for key in ("published", "updated")
        }
        title = entry.get("title", "")
        return _record(
            place,
            title=html_text(title) if _INLINE_TAG.search(title) else title,
            content=max(map(_text, entry.get("content", ())), key=len, default=""),
            summary=_text(entry.get("summary_detail", {})),
            guid=entry.get("id"),
            link=_link(link, url),
            language=entry.get("language") or parsed.feed.get("language"),
            source=host_of(entry.get("source", {}).get("href")),
            authors=_values(entry.get("authors"), "name"),
            tags=_values(entry.get("tags"), "term"),
            **dates,
        )

    entries = parsed.entries
    is_cut_short = parsed.bozo and not _FEED_END.search(data)
    if is_cut_short:
        entries = entries[: len(_ITEM_END.findall(data))]
    feed = _feed(parsed.feed.get("title"), entries, build, origin, url)
    if is_cut_short:
        count = f"{len(entries)} item{'' if len(entries) == 1 else 's'}"
        feed.items.append(Rejection(origin, f"is cut short after {count}"))
    return feed


def _feed(title: str | None, entries: list[Any], build: Any, origin: str, url: str | None) -> Feed:
    title = one_line(title)
    places = [f"{origin}, item {number}" for number in range(1, len(entries) + 1)]
    items = [attempt(at, build, entry, at) for entry, at in zip(entries, places, strict=True)]
    records = [item for item in items if isinstance(item, Record)]
    guids = Counter(guid for guid, _ in {(r.external_id, r.text) for r in records if r.external_id})
    links = Counter(link for link, _ in {(address_of(r.url), r.text) for r in records if r.url})
    for record in records:
        record.shared_id = guids[record.external_id or ""] > 1
        record.shared_url = bool(record.url and links[address_of(record.url)] > 1)
        if record.url and (record.shared_url or address_of(record.url).is_home_page):
            record.teaser = False  # That page is not this item's.
        # A site's name is the same in all its feeds. A bare address is no name.
        site = record.source or host_of(url) or ""
        record.source = site if re.search(r"\.\D+$", site) else title or site or None
        if title:
            record.metadata["feed"] = title
    return Feed(title, items)


def _record(
    origin: str,
    *,
    content: str,
    summary: str,
    guid: str | None,
    link: str | None,
    published: datetime | None,
    updated: datetime | None,
    authors: list[str],
    tags: list[str],
    **fields: Any,
) -> Record:
    body = max(content, summary, key=len).strip()
    start, end = body[:-500], body[-500:]
    plain_end = _FOOTER.sub("", end)
    is_cut_short = _CUT_SHORT.search(plain_end) or _CUT_SHORT.search(end)
    enough = _CONTENT_WORDS if len(content) >= len(summary) else _SUMMARY_WORDS
    return make_record(
        origin,
        start + plain_end,
        external_id=guid,
        url=link,
        published=published or updated,
        updated=updated,
        teaser=bool(link and (is_cut_short or len(body.split(None, enough)) < enough)),
        from_feed=True,
        metadata={key: names for key, names in (("authors", authors), ("tags", tags)) if names},
        **fields,
    )


def _text(detail: dict[str, str]) -> str:
    value = detail.get("value", "")
    is_plain = detail.get("type") == "text/plain" and not _INLINE_TAG.search(value)
    # Many feeds call their text HTML, yet part its paragraphs with blank lines.
    return value if is_plain else html_text(re.sub(r"\n[ \t\r]*\n", "<br>", value))


def _values(items: Any, key: str) -> list[str]:
    listed = items if isinstance(items, list) else []
    values = (item.get(key) if isinstance(item, dict) else item for item in listed)
    return [line for value in values if isinstance(value, str) and (line := one_line(value))]


def _link(link: str, feed_url: str | None) -> str | None:
    """An absolute link, without Google's redirection or the feed's credentials."""
    if not link.strip():
        return None
    try:
        base = urlsplit(feed_url or "")
        base = base._replace(netloc=base.netloc.rpartition("@")[2], query="")
        parts = urlsplit(urljoin(base.geturl(), link.strip()))
    except ValueError:
        return None
    if (parts.hostname, parts.path) == ("www.google.com", "/url"):
        return parse_qs(parts.query).get("url", [link])[0]
    return parts.geturl()


def _date(written: str | None, parsed: Any, options: ReadOptions) -> datetime | None:
    """Nobody can mend another's feed, so an item whose date is unclear is kept without one."""
    try:
        return parse_date(written, options)
    except InputError:
        names_its_month = re.search(r"\d [A-Za-z]{3,9} \d{4}", written or "")
        return datetime(*parsed[:5]).replace(tzinfo=UTC) if parsed and names_its_month else None
