"""A row or a JSON object becomes a record, whatever its fields are called."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from jcoref.errors import UsageError
from jcoref.ingest.dates import parse_date
from jcoref.ingest.limits import JSON_NESTING, JSON_TOO_DEEP
from jcoref.ingest.records import InputError, ReadOptions, Record, Span, make_record, storable

# The usual names of each field, best first, without case, spaces or punctuation.
_NAMES = {
    "text": "text body content maintext fulltext articletext articlebody articlecontent bodytext"
    " contenttext fullcontent storytext article bodyhtml bodyxhtml contenthtml html",
    "summary": "description summary abstract snippet excerpt teaser leadparagraph"
    " shortdescription descriptiontext",
    "title": "title headline heading articletitle webtitle",
    "id": "id externalid articleid docid documentid uuid guid uri",
    "url": "url link weburl articleurl articlelink permalink canonicalurl",
    "source": "source sourcename publisher publication outlet sourcedomain newspaper site domain",
    "published": "published publishedat datepublished datepublish publishdate publisheddate"
    " publishedon publicationdate webpublicationdate pubdate date datetime timestamp firstcreated"
    " contentcreated createdat created versioncreated",
    "updated": "updated updatedat modified datemodified datemodify lastmodified versioncreated",
    "mentions": "mentions",
}
_SLOTS = (None, "action", "time", "location", "human", "nonhuman")
_HTML_START = re.compile(r"\s*<(p|div|article|section|html|body|h\d|figure|!--|!doctype)\b", re.I)
_CUT_BY_NEWSAPI = re.compile(r"\s\[\+\d+ chars\]$")


def check_columns(columns: Mapping[str, str]) -> None:
    """Refuse a mapping to a field that documents do not have."""
    for field in columns:
        if field not in _NAMES:
            raise UsageError(f"A column cannot be the {field!r}: use one of {', '.join(_NAMES)}.")


def find_fields(names: Iterable[str], options: ReadOptions) -> dict[str, list[str]]:
    """For each field, the names that can hold it, best first."""
    return _find_fields(tuple(names), tuple(options.columns.items()))


def has_text(fields: Mapping[str, list[str]]) -> bool:
    """Whether any of the names can hold an article."""
    return "text" in fields or "summary" in fields


def no_text_among(names: Iterable[str], options: ReadOptions) -> InputError:
    """The error for a row or an object in which nothing is the text."""
    listed = ", ".join(repr(name[:30]) for name in list(names)[:12]) or "nothing"
    if "text" in options.columns:
        return InputError(f"has no column {options.columns['text']!r}, only {listed}")
    return InputError(f"has no text, only {listed}: name its column with --column text=NAME")


def record_from(
    row: Mapping[str, Any], origin: str, options: ReadOptions, *, file: str | None
) -> Record:
    """Read the fields that jcoref knows, and keep the others as metadata."""
    fields = find_fields(row, options)
    if not has_text(fields):
        raise no_text_among(row, options)
    used: dict[str, str] = {}

    def take(field: str) -> Any:
        for name in fields.get(field, ()):
            value = row[name]
            if value is not None and value != "" and value == value:  # NaN differs from itself.
                used[field] = name
                return value
        return None

    body, teaser = _body(take("text"), used.get("text", "")), False
    mentions = take("mentions")
    if not isinstance(mentions, list | None) and used["mentions"] != "mentions":
        mentions = None  # A spreadsheet's "Mentions" is something else.
        del used["mentions"]
    spans = None if mentions is None else _spans(mentions, body)
    if spans is None and (not body.strip() or _CUT_BY_NEWSAPI.search(body[-30:])):
        summary = _body(take("summary"), used.get("summary", ""))
        body, teaser = _join(summary, _CUT_BY_NEWSAPI.sub("", body)), True
    record = make_record(
        origin,
        body,
        title=_label(take("title"), "title"),
        external_id=_label(take("id"), "id"),
        url=_label(take("url"), "url"),
        source=_label(take("source"), "source"),
        published=parse_date(take("published"), options),
        mentions=spans,
        teaser=teaser,
        file=file,
    )
    try:
        record.updated = parse_date(take("updated"), options)
    except InputError:
        del used["updated"]  # Not worth losing the article for: it stays in the metadata.
    if spans is not None:
        record.clusters = [_label(mention.get("cluster"), "cluster") for mention in mentions]
    if isinstance(row.get("story"), str | int) and "story" not in used.values():
        record.story, used["story"] = str(row["story"]), "story"
    known = {name for names in fields.values() for name in names}
    record.metadata = _storable_json(
        {
            name: value
            for name, value in row.items()
            if name not in used.values() and not (name in known and value in (None, ""))
        }
    )
    if isinstance(record.metadata.get("metadata"), dict):
        record.metadata = record.metadata.pop("metadata") | record.metadata
    return record


@lru_cache(maxsize=64)
def _find_fields(
    names: tuple[str, ...], columns: tuple[tuple[str, str], ...]
) -> dict[str, list[str]]:
    mapped = {field: _plain(name) for field, name in columns}
    by_plain_name: dict[str, list[str]] = {}
    for name in names:
        by_plain_name.setdefault(_plain(name), []).append(name)
    fields = {}
    for field, usual in _NAMES.items():
        wanted = [name for name in usual.split() if name not in mapped.values()]
        if field in mapped:
            wanted = [mapped[field]]
        if found := [name for plain in wanted for name in by_plain_name.get(plain, ())]:
            fields[field] = found
    if "text" in mapped and "text" not in fields:
        fields.pop("summary", None)  # A misspelt column must not pass as a teaser.
    return fields


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _body(value: Any, name: str) -> str:
    if isinstance(value, dict) and "rendered" in value:  # WordPress
        value, name = value["rendered"], "html"
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = "\n".join(value)
    if not isinstance(value, str | None):
        raise InputError(f"its {name!r} must be a string, not {type(value).__name__}")
    if value and name != "text" and ("html" in name.lower() or _HTML_START.match(value)):
        from jcoref.ingest.markup import html_text

        return html_text(value)
    return value or ""


def _join(summary: str, start: str) -> str:
    """A summary and the start of an article, without saying anything twice."""
    if summary[:40] in start or start[:40] in summary:
        return max(summary, start, key=len)
    return f"{summary}\n{start}"


def _label(value: Any, field: str) -> str | None:
    if isinstance(value, dict) and "rendered" in value:
        return _body(value, field)
    if isinstance(value, dict):
        for key in ("name", "title", "id"):
            if key in value and not isinstance(value[key], dict | None):
                return _label(value[key], field)
        return None
    if isinstance(value, list | bool):
        raise InputError(f"its {field} must be a string, not {type(value).__name__}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value)


def _spans(mentions: Any, text: str) -> list[Span]:
    if not isinstance(mentions, list) or not all(isinstance(each, dict) for each in mentions):
        raise InputError("its mentions must be a list of objects with start, end and kind")
    spans: dict[tuple[int, int, str], Span] = {}
    for number, mention in enumerate(mentions, 1):
        start, end, kind = mention.get("start"), mention.get("end"), mention.get("kind")
        start, end = (int(n) if type(n) is float and n.is_integer() else n for n in (start, end))
        if type(start) is not int or type(end) is not int:
            problem = "needs a start and an end that are whole numbers"
        elif not 0 <= start < end <= len(text):
            problem = f"runs from {start} to {end}, which is no span of {len(text)} characters"
        elif not storable(text[start : min(end, start + 1000)]).strip():
            problem = "covers only white space"
        elif kind not in ("event", "entity"):
            problem = "needs a kind that is 'event' or 'entity'"
        elif (start, end, kind) in spans:
            problem = "repeats an earlier one"
        else:
            slot = mention.get("slot")
            spans[start, end, kind] = Span(start, end, kind, slot if slot in _SLOTS else None)
            continue
        raise InputError(f"its mention {number} {problem}")
    return list(spans.values())


def _storable_json(value: Any, depth: int = 1) -> Any:
    if isinstance(value, dict | list | tuple) and depth > JSON_NESTING:
        raise InputError(JSON_TOO_DEEP)
    if isinstance(value, dict):
        return {storable(str(key)): _storable_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_storable_json(item, depth + 1) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int | None) else storable(str(value))
