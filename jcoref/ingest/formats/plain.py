"""A text file: one article, or a table that a spreadsheet saved as text."""

from collections.abc import Iterator

from jcoref.ingest.files import File, check_decoded, encoding_of
from jcoref.ingest.formats import table
from jcoref.ingest.records import InputError, Item, Record, make_record


def read(file: File) -> Iterator[Item]:
    """Read the file as one document, unless it starts with a header row."""
    if table.is_table(file):
        yield from table.read(file)
    else:
        yield text_record(file.whole(), file)


def text_record(data: bytes, file: File) -> Record:
    """A document whose ID is the file's name."""
    encoding = encoding_of(data, file.options)
    try:
        text = data.decode(encoding, "surrogateescape")
    except UnicodeError as error:
        raise InputError(f"is not text: {error}") from error
    check_decoded(text, encoding)
    lines = text.strip("\ufeff\x1a").replace("\xa0", " ").splitlines()
    return make_record(file.origin, "\n".join(map(str.rstrip, lines)), external_id=file.name)
