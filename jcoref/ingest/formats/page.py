"""The article in a web page."""

import json
import logging
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from jcoref.ingest.dates import parse_date
from jcoref.ingest.limits import PAGE_BYTES, PAGE_TOO_LARGE
from jcoref.ingest.markup import parse_html
from jcoref.ingest.records import InputError, ReadOptions, Record, make_record, one_line
from jcoref.ingest.urls import address_of, host_of

with warnings.catch_warnings(action="ignore"):  # It would warn that it cannot download over SOCKS.
    import trafilatura

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # Its failures become rejections.

# What a notice says to its reader, and a report about cookies or subscriptions does not.
_NOTICES = {
    "a cookie wall": re.compile(
        r"\b(we|our partners|this (web)?site) (also )?uses? (\w+ ){0,2}cookies|your consent"
        r"|\baccept (all|cookies)\b|\bwe (value|care about|respect) your privacy|\bwe and our\b"
        r"|\b(manage|your) (cookie|privacy) (settings|preferences|choices)|\bour cookie policy"
        r"|\bbefore you continue\b|\bour use of cookies",
        re.IGNORECASE,
    ),
    "a paywall notice": re.compile(
        r"\b(subscribe|sign in|log ?in|register|sign up)\b[^.\n]{0,40}"
        r" to (continue|keep|read|unlock)"
        r"|\bto (continue|keep) reading\b|\balready (a subscriber|a member|have an account)"
        r"|\b(this|the full) (article|content|story) is\b[^.\n]{0,40}(subscribers|members)"
        r"|\byou(.ve| have) (reached|used|read)\b[^.\n]{0,40}(limit|free)|\bsubscribers only\b"
        r"|\bget unlimited (digital )?access|\bcancel any ?time\b|\bstart your (free )?trial\b"
        r"|\bsubscription (is )?required\b|\bunlock (this|the full) (article|story)",
        re.IGNORECASE,
    ),
    "a notice that blocks the article": re.compile(
        r"\b(please )?(enable|turn on) (javascript|js|cookies)|\b(disable|off) (your|any) ad.?block"
        r"|\b(verify|confirm)\w* (that )?you(.re| are) (a human|human|not a robot)|^access denied"
        r"|\bchecking your browser|^(404\W+)?page not found|^404\b"
        r"|\bnot available in your (region|country)",
        re.IGNORECASE | re.MULTILINE,
    ),
}
# A wall may show the article's opening, but no more than this. A longer one is mostly notices.
_OPENING_WORDS = 120
_LEAST_CHARACTERS = 40
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)  # schema.org
_STEM = re.compile(r"\b[a-z]{5}")
_META = "//meta[@property=$name or @name=$name or @itemprop=$name]/@content"


class NotAnArticle(InputError):
    """A page holds no article, or only a wall in front of it. Later it may."""


def read_page(
    data: bytes,
    origin: str,
    *,
    url: str | None = None,
    content_type: str | None = None,
    options: ReadOptions | None = None,
) -> Record:
    """Extract a page's article, with what the page says about it."""
    options = options or ReadOptions()
    if len(data) > PAGE_BYTES:
        raise InputError(PAGE_TOO_LARGE)
    _, html = html_to_unicode(content_type, data)
    tree = parse_html(html)
    if tree is None:
        raise NotAnArticle("is an empty page")
    published = _date(tree, "article:published_time", "datePublished", options)
    updated = _date(tree, "article:modified_time", "dateModified", options)
    # Without the extensive search, the date is one that the page states, and never a guess.
    about = trafilatura.extract_metadata(
        tree, url, date_config={"extensive_search": False, "original_date": True}
    )
    found = trafilatura.bare_extraction(tree, include_comments=False)
    body = getattr(found, "text", None) or ""
    _check_is_article(body, about.title)
    if len(body.split()) < _OPENING_WORDS and _NOT_FREE.search(html):
        raise NotAnArticle("is the opening of an article behind a paywall")
    return make_record(
        origin,
        body,
        title=about.title,
        url=about.url,
        source=host_of(about.url) or about.sitename,
        published=published or parse_date(about.date, options),
        updated=updated,
        metadata={"authors": authors.split("; ")} if (authors := one_line(about.author)) else {},
    )


def with_page(
    teaser: Record, data: bytes, *, content_type: str | None = None, found_at: str | None = None
) -> Record:
    """A feed's item with the text of its page. Raises `InputError` if the teaser is the better.

    `found_at` is the URL at which any redirects ended.
    """
    asked, found = address_of(teaser.url or ""), address_of(found_at or teaser.url or "")
    if found != asked and found.is_home_page:
        raise NotAnArticle("leads to the site's home page")
    page = read_page(data, teaser.origin, url=teaser.url, content_type=content_type)
    body = page.text.removeprefix(f"{page.title}\n")
    full = make_record(teaser.origin, body, title=teaser.title or page.title)
    # Notices come in any wording and language, but are short or lie at an address of their own.
    may_be_notice = found.path != asked.path or len(body.split()) < _OPENING_WORDS
    if may_be_notice and _is_unrelated(teaser.text, page.text):
        raise NotAnArticle("has nothing in common with the feed's item")
    if len(full.text) < 0.8 * len(teaser.text):
        raise NotAnArticle("has less text than the feed gives")
    return replace(
        teaser,
        text=full.text,
        title=full.title,
        teaser=False,
        published=teaser.published or page.published,
    )


def _is_unrelated(teaser: str, page: str) -> bool:
    stems = set(_STEM.findall(teaser.lower()))
    return len(stems) >= 3 and stems.isdisjoint(_STEM.findall(page.lower()))


def _check_is_article(body: str, title: str | None) -> None:
    if len(body.replace(title or "", "").strip()) < _LEAST_CHARACTERS:
        raise NotAnArticle("is a page with no article")
    lines = body.splitlines()
    for notice, pattern in _NOTICES.items():
        # What stands in quotation marks is reported, not said to the reader.
        hits = [line for line in lines if pattern.search(re.sub('["“][^"“”]*["”]', "", line))]
        in_notices = sum(len(line.split()) for line in hits)
        others = len(body.split()) - in_notices
        if hits and (others < _OPENING_WORDS or (len(hits) > 2 and 2 * in_notices > others)):
            raise NotAnArticle(f"is {notice}, not an article")


def _date(tree: HtmlElement, name: str, schema_name: str, options: ReadOptions) -> datetime | None:
    """A date with its time and zone, which trafilatura drops, from Open Graph or schema.org."""
    written = [*tree.xpath(_META, name=name), *tree.xpath(_META, name=schema_name)]
    for script in tree.xpath('//script[@type="application/ld+json"]/text()'):
        written += re.findall(rf'"{schema_name}"\s*:\s*"([^"]+)"', script)
    for value in written:
        with suppress(InputError, ValueError):
            if moment := parse_date(json.loads(f'"{value}"'), options):
                return moment
    return None
