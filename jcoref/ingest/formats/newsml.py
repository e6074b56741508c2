"""IPTC's NewsML-G2: one news item, or a message with several."""

from collections.abc import Iterator

from lxml import etree

from jcoref.ingest.dates import parse_date
from jcoref.ingest.files import attempt
from jcoref.ingest.formats.ninjs import check_status
from jcoref.ingest.markup import element_text, html_text
from jcoref.ingest.records import InputError, Item, ReadOptions, Record, make_record, one_line


def read_newsml(root: etree._Element, origin: str, options: ReadOptions) -> Iterator[Item]:
    """Read the text items. The pictures and videos that come with them are passed over."""
    items = [
        item
        for item in root.iter("{*}newsItem")
        if _code(item, "itemMeta/itemClass") in (None, "text", "composite")
    ]
    if not items:
        raise InputError("is NewsML-G2 with no text item")
    for item in items:
        place = f"{origin}:{item.sourceline}"
        yield attempt(place, _record, item, place, options)


def _record(item: etree._Element, origin: str, options: ReadOptions) -> Record:
    check_status(_code(item, "itemMeta/pubStatus"))
    body = _body(item)
    updated = _text(item, "itemMeta/versionCreated")
    published = _text(item, "itemMeta/firstCreated") or _text(item, "contentMeta/contentCreated")
    provider = _find(item, "itemMeta/provider")
    metadata = {
        "version": item.get("version"),
        "slugline": _text(item, "contentMeta/slugline"),
        "located": _text(item, "contentMeta/located/name"),
        "authors": _texts(item, "contentMeta/creator/name"),
        "tags": _texts(item, "contentMeta/subject/name"),
    }
    return make_record(
        origin,
        body or _text(item, "contentMeta/description") or "",
        title=_text(item, "contentMeta/headline"),
        external_id=item.get("guid"),
        source=_text(item, "itemMeta/provider/name")
        or _text(item, "rightsInfo/copyrightHolder/name")
        or (None if provider is None else provider.get("literal") or provider.get("qcode")),
        published=parse_date(published or updated, options),
        updated=parse_date(updated, options),
        teaser=not body,
        metadata={key: value for key, value in metadata.items() if value},
    )


def _body(item: etree._Element) -> str:
    for path in ("inlineXML//body.content", "inlineXML//body", "inlineXML"):
        if (markup := _find(item, f"contentSet/{path}")) is not None:
            return element_text(markup)
    if (data := _find(item, "contentSet/inlineData")) is None:
        return ""
    return html_text(data.text or "") if "html" in data.get("contenttype", "") else data.text or ""


def _in_any_namespace(path: str) -> str:
    return "/".join(step and f"{{*}}{step}" for step in path.split("/"))


def _find(item: etree._Element, path: str) -> etree._Element | None:
    return item.find(_in_any_namespace(path))


def _texts(item: etree._Element, path: str) -> list[str]:
    found = item.iterfind(_in_any_namespace(path))
    return [text for element in found if (text := one_line(element_text(element)))]


def _text(item: etree._Element, path: str) -> str | None:
    return next(iter(_texts(item, path)), None)


def _code(item: etree._Element, path: str) -> str | None:
    element = _find(item, path)
    return None if element is None else element.get("qcode", "").rpartition(":")[2] or None
