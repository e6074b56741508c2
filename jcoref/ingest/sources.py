"""Paths become records: folders are walked, archives opened and formats recognised."""

import io
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from json import detect_encoding
from pathlib import Path
from typing import IO, TypeAlias

from jcoref.errors import JcorefError
from jcoref.ingest.archives import Allowance, is_clutter, is_packed, unpack
from jcoref.ingest.fields import check_columns
from jcoref.ingest.files import File
from jcoref.ingest.limits import ARCHIVE_NESTING
from jcoref.ingest.records import InputError, Item, ReadOptions, Record, Rejection

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

log = logging.getLogger(__name__)

STANDARD_INPUT = "-"
_HEAD_BYTES = 16_384
# Found in a folder or an archive, these are what comes with articles, and are passed over.
_NOT_ARTICLES = re.compile(
    r".*\.(jpe?g|png|gif|webp|avif|svg|ico|css|js|woff2?|ttf|mp[34])"
    r"|(readme|licen[cs]e(data)?|copying(-cc)?)(\.(txt|md))?|ecbplus_coreference_sentences\.csv",
    re.IGNORECASE,
)
_BINARY = re.compile(r"\A%PDF-|\A\{\\rtf|[\x01-\x08\x0e-\x19].*[\x01-\x08\x0e-\x19]|\0{4}", re.S)
_JSON_START = re.compile(r'\{\s*("|\}|$)|\[\s*([{\[\]"]|$)')
_JSON_LINE = re.compile(r'^\{".*\}\s*$', re.MULTILINE)
_TAG_START = re.compile(r"<[?!a-zA-Z]")


def check_paths(paths: Paths, options: ReadOptions | None = None) -> list[str]:
    """List the paths, and refuse a missing one or a wrong option before anything is stored."""
    check_columns(options.columns if options else {})
    names = [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]
    for path in names:
        if path != STANDARD_INPUT and not (path and os.access(path, os.F_OK)):
            hint = " To follow a feed, use `jcoref feeds add`." if "://" in path else ""
            raise JcorefError(f"There is no file or folder {path!r}.{hint}")
    return names


def read_paths(paths: Paths, *, options: ReadOptions | None = None) -> Iterator[Item]:
    """Read files, folders and standard input (`-`). What cannot be read is a rejection."""
    names, options = check_paths(paths, options), options or ReadOptions()
    return _read_all(names, options)


def _read_all(paths: list[str], options: ReadOptions) -> Iterator[Item]:
    for path in paths:
        item, records, name = None, 0, "standard input" if path == STANDARD_INPUT else path
        unfilled = [field for field in options.columns if field not in ("text", "summary")]
        for item in _read_path(path, options, set()):
            if isinstance(item, Record):
                records += 1
                unfilled = [
                    f for f in unfilled if getattr(item, "external_id" if f == "id" else f) is None
                ]
            yield item
        if item is None:
            log.warning("No articles in %s.", name)
        for field in unfilled if records else ():
            log.warning(
                "No article in %s has a %r for its %s.", name, options.columns[field], field
            )


def _read_path(path: str, options: ReadOptions, visited: set[Path]) -> Iterator[Item]:
    try:
        if path == STANDARD_INPUT:
            with _spooled(sys.stdin.buffer) as stream:
                yield from _read_file(File("standard input", None, None, stream, options))
        elif Path(path).is_dir():
            yield from _read_folder(Path(path), options, visited)
        elif Path(path).is_file():
            with Path(path).open("rb") as stream:
                location = str(Path(path).resolve())
                yield from _read_file(File(path, Path(path).name, location, stream, options))
        else:
            with Path(path).open("rb") as pipe, _spooled(pipe) as stream:
                yield from _read_file(File(path, None, None, stream, options))
    except OSError as error:
        yield Rejection(path, f"cannot be read: {error.strerror or error}")


def _read_folder(folder: Path, options: ReadOptions, visited: set[Path]) -> Iterator[Item]:
    if folder.resolve() in visited:  # A link has led back to it.
        return
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or _NOT_ARTICLES.fullmatch(path.name) or _is_page_parts(path):
            continue
        if path.is_dir() or path.is_file():
            yield from _read_path(str(path), options, visited)
        else:
            yield Rejection(str(path), "is not a regular file")


def _is_page_parts(path: Path) -> bool:
    """The folder of frames and scripts that a browser saves beside a page."""
    page = path.name.removesuffix("_files")
    return page != path.name and any(
        (path.parent / f"{page}.{x}").exists() for x in ("html", "htm")
    )


@contextmanager
def _spooled(pipe: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as stream:
        shutil.copyfileobj(pipe, stream)
        stream.seek(0)
        yield stream


def _read_file(file: File, allowance: Allowance | None = None, depth: int = 0) -> Iterator[Item]:
    if allowance is None:
        allowance = Allowance(file.stream.seek(0, io.SEEK_END))
        file.stream.seek(0)
    try:
        head = file.head(_HEAD_BYTES)
        if not is_packed(head):
            # Each reader is imported when it is needed: some of their libraries are slow to load.
            yield from import_module(f"jcoref.ingest.formats.{_format(file, head)}").read(file)
            return
        if depth == ARCHIVE_NESTING:
            raise InputError(f"is packed deeper than the limit of {ARCHIVE_NESTING} archives")
        for inner in unpack(file, head, allowance):
            if isinstance(inner, Rejection):
                yield inner
            elif inner.origin == file.origin or not _NOT_ARTICLES.fullmatch(inner.name or ""):
                yield from _read_file(inner, allowance, depth + 1)
    except InputError as error:
        yield Rejection(file.origin, str(error))


def _format(file: File, head: bytes) -> str:
    """Name the reader, from the content first and the file's name second."""
    if head.startswith(b"PAR1"):
        return "parquet"
    start = head.decode(detect_encoding(head), "replace").lstrip()
    if _JSON_START.match(start):
        return "json"
    if _TAG_START.match(start) and file.suffix not in (".jsonl", ".ndjson", ".csv", ".tsv"):
        return "xml"
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        return "json"
    if _BINARY.search(start[:1024]):
        raise InputError("is in no format that jcoref reads: save it as text, CSV, JSON or HTML")
    if file.suffix in (".csv", ".tsv", ".tab"):
        return "table"
    if file.suffix in (".html", ".htm", ".xhtml", ".xml", ".rss", ".atom", ".rdf"):
        return "xml"
    if file.suffix in (".mhtml", ".mht", ".eml"):
        return "mhtml"
    if file.name is None and (not start or _JSON_LINE.search(start)):
        return "json"
    return "plain"
