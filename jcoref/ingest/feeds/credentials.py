"""A feed's URL as it is typed, as it is recognised again, and as it may be shown."""

import hashlib
import re
from urllib.parse import urlsplit, urlunsplit

from jcoref.credentials import HIDDEN, hide_credentials
from jcoref.errors import UsageError
from jcoref.ingest.urls import host_of

# Private feeds also put a key in the path, or in a parameter with a name of their own.
_LONG_WORD = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9]{16,}")
_JOINED_WORDS = re.compile(r"(?<![A-Za-z0-9_-])[A-Za-z0-9]*[_-][A-Za-z0-9_-]*")  # As in base64url.
_PLAIN_WORD = re.compile(r"[A-Z]*+[a-z]*+(?:[A-Z][a-z]{2,})*[A-Z]*+\d*")
_SHORTEST_KEY = 6


def clean_feed_url(typed: str) -> str:
    """The URL to fetch. The error never quotes what was typed: it may hold a password."""
    url = re.sub(r"^feed:(//)?", "", typed.strip(), flags=re.IGNORECASE)
    if "://" not in url and re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", url):
        url = f"https://{url}"
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in parts.netloc or len(url) > 2000:
        raise UsageError(
            "A feed's URL is of the form https://HOST/PATH or https://USER:PASSWORD@HOST/PATH. "
            "In a password, write / as %2F, ? as %3F and # as %23. "
            "A saved feed is read by `jcoref ingest FILE`."
        )
    user, at, host = parts.netloc.rpartition("@")
    return urlunsplit((parts.scheme, user + at + host.lower(), parts.path or "/", parts.query, ""))


def feed_key(url: str) -> bytes:
    """What a feed is recognised by. A new password is the same feed."""
    return hashlib.sha256(_without_user(url).encode()).digest()


def shown_url(url: str) -> str:
    """The URL with everything hidden that may be a credential."""
    parts = urlsplit(hide_credentials(url.replace(" ", "%20")))
    path, query = (
        _LONG_WORD.sub(_hide_if_random, _JOINED_WORDS.sub(_hide_if_garbled, part))
        for part in (parts.path, parts.query)
    )
    return urlunsplit((parts.scheme, parts.netloc, path, query, ""))


def public_link(link: str, feed_url: str) -> str:
    """An item's link or GUID without the feed's credentials, which private feeds repeat there."""
    link = _without_user(link)
    for number, secret in enumerate(_secrets(feed_url), 1):
        link = link.replace(secret, f"{HIDDEN}{number}{HIDDEN}")
    return link


def with_credentials(link: str, feed_url: str) -> str:
    """The link to fetch, from one that `public_link` made. Only the feed's own site gets them."""
    if host_of(link) == host_of(feed_url):
        for number, secret in enumerate(_secrets(feed_url), 1):
            link = link.replace(f"{HIDDEN}{number}{HIDDEN}", secret)
    return link


def _without_user(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def _secrets(url: str) -> list[str]:
    """The keys in a URL's path and query. They stay the same when its password changes."""
    parts, shown = urlsplit(url), shown_url(url)
    values = [pair.partition("=")[2] for pair in parts.query.split("&")]
    rest = f"{parts.path}?{parts.query}"
    words = dict.fromkeys([*values, *_JOINED_WORDS.findall(rest), *_LONG_WORD.findall(rest)])
    return [word for word in words if len(word) >= _SHORTEST_KEY and word not in shown]


def _hide_if_random(word: re.Match[str]) -> str:
    """A name, such as NationalSecurityNews, has no digits and few capitals."""
    is_name = re.fullmatch(r"[a-z]*(?:[A-Z][a-z]{2,})*", word[0])
    return word[0] if is_name else HIDDEN


def _hide_if_garbled(words: re.Match[str]) -> str:
    """A key that hyphens cut into short pieces, unlike us-news_TopStories-2024."""
    garbled = [word for word in re.split("[_-]", words[0]) if not _PLAIN_WORD.fullmatch(word)]
    return HIDDEN if sum(map(len, garbled)) >= 12 else words[0]
