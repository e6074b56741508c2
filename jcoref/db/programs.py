"""The Postgres programs from conda-forge, installed where the server can read them."""

import os
import stat
from functools import cache
from pathlib import Path

from jcoref import settings
from jcoref.downloads import conda_package

MAJOR_VERSION = "18"

# Postgres refuses to run as root, and no other account can enter /root.
SHARED_CACHE = Path("/var/cache/jcoref")


def program(name: str) -> Path:
    """The path of a program such as `initdb` or `pg_dump`, downloaded on first use."""
    return _installed(settings.cache_folder()) / "bin" / name


@cache
def _installed(cache_folder: Path) -> Path:
    spec = f"postgresql={MAJOR_VERSION}"
    if os.geteuid() != 0:
        return conda_package(spec)
    cache_folder.mkdir(parents=True, exist_ok=True)
    if not all(
        path.stat().st_mode & stat.S_IXOTH for path in (cache_folder, *cache_folder.parents)
    ):
        cache_folder = SHARED_CACHE
    umask = os.umask(0o022)  # The server's account must be able to read what is installed.
    try:
        return conda_package(spec, cache=cache_folder)
    finally:
        os.umask(umask)
