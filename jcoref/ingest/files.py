"""An open input file, and its bytes as text."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any

from jcoref.ingest.limits import PIECE_BYTES, TOO_LARGE
from jcoref.ingest.records import InputError, Item, ReadOptions, Record, Rejection


@dataclass(slots=True)
class File:
    """A file on disk, in an archive or on standard input."""

    origin: str  # What messages call it.
    name: str | None  # Its own name, without `.gz`.
    location: str | None  # The same for this file wherever the command is run from.
    stream: IO[bytes]  # Seekable.
    options: ReadOptions

    @property
    def suffix(self) -> str:
        return PurePath(self.name or "").suffix.lower()

    def head(self, size: int) -> bytes:
        """The first bytes. Reading then starts again at the top."""
        data = self.read(size)
        self.stream.seek(0)
        return data

    def read(self, size: int) -> bytes:
        """The next bytes. Those before any damage are returned, and the next call raises."""
        chunks = []
        try:
            while size > 0 and (chunk := self.stream.read1(size)):  # type: ignore[attr-defined]
                chunks.append(chunk)
                size -= len(chunk)
        except InputError:
            if not chunks:
                raise
        return b"".join(chunks)

    def whole(self) -> bytes:
        """All of a file that is parsed in one piece."""
        data = self.stream.read(PIECE_BYTES + 1)
        if len(data) > PIECE_BYTES:
            raise InputError(TOO_LARGE)
        return data

    def text(self, encoding: str, *, newline: str | None) -> io.TextIOWrapper:
        """The stream as text, in which a byte that cannot be decoded is a lone surrogate."""
        return io.TextIOWrapper(self.stream, encoding, errors="surrogateescape", newline=newline)


def encoding_of(data: bytes, options: ReadOptions) -> str:
    """The encoding of text that does not declare one."""
    import chardet

    return (
        options.encoding
        or chardet.detect(
            data,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(data) + 1,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
        or "utf-8"
    )


def check_decoded(text: str, encoding: str) -> None:
    """Refuse text from `File.text` that holds bytes of another encoding."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        byte, name = ord(text[error.start]) & 0xFF, encoding.upper().removesuffix("-SIG")
        raise InputError(
            f"has the byte 0x{byte:02X}, which is not {name}: give --encoding, or save it as UTF-8"
        ) from None


def attempt(origin: str, build: Callable[..., Record], *arguments: Any, **options: Any) -> Item:
    """Build a record, or say why it cannot be built."""
    try:
        return build(*arguments, **options)
    except InputError as error:
        return Rejection(origin, str(error))
