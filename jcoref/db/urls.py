"""Database URLs as people write them, and as they may be shown."""

import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from jcoref.errors import UsageError

_DEFAULTS = {"connect_timeout": "15", "application_name": "jcoref", "keepalives_idle": "60"}


def libpq_url(url: str) -> str:
    """Accept SQLAlchemy's spelling, `postgresql+driver://`, beside libpq's own."""
    return re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", url.strip())


def connection_parameters(url: str) -> dict[str, Any]:
    """Read a URL or a `key=value` string. The error never quotes it: it may hold a password."""
    try:
        parameters = conninfo_to_dict(libpq_url(url))
    except (psycopg.Error, UnicodeError):
        parameters = {}
    # An unescaped @ or / in a password pushes the rest of it into the fields that follow.
    host, port, name = (str(parameters.get(key, "")) for key in ("host", "port", "dbname"))
    spilled = ("@" in host and "/" not in host) or "@" in name or not re.fullmatch(r"[\d,]*", port)
    if not parameters or spilled:
        raise UsageError(
            "The database URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
            "In a password, write @ as %40, / as %2F, % as %25 and a space as %20."
        )
    return _DEFAULTS | parameters | {"client_encoding": "UTF8"}


def without_password(url: str) -> str:
    """The same URL or `key=value` string, for a client that has the password from elsewhere."""
    if not url.startswith(("postgresql://", "postgres://")):
        given = conninfo_to_dict(url)
        return make_conninfo("", **{key: given[key] for key in given if "password" not in key})
    url = re.sub(r"^(\w+://[^:@/]*):[^@/]*@", r"\1@", url)
    address, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and "password" not in pair.partition("=")[0]]
    return f"{address}?{'&'.join(kept)}" if kept else address
