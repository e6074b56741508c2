"""Which texts a model learnt from, so that a score on those never passes for a held-out one."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from jcoref.evaluation.corpora import LabelledDocument
from jcoref.resolve.model import SEEN_FILE


def digest(document: LabelledDocument) -> str:
    """A hash of the letters and digits, which stays when a text is tokenised another way."""
    letters = re.sub(r"\W+", "", document.record.text.casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:12]


def read_seen(folder: Path) -> set[str]:
    """The digests of a model's training texts. A model that learns nothing has no file."""
    path = folder / SEEN_FILE
    return set(path.read_text(encoding="utf-8").split()) if path.exists() else set()


def write_seen(folder: Path, digests: Iterable[str]) -> None:
    lines = "".join(f"{one}\n" for one in sorted(set(digests)))
    (folder / SEEN_FILE).write_text(lines, encoding="utf-8")
