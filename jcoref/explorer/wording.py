"""How the templates write dates, counts, roles and features."""

import datetime
import re
from collections.abc import Callable
from typing import Any

from jcoref.cli.output import counted
from jcoref.jobs.reading import ROLE_NAMES

_FEATURES = {
    "affinity_mean": "Mentions alike, on average",
    "affinity_max": "Mentions alike, at best",
    "affinity_min": "Mentions alike, at worst",
    "link_density": "Share of pairs compared",
    "link_support": "Share of mentions matched",
    "smaller_size": "Size of the smaller side",
    "larger_size": "Size of the larger side",
    "entity_heads": "Same head words",
    "event_lemmas": "Same verbs",
    "synonym_links": "Synonyms",
    "number": "Same number",
    "gender": "Same gender",
    "animacy": "Both alive, or neither",
    "name_type": "Same type of name",
    "shared_roles": "Shared roles",
    "shared_roles_each": "Shared roles per mention",
}
_PARTS = {"arg0": "agent", "arg1": "patient", "arg2": "third party", "location": "place"}


def day(moment: datetime.date | None, precision: str | None = None) -> str:
    """A date, said no more exactly than it is known."""
    if moment is None:
        return "undated"
    if precision == "year":
        return str(moment.year)
    if precision in ("month", "season"):
        return f"{'the season from ' * (precision == 'season')}{moment:%B %Y}"
    return f"{'the week of ' * (precision == 'week')}{moment.day} {moment:%b %Y}"


def minute(moment: datetime.datetime | None) -> str:
    return f"{day(moment)}, {moment:%H:%M} UTC" if moment else "undated"


def published(moment: datetime.datetime | None) -> str:
    """An article that came with a day alone is stored as of midnight."""
    return minute(moment) if moment and moment.time() != datetime.time() else day(moment)


def source(article: dict[str, Any]) -> str:
    return (article["source"] or f"Article {article['document_id']}").removeprefix("www.")


def period(row: dict[str, Any]) -> str:
    """From the first report to the last."""
    first, last = day(row["first_reported_at"]), day(row["last_reported_at"])
    if first == last:
        return first
    early, late = first.split(), last.split()
    while early[-1] == late[-1]:
        early.pop()
        late.pop()
    return f"{' '.join(early)} – {last}"


def cast(event: dict[str, Any]) -> list[dict[str, Any]]:
    """The leading participant in each role but time, unless hardly any mention gives it."""
    chosen: dict[str, dict[str, Any]] = {}
    for it in event["participants"]:
        is_new = all(it["entity_id"] != other["entity_id"] for other in chosen.values())
        if is_new and it["role"] != "time" and 10 * it["mention_count"] >= event["mention_count"]:
            chosen.setdefault(it["role"], it)
    return list(chosen.values())


def feature(name: str) -> str:
    if shared := re.fullmatch(r"same_(left|right)", name):
        return f"Same entity to the {shared[1]}"
    if shared := re.fullmatch(r"same_(\w+)", name):
        return f"Same {_PARTS.get(shared[1], shared[1])}"
    if shared := re.fullmatch(r"(\w+)_of_same", name):
        return f"{_PARTS.get(shared[1], shared[1]).capitalize()} of the same event"
    return _FEATURES.get(name) or name.replace("_", " ").capitalize()


def web_address(url: str | None) -> str | None:
    """The URL if it is safe to link to. A feed can give `javascript:` as an article's address."""
    return url if url and re.match(r"https?://", url, re.IGNORECASE) else None


FILTERS: dict[str, Callable[..., Any]] = {
    "cast": cast,
    "counted": counted,
    "day": day,
    "feature": feature,
    "minute": minute,
    "period": period,
    "published": published,
    "role": ROLE_NAMES.get,
    "source": source,
    "thousands": "{:,}".format,
    "web_address": web_address,
}
