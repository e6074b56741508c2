"""Parsing XML within the limits, and turning markup into plain text."""

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from jcoref.ingest.limits import XML_NESTING
from jcoref.ingest.records import InputError, storable

_BLOCKS = {
    *("p", "div", "br", "hr", "li", "dt", "dd", "tr", "blockquote", "pre", "section", "article"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hl1", "hl2", "ul", "ol", "table", "header", "footer"),
}
_NOT_TEXT = {"script", "style", "head", "noscript", "iframe", "svg", "figcaption", "form", "media"}
_BREAK = "\0"


def parse_xml(data: bytes) -> etree._Element:
    """Parse XML without reading any other file or address."""
    parser = _xml_parser(recover=False)
    try:
        return etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        _check_limits(parser)
        raise InputError(f"is not well-formed XML: {error.msg}") from error


def skim_xml(data: bytes) -> etree._Element | None:
    """Parse what can be parsed of XML that may be broken, and refuse it only past a limit."""
    parser = _xml_parser(recover=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        root = None
    _check_limits(parser)
    return root


def parse_html(html: str) -> HtmlElement | None:
    """Parse a page. Past its limits the parser would drop the rest, so that is an error."""
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(storable(html).encode(), parser)
    _check_limits(parser)
    return root


def html_text(html: str) -> str:
    """The text of a piece of HTML, one paragraph a line."""
    root = parse_html(f"<body>{html}")
    return "" if root is None else element_text(root)


def element_text(root: etree._Element) -> str:
    """The text of an HTML, XHTML or NITF element, one paragraph a line."""
    parts: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        name = local_name(element)
        if name in _BLOCKS:
            parts.append(_BREAK)
        elif name in ("td", "th"):
            parts.append(" ")
        if event != "start":
            parts.append("" if element is root else element.tail or "")
        elif name in _NOT_TEXT:
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    lines = (" ".join(line.split()) for line in "".join(parts).split(_BREAK))
    return "\n".join(filter(None, lines))


def local_name(element: etree._Element) -> str:
    """A tag without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _xml_parser(*, recover: bool) -> etree.XMLParser:
    return etree.XMLParser(resolve_entities="internal", no_network=True, recover=recover)


def _check_limits(parser: etree.XMLParser | etree.HTMLParser) -> None:
    for error in parser.error_log:
        if "depth in document" in error.message:
            raise InputError(f"is nested deeper than the limit of {XML_NESTING} levels")
        if error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP"):
            raise InputError(f"is past a limit of the XML parser: {error.message.split(',')[0]}")
