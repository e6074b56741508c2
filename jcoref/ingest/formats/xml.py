"""Files of markup, told apart by their first element."""

import re
from collections.abc import Iterator
from json import detect_encoding

from jcoref.ingest.files import File
from jcoref.ingest.markup import parse_xml
from jcoref.ingest.records import InputError, Item

_FIRST_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
_PAGE_STARTS = {"html", "head", "body", "meta", "title", "article", "main", "div", "p", "h1"}


def read(file: File) -> Iterator[Item]:
    """Read a saved feed, a web page, NewsML-G2 or a file of ECB+."""
    data = file.whole()
    start = data[:65_536].decode(detect_encoding(data), "replace")
    root = next((found[1] for found in _FIRST_ELEMENT.finditer(start) if found[1]), "")
    if root in ("rss", "RDF", "feed"):
        from jcoref.ingest.formats.feed import read_feed

        yield from read_feed(data, file.origin, options=file.options).items
    elif root in ("newsItem", "newsMessage"):
        from jcoref.ingest.formats.newsml import read_newsml

        yield from read_newsml(parse_xml(data), file.origin, file.options)
    elif root == "Document" and "doc_name" in start:
        from jcoref.ingest.formats.ecb import parse_ecb

        yield parse_ecb(parse_xml(data), file.origin).record
    elif root.lower() in _PAGE_STARTS or "htm" in file.suffix or "<!doctype html" in start.lower():
        from jcoref.ingest.formats.page import read_page

        record = read_page(data, file.origin, options=file.options)
        if record.url is None:
            record.external_id = file.name
        yield record
    elif root == "opml":
        raise InputError("is a list of feeds: use `jcoref feeds import`")
    elif file.suffix == ".txt":
        from jcoref.ingest.formats.plain import text_record

        yield text_record(data, file)
    else:
        found = f"starts with <{root}>" if root else "has no XML element"
        raise InputError(f"{found}, so it is no feed, web page, NewsML-G2 or ECB+")
