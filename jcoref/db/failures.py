"""Errors, in words for a user."""

import psycopg
from sqlalchemy.exc import DBAPIError

from jcoref.errors import JcorefError


def database_failure(error: BaseException) -> str | None:
    """What Postgres said, without the statement or the row. None for any other error."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    if not isinstance(cause, psycopg.Error):
        return None
    message = cause.diag.message_primary or str(cause).partition("\n")[0]
    if isinstance(error, DBAPIError) and error.connection_invalidated:
        return f"Lost the connection to the database ({message}). Run the command again."
    return " ".join(filter(None, [f"Postgres: {message}.", cause.diag.message_hint]))


def describe_error(error: BaseException) -> str:
    """One message for any error, as the history keeps it."""
    if isinstance(error, JcorefError):
        return str(error)
    return database_failure(error) or f"{type(error).__name__}: {error}".removesuffix(": ")
