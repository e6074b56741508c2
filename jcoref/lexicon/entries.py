"""Lines of the small tables that a user may bring: an ontology, or durations."""

import re
from collections.abc import Iterator
from json import detect_encoding
from pathlib import Path

from jcoref.errors import JcorefError

MAX_BYTES = 20_000_000


def read_entries(path: Path, *, first: re.Pattern[str]) -> Iterator[tuple[str, list[str]]]:
    """Each line's place and its fields in lower case, two at least, from the first that matches.

    What comes before it is a title or a header. No field that is read can hold a separator.
    """
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise JcorefError(f"{path}: is over the limit of {MAX_BYTES:,} bytes")
        lines = content.decode(detect_encoding(content)).lower().splitlines()
    except OSError as error:
        raise JcorefError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise JcorefError(f"{path}: is not UTF-8 text (byte {error.start}); save it so") from error
    started = False
    for number, line in enumerate(lines, 1):
        fields = [" ".join(field.replace('"', " ").split()) for field in re.split("[,;\t]", line)]
        fields = [field for field in fields if field]
        started = started or bool(first.search(",".join(fields)))
        if started and fields and not line.startswith("#"):
            yield f"{path}, line {number}", [*fields, ""]
