"""Keeps passwords and keys out of messages and out of the history."""

import re
from typing import Any

HIDDEN = "***"

# All of it: a token often stands where the user's name would. Our own examples stay.
_USER_INFO = re.compile(r"(?<=://)(?!USER:PASSWORD@)[^\s/?#]*(?=@)")
_SECRET_WORD = r"pass|pwd|secret|token|key(?!word)|auth(?!ors?=)|sig|credential|session"
_SECRET_NAME = rf"[\w.-]{{0,40}}(?:{_SECRET_WORD})[\w.-]{{0,40}}"
_HIDDEN_ALREADY = r"\*\*\*[),.:]*(?:\s|$)"  # What follows it belongs to the sentence.
_IN_QUERY = re.compile(rf"([?&;]{_SECRET_NAME}=)(?!{_HIDDEN_ALREADY})[^\s&#'\"]+", re.IGNORECASE)
_IN_KEYWORDS = re.compile(r"(password\s*=\s*)(?:'(?:\\.|[^'\\])*'|[^\s&]+)", re.IGNORECASE)


def hide_credentials(text: str) -> str:
    """Replace the secrets in any URL or connection string that the text holds."""
    text = _USER_INFO.sub(HIDDEN, text)
    text = _IN_QUERY.sub(rf"\1{HIDDEN}", text)
    return _IN_KEYWORDS.sub(rf"\1{HIDDEN}", text)


def storable(value: Any) -> Any:
    """Make arguments or a message fit for the history: JSON that Postgres takes, no secrets."""
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, dict):
        return {str(key): storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [storable(item) for item in value]
    return hide_credentials(str(value)).replace("\0", "").encode(errors="replace").decode()
