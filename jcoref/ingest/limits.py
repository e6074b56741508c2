"""How large and how deep an input may be. docs/inputs.md states these."""

MEGABYTE = 1024 * 1024

DOCUMENT_CHARACTERS = 1_000_000
# What is parsed in one piece: a line, a JSON value, a feed, an XML or a text file.
PIECE_BYTES = 64 * MEGABYTE
PAGE_BYTES = 10 * MEGABYTE
# An archive may unpack to this many times its own size, and always to one whole piece.
UNPACKING_RATIO = 100
ARCHIVE_NESTING = 3
JSON_NESTING = 100
XML_NESTING = 256  # libxml2 enforces this one.

TOO_LARGE = f"is larger than the limit of {PIECE_BYTES // MEGABYTE} MB"
PAGE_TOO_LARGE = f"is a page larger than the limit of {PAGE_BYTES // MEGABYTE} MB"
JSON_TOO_DEEP = f"is nested deeper than the limit of {JSON_NESTING} levels"
