"""Compressed files and archives, unpacked as streams and within a limit."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO, Any

from jcoref.ingest.files import File
from jcoref.ingest.limits import MEGABYTE, PIECE_BYTES, UNPACKING_RATIO
from jcoref.ingest.records import InputError, Rejection

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "_success"}


class Allowance:
    """How much a file, with all the archives in it, may still unpack to."""

    def __init__(self, packed_bytes: int) -> None:
        self.limit = self.left = max(PIECE_BYTES, UNPACKING_RATIO * packed_bytes)

    def check(self, size: int) -> None:
        if size > self.left:
            raise InputError(
                f"unpacks to more than its limit of {self.limit // MEGABYTE:,} MB:"
                " unpack it yourself if you trust it"
            )


class _Unpacking(io.RawIOBase):
    """A stream that is charged to an allowance, and whose damage is an `InputError`."""

    def __init__(self, stream: Any, allowance: Allowance) -> None:
        self._stream, self._allowance, self._charged = stream, allowance, 0
        self._damage: Exception | None = None  # A failed checksum would be reported only once.

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return int(self._stream.tell())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # A decompressor seeks ahead by unpacking, so that too must go through the allowance.
        if whence == io.SEEK_CUR:
            offset, whence = self.tell() + offset, io.SEEK_SET
        while (whence == io.SEEK_END or self.tell() < offset) and self.read(MEGABYTE // 16):
            pass
        self._damage = None
        return int(self._stream.seek(offset + (self.tell() if whence == io.SEEK_END else 0)))

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self._damage else self._stream.read1(len(buffer))
        except _DAMAGE as error:
            self._damage = error
        if self._damage:
            raise _damaged(self._damage)
        if (fresh := self.tell() - self._charged) > 0:
            self._allowance.check(fresh)
            self._allowance.left -= fresh
            self._charged += fresh
        buffer[: len(data)] = data
        return len(data)


def is_clutter(name: str) -> bool:
    """Hidden files, and those that systems and editors leave in folders."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def is_packed(head: bytes) -> bool:
    """Whether a file that starts so is compressed, or an archive."""
    return head.startswith((*_DECOMPRESSORS, b"PK\3\4", b"PK\5\6")) or _is_tar(head)


def unpack(file: File, head: bytes, allowance: Allowance) -> Iterator[File | Rejection]:
    """The files inside a packed one."""
    try:
        if head.startswith(b"PK") and not _is_tar(head):
            yield from _zip_members(file, allowance)
        elif _is_tar(head):
            yield from _tar_members(file, allowance)
        else:
            decompress = next(v for magic, v in _DECOMPRESSORS.items() if head.startswith(magic))
            name = file.name
            if name and file.suffix in (".gz", ".bz2", ".xz"):
                name = name[: -len(file.suffix)]
            stream = io.BufferedReader(_Unpacking(decompress(file.stream), allowance))
            yield replace(file, name=name, stream=stream)
    except _DAMAGE as error:
        raise _damaged(error) from error


def _is_tar(head: bytes) -> bool:
    return head[257:265] in (b"ustar\x0000", b"ustar  \0")


def _zip_members(file: File, allowance: Allowance) -> Iterator[File | Rejection]:
    with zipfile.ZipFile(file.stream) as archive:
        if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
            raise InputError("is an office document: save it as CSV or as plain text")
        allowance.check(sum(member.file_size for member in archive.infolist()))
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if member.is_dir() or _in_clutter(member.filename):
                continue
            origin = f"{file.origin}/{member.filename}"
            if member.flag_bits & 1:
                yield Rejection(origin, "is protected by a password")
                continue
            try:
                stream = archive.open(member)
            except (NotImplementedError, *_DAMAGE) as error:
                yield Rejection(origin, f"cannot be unpacked: {error}")
                continue
            with stream:
                yield _member(file, member.filename, stream, allowance)


def _tar_members(file: File, allowance: Allowance) -> Iterator[File]:
    with tarfile.open(fileobj=file.stream, mode="r:") as archive:
        for member in archive:
            if member.isfile() and not _in_clutter(member.name):
                yield _member(file, member.name, archive.extractfile(member), allowance)


def _in_clutter(path: str) -> bool:
    return any(is_clutter(part) for part in PurePosixPath(path).parts if part != "..")


def _member(archive: File, path: str, stream: Any, allowance: Allowance) -> File:
    return File(
        origin=f"{archive.origin}/{path}",
        name=PurePosixPath(path).name,
        location=archive.location and f"{archive.location}/{path}",
        stream=io.BufferedReader(_Unpacking(stream, allowance)),
        options=archive.options,
    )


def _damaged(error: Exception) -> InputError:
    return InputError(f"is damaged or cut short: {error}")
