"""JSON Lines, JSON arrays, and the objects that news services wrap their articles in."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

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
_BETWEEN_VALUES = re.compile(f"[{_SPACE},]*")
_OBJECT_LINE = re.compile(r'^\{ ?".*\}\s*$', re.MULTILINE)
_CHUNK = MEGABYTE // 16


def read(file: File) -> Iterator[Item]:
    """Read one value a line, or values that run over lines."""
    head = file.head(_CHUNK)
    encoding = file.options.encoding or json.detect_encoding(head)
    start = head.decode(encoding, "replace").lstrip(_SPACE)
    reader = _read_lines if _is_one_value_a_line(start, file.suffix) else _read_values
    yield from reader(file, file.text(encoding, newline=None), encoding)


def _is_one_value_a_line(start: str, suffix: str) -> bool:
    first, _, rest = start.partition("\n")
    first = first.strip()
    if first in ("{", "[") or (first.startswith("[") and not first.endswith("]")):
        return suffix in (".jsonl", ".ndjson") and len(first) > 1 and first[1] not in "{ "
    if first.startswith("[") and not rest.strip():
        return False
    if first.endswith(("[", "{")) or (first.endswith(",") and rest.startswith((" ", "\t"))):
        return False
    return suffix in (".jsonl", ".ndjson") or any(map(_OBJECT_LINE.search, (first, rest)))


def _read_lines(file: File, text: IO[str], encoding: str) -> Iterator[Item]:
    number = 0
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
                value = _DECODER.decode(line)
            except (InputError, ValueError, RecursionError) as error:
                yield Rejection(origin, _cause(error))
            else:
                yield from _items(value, origin, file)


def _read_values(file: File, text: IO[str], encoding: str) -> Iterator[Item]:
    """Stream the elements of an array, or values that follow each other, up to any damage."""
    buffer, position, line, count = "", 0, 1, 0
    in_array, ended = False, False
    while True:
        start = _BETWEEN_VALUES.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        position = start
        if buffer[start : start + 1] == ("]" if in_array else "["):
            in_array, position = not in_array, start + 1
            continue
        if ended and start == len(buffer):
            if in_array:
                yield Rejection(f"{file.origin}:{line}", "is cut short: its array never ends")
            return
        origin = f"{file.origin}:{line}" + (f", item {count + 1}" if in_array else "")
        try:
            try:
                value, position = _DECODER.raw_decode(buffer, start)
            except json.JSONDecodeError as error:
                if ended:
                    origin = f"{file.origin}:{line + buffer.count(chr(10), start, error.pos)}"
                    raise InputError(f"{_cause(error)}; nothing after that was read") from error
                if len(buffer) - start > PIECE_BYTES:
                    raise InputError(f"{TOO_LARGE}, or is not valid JSON") from error
                more = text.read(min(PIECE_BYTES // 4, max(_CHUNK, len(buffer) - start)))
                buffer, position, ended = buffer[start:] + more, 0, not more
                continue
        except (InputError, ValueError, RecursionError) as error:
            yield Rejection(origin, _cause(error))
            return
        count += 1
        line += buffer.count("\n", start, position)
        try:
            check_decoded(buffer[start:position], encoding)
        except InputError as error:
            yield Rejection(origin, str(error))
        else:
            yield from _items(value, origin, file)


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
