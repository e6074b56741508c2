"""JSON Lines, JSON arrays, and the objects that news services wrap their articles in."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

from jcoref.ingest.fields import find_fields, record_from
from jcoref.ingest.files import File, attempt, check_decoded
from jcoref.ingest.formats.ninjs import flatten_ninjs
from jcoref.ingest.limits import JSON_TOO_DEEP, MEGABYTE, PIECE_BYTES, TOO_LARGE
from jcoref.ingest.records import InputError, Item, Rejection

_DECODER = json.JSONDecoder(strict=False)  # A raw tab in a string is harmless.
_WRAPPERS = (
    *("articles", "items", "data", "results", "documents", "docs", "posts", "entries", "news"),
    *("records", "stories", "response", "value"),
)
_SPACE = " \t\r\n\ufeff\x1e\x1a"  # With what files that were joined or end as in DOS leave behind.
_NOT_BETWEEN_VALUES = re.compile(f"[^{_SPACE},]")
_WRAPPED_ARRAY = re.compile(rf'"({"|".join(_WRAPPERS)})"\s*:\s*(?=\[\s*\{{)')
_OBJECT_LINE = re.compile(r'^\{ ?".*\}\s*$', re.MULTILINE)
_CHUNK = MEGABYTE // 16


def read(file: File) -> Iterator[Item]:
    """Read one value a line, or values that run over lines."""
    head = file.head(_CHUNK)
    encoding = file.options.encoding or json.detect_encoding(head)
    start = head.decode(encoding, "replace").lstrip(_SPACE)
    reader = _read_lines if _is_one_value_a_line(start, file.suffix) else _read_values
    yield from reader(file, encoding)


def _is_one_value_a_line(start: str, suffix: str) -> bool:
    first, _, rest = start.partition("\n")
    first = first.strip()
    if first in ("{", "[") or (re.match(r"\[\s*\{", first) and not first.endswith("]")):
        return False
    if suffix in (".jsonl", ".ndjson"):
        return bool(rest) or not first.startswith("[")
    return not first.endswith(("[", ",")) and any(map(_OBJECT_LINE.search, (first, rest)))


def _read_lines(file: File, encoding: str) -> Iterator[Item]:
    text, number = file.text(encoding, newline=None), 0
    while True:
        number += 1
        origin = f"{file.origin}:{number}"
        try:
            line = text.readline(PIECE_BYTES + 1)
            too_long = len(line) > PIECE_BYTES
            while too_long and line and not line.endswith("\n"):
                line = text.readline(MEGABYTE)
        except (InputError, UnicodeError) as error:
            yield Rejection(origin, _cause(error))
            return
        if too_long:
            yield Rejection(origin, TOO_LARGE)
        elif not line:
            return
        elif line := line.strip(_SPACE).removesuffix(","):
            try:
                check_decoded(line, encoding)
                yield from _items(_DECODER.decode(line), origin, file)
            except (InputError, ValueError, RecursionError) as error:
                yield Rejection(origin, _cause(error))


class _Window:
    """The part of a file's text that is being parsed."""

    def __init__(self, file: File, encoding: str) -> None:
        self._file = file
        self._decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        self.text, self.position, self.line = "", 0, 1
        self.damage: InputError | None = None

    def move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def extend(self) -> bool:
        """Read on, unless the file has ended."""
        held = len(self.text) - self.position
        if held > PIECE_BYTES:
            raise InputError(TOO_LARGE)
        try:
            data = self._file.read(min(PIECE_BYTES // 4, max(_CHUNK, held)))
        except InputError as error:
            self.damage, data = error, b""
        if data:
            self.text, self.position = self.text[self.position :] + self._decoder.decode(data), 0
        return bool(data)

    def next_character(self) -> str:
        """Go to the start of the next value or bracket. At the end there is none."""
        while not (found := _NOT_BETWEEN_VALUES.search(self.text, self.position)):
            self.move_to(len(self.text))
            if not self.extend():
                return ""
        self.move_to(found.start())
        return found[0]

    def decode(self) -> tuple[Any, int]:
        """The value that starts here, and where it ends."""
        while True:
            try:
                return _DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                may_go_on = "Unterminated" in error.msg or error.pos > len(self.text) - 20
                if not (may_go_on and self.extend()):
                    raise


def _read_values(file: File, encoding: str) -> Iterator[Item]:
    """Stream the elements of an array, or values that follow each other, up to any damage."""
    window, in_array, count = _Window(file, encoding), False, 0
    try:
        while character := window.next_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                window.move_to(window.position + 1)
                continue
            try:
                value, end = window.decode()
            except json.JSONDecodeError as error:
                wrapped = _WRAPPED_ARRAY.search(window.text, window.position, error.pos)
                if in_array or not wrapped:
                    window.move_to(error.pos)
                    raise
                window.move_to(wrapped.end())  # Save the articles before the damage.
                continue
            count += 1
            origin = f"{file.origin}:{window.line}" + (f", item {count}" if in_array else "")
            try:
                check_decoded(window.text[window.position : end], encoding)
                yield from _items(value, origin, file)
            except InputError as error:
                yield Rejection(origin, str(error))
            window.move_to(end)
        if in_array or window.damage:
            raise InputError("is cut short: its array never ends")
    except (InputError, ValueError, RecursionError) as error:
        cause = _cause(window.damage or error)
        yield Rejection(f"{file.origin}:{window.line}", f"{cause}; the rest was not read")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    if isinstance(error, RecursionError):
        return JSON_TOO_DEEP
    return str(error) if isinstance(error, InputError) else f"is not valid JSON: {error}"


def _items(value: Any, origin: str, file: File) -> Iterator[Item]:
    if isinstance(value, dict) and "jsonfeed.org" in str(value.get("version")):
        from jcoref.ingest.formats.feed import json_feed

        yield from json_feed(value, origin, options=file.options).items
    elif isinstance(value, dict) and value.get("status") == "error" and "message" in value:
        yield Rejection(origin, f"is an error from a service: {str(value['message'])[:200]}")
    elif (articles := _wrapped(value, file)) is not None:
        for number, article in enumerate(articles, 1):
            yield _item(article, f"{origin}, item {number}", file)
    else:
        yield _item(value, origin, file)


def _wrapped(value: Any, file: File, depth: int = 0) -> list[Any] | None:
    """The articles in a list, or in an object such as NewsAPI's {"articles": [...]}."""
    if isinstance(value, list):
        is_empty_result = depth > 0 and not value
        return value if is_empty_result or any(isinstance(x, dict) for x in value) else None
    if isinstance(value, dict) and depth < 3 and "text" not in find_fields(value, file.options):
        for key in _WRAPPERS:
            if (articles := _wrapped(value.get(key), file, depth + 1)) is not None:
                return articles
    return None


def _item(value: Any, origin: str, file: File) -> Item:
    if not isinstance(value, dict):
        return Rejection(origin, "is not a JSON object")
    if value.get("title") == value.get("content") == "[Removed]":
        return Rejection(origin, "was removed by NewsAPI")
    return attempt(
        origin, lambda: record_from(flatten_ninjs(value), origin, file.options, file=file.location)
    )
