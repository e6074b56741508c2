"""Which URLs name the same article."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_TRACKING = re.compile(
    r"(utm|at|ns|mc|pk|mtm|itm|hsa|wt|guce)[_.].*|.*clid|_ga|_gl|_hs.*|igshid|mkt_tok|guccounter"
    r"|ref|ref_src|referrer|src|source|via|from|feed|feedtype|feedname|rss|partner|emc|smid|smtyp"
    r"|cmp|cmpid|campaign|ocid|ncid|icid|mbid|ito|xtor|ftag|mod|traffic_source|sessionid|phpsessid",
    re.IGNORECASE,
)
# A route or a live blog's entry ("#post-12"), unlike "#comments" or "#ref=rss".
_OWN_FRAGMENT = re.compile(r"[!/].+|([a-z]+[-_])*[a-f]*\d[\da-f-]*", re.IGNORECASE)


class Address(NamedTuple):
    """A URL without what leaves the article the same: scheme, `www.`, tracking parameters."""

    host: str
    path: str
    rest: str  # The remaining parameters in order, and the fragment.

    @property
    def is_home_page(self) -> bool:
        return not self.path and not self.rest


def address_of(url: str) -> Address:
    """Reduce a URL to what identifies its article."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return Address("", url, "")
    parameters = parse_qsl(parts.query, keep_blank_values=True)
    rest = urlencode(sorted(pair for pair in parameters if not _is_tracking(*pair)))
    if _OWN_FRAGMENT.fullmatch(parts.fragment):
        rest += f"#{parts.fragment}"
    host = (parts.hostname or "").removeprefix("www.")
    return Address(host, unquote(parts.path).rstrip("/"), rest)


def host_of(url: str | None) -> str | None:
    """The site that a URL belongs to."""
    return (address_of(url).host or None) if url else None


def _is_tracking(name: str, value: str) -> bool:
    is_article_number = name.lower() == "ref" and value.isdecimal()
    return bool(_TRACKING.fullmatch(name)) and not is_article_number
