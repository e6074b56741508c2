"""A row or a JSON object becomes a record, whatever its fields are called."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from jcoref.errors import UsageError
from jcoref.ingest.dates import parse_date
from jcoref.ingest.limits import JSON_NESTING, JSON_TOO_DEEP
from jcoref.ingest.records import (
    InputError,
    ReadOptions,
    Record,
    Span,
    is_placeholder,
    make_record,
    storable,
)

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
_HTML_INSIDE = re.compile(r"</(p|div|a|b|i|em|strong|span)>|<br ?/?>", re.I)
_HTML_PARAGRAPH = re.compile(r"<(p|div)\b", re.I)
# Beside a summary, an unknown field of so many words is likely the article itself.
_ARTICLE_WORDS = 100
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


def require_fields(
    names: Collection[str], options: ReadOptions, mapped: Iterable[str]
) -> dict[str, list[str]]:
    """Find the fields, and refuse names that lack a text or the column of a `mapped` field."""
    fields = find_fields(names, options)
    missing = [options.columns[f] for f in mapped if f in options.columns and f not in fields]
    if has_text(fields) and not missing:
        return fields
    listed = ", ".join(repr(name[:30]) for name in list(names)[:12]) or "nothing"
    if missing:
        raise InputError(f"has no column {missing[0]!r}, only {listed}")
    raise InputError(f"has no text, only {listed}: name its column with --column text=NAME")


def record_from(
    row: Mapping[str, Any], origin: str, options: ReadOptions, *, file: str | None
) -> Record:
    """Read the fields that jcoref knows, and keep the others as metadata."""
    fields = require_fields(row, options, ["text"])  # An object may leave the others out.
    known = {name for names in fields.values() for name in names}
    if "text" not in fields and "summary" not in options.columns:
        _check_only_summary(row, known)
    used: dict[str, str] = {}

    def take(field: str) -> Any:
        for name in fields.get(field, ()):
            value = row[name]
            if not is_placeholder(value):
                used[field] = name
                return value
        return None

    mentions = take("mentions")
    if not isinstance(mentions, list | None) and used["mentions"] != "mentions":
        mentions = None  # A spreadsheet's "Mentions" is something else.
        del used["mentions"]
    body, teaser = _body(take("text"), used.get("text", ""), verbatim=mentions is not None), False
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
    record.metadata = _storable_json(
        {
            name: value
            for name, value in row.items()
            if name not in used.values() and not (name in known and is_placeholder(value))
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
    return fields


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _check_only_summary(row: Mapping[str, Any], known: set[str]) -> None:
    """An article under an unusual name must not be lost to its summary."""
    for name, value in row.items():
        if name not in known and isinstance(value, str) and value.count(" ") >= _ARTICLE_WORDS:
            raise InputError(
                f"has a summary, and a long {name[:30]!r} that may be the article: "
                "say which is the text with --column text=NAME"
            )


def _body(value: Any, name: str, *, verbatim: bool = False) -> str:
    if isinstance(value, dict) and "rendered" in value:  # WordPress
        value, name = value["rendered"], "html"
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = "\n".join(value)
    if not isinstance(value, str | None):
        raise InputError(f"its {name!r} must be a string, not {type(value).__name__}")
    if not value or verbatim or name == "text":
        return value or ""
    if "html" in name.lower() or _HTML_START.match(value) or _HTML_INSIDE.search(value):
        from jcoref.ingest.markup import html_text

        return html_text(value if _HTML_PARAGRAPH.search(value) else value.replace("\n", "<br>"))
    return value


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
    if isinstance(value, list) and len(value) < 2:
        return _label(value[0], field) if value and not isinstance(value[0], list) else None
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
