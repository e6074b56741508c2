"""Where jcoref keeps things. Settings live in the environment, so that workers inherit them."""

import os
from pathlib import Path

import platformdirs

from jcoref.errors import UsageError

DATABASE_URL = "JCOREF_DATABASE_URL"
HOME = "JCOREF_HOME"
CACHE = "JCOREF_CACHE"
WAIT = "JCOREF_WAIT"


def database_url() -> str | None:
    """The user's own server, if there is one."""
    return os.environ.get(DATABASE_URL, "").strip() or None


def home_folder() -> Path:
    """The folder of the embedded server."""
    return _folder(HOME, platformdirs.user_data_path("jcoref"))


def cache_folder() -> Path:
    """The folder for downloads."""
    return _folder(CACHE, platformdirs.user_cache_path("jcoref"))


def wait_seconds(default: float) -> float:
    """How long to wait for another command that is writing."""
    value = os.environ.get(WAIT, "").strip()
    if value and not value.isdecimal():
        raise UsageError(f"--wait and {WAIT} take a whole number of seconds, not {value!r}.")
    return int(value) if value else default


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
