"""A web page that a browser saved as a single file, which has the form of an email."""

from collections.abc import Iterator
from email import message_from_bytes, policy

from jcoref.ingest.files import File
from jcoref.ingest.formats.page import read_page
from jcoref.ingest.records import InputError, Item


def read(file: File) -> Iterator[Item]:
    """Read the page, without its pictures and frames."""
    try:
        message = message_from_bytes(file.whole(), policy=policy.default)
        page = message.get_body(("html",))
    except RecursionError:
        raise InputError("has parts that are nested too deeply") from None
    if page is None or not isinstance(data := page.get_payload(decode=True), bytes):
        raise InputError("holds no web page: save its text as a text file")
    url = message["Snapshot-Content-Location"] or page["Content-Location"]
    record = read_page(
        data,
        file.origin,
        url=url and str(url),
        content_type=f"text/html; charset={page.get_content_charset('')}",
        options=file.options,
    )
    if record.url is None:
        record.external_id = file.name
    yield record
