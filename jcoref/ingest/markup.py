"""Parsing XML within the limits, and turning markup into plain text."""

from lxml import etree

from jcoref.ingest.records import InputError


def parse_xml(data: bytes) -> etree._Element:
    """Parse XML without reading any other file or address."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"is not well-formed XML: {error.msg}") from error
