"""Named queries, read from the files in `sql/`."""

import re
from functools import cache
from pathlib import Path

from sqlalchemy import TextClause, text

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped_folder(name: str) -> Path:
    """Find `sql` or `migrations`: at the top of a checkout, or inside an installed package."""
    installed = _PACKAGE / f"_{name}"
    return installed if installed.is_dir() else _PACKAGE.parent / name


@cache
def load_queries(name: str) -> dict[str, TextClause]:
    """Read `sql/NAME.sql`, in which each query follows a line `-- name: its_name`."""
    source = (shipped_folder("sql") / f"{name}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", source, flags=re.MULTILINE)
    return {key: text(body.strip()) for key, body in zip(parts[::2], parts[1::2], strict=True)}
