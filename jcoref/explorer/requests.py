"""What a request asks for: its IDs, its filters and its page."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode

from flask import current_app, request, url_for
from werkzeug.routing import IntegerConverter

from jcoref.db.database import Database
from jcoref.errors import UsageError
from jcoref.jobs.listings import Filters


class IdConverter(IntegerConverter):
    """A number that Postgres can hold."""

    regex = r"[0-9]{1,18}"


class Page(NamedTuple):
    """Some rows of a long list. `key` is the parameter that holds the page's number."""

    rows: Sequence[Any]
    more: bool
    key: str = "page"


def database() -> Database:
    return current_app.extensions["jcoref"]


def number(name: str, *, digits: int = 18) -> int | None:
    """A whole number from the query or the form, if it is there."""
    text = request.values.get(name, "").strip()
    if text and not (text.isascii() and text.isdigit() and len(text) <= digits):
        raise UsageError(f"{name} must be a whole number of at most {digits} digits.")
    return int(text) if text else None


def required_number(name: str) -> int:
    if (value := number(name)) is None:
        raise UsageError(f"{name} is missing.")
    return value


def page_number(key: str = "page") -> int:
    return number(key, digits=5) or 1


def paged(fetch: Callable[..., Sequence[Any]], size: int, key: str = "page") -> Page:
    """Call `fetch(limit=, offset=)` for the page that the request names."""
    rows = fetch(limit=size + 1, offset=(page_number(key) - 1) * size)
    return Page(rows[:size], len(rows) > size, key)


def filters() -> Filters:
    """A listing's filters, under the names of the command line's options."""
    given = {
        "text": request.args.get("text"),
        "entity": request.args.get("entity"),
        "story": number("story"),
        "since": _day("since"),
        "until": _day("until"),
        "min_sources": number("min_sources"),
        "after_run": number("after_run"),
        "everything": "all" in request.args,
        "order": request.args.get("order") or "top",
    }
    return cast(Filters, given)


def here(**changes: Any) -> str:
    """The address of this page, with some parameters changed, or with None dropped."""
    query = urlencode(
        {k: v for k, v in (request.args.to_dict() | changes).items() if v is not None}
    )
    return url_for(request.endpoint or "", **request.view_args or {}) + (query and f"?{query}")


def _day(name: str) -> datetime.date | None:
    text = request.args.get(name, "").strip()
    try:
        return datetime.date.fromisoformat(text) if text else None
    except ValueError:
        raise UsageError(f"{name} must be a day such as 2024-03-31.") from None
