"""An entity's best name, its aliases and its counts."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.names.vocabulary import COMPANY_FORMS
from jcoref.resolve.summaries.coverage import commonest, find_coverage, load_reports, other_words
from jcoref.resolve.summaries.phrases import shorten

_MOST_ALIASES = 20
_TYPE_OF_NAME = {
    "PERSON": "person",
    "ORG": "organisation",
    "NORP": "group",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "DATE": "time",
    "TIME": "time",
}
_TYPE_OF_SLOT = {"location": "place", "time": "time"}


class Part(NamedTuple):
    """A story-level cluster, as a row of `linked_parts`."""

    cluster_id: int
    chain_id: int
    story_id: int | None
    first_reported_at: datetime.datetime | None
    last_reported_at: datetime.datetime | None
    document_ids: list[int]
    sources: list[str]
    mention_count: int
    is_event: bool
    wording: str
    type: str
    granularity: str | None
    names: list[str]
    name_counts: list[int]


class Entity(NamedTuple):
    """A row of `entity_summaries`."""

    entity_id: int
    story_id: int | None
    first_reported_at: datetime.datetime | None
    last_reported_at: datetime.datetime | None
    mention_count: int
    article_count: int
    source_count: int
    story_count: int
    is_named: bool
    label: str
    type: str
    granularity: str | None
    aliases: list[str] | None
    other_words: str


def store_parts(connection: Connection, cluster_ids: Sequence[int]) -> None:
    """Summarise story-level clusters that are linked to a lower one."""
    parts = list(_read_parts(connection, cluster_ids))
    copy_rows(connection, "linked_parts", Part._fields, parts)


def store_entities(connection: Connection, chain_ids: Sequence[int]) -> dict[int, str | None]:
    """Summarise the entities among these chains, whose other parts are stored already.

    Returns the label of each chain that exists, with None for an event.
    """
    queries = load_queries("summaries")
    founders = list(_read_parts(connection, chain_ids))
    linked = set(connection.scalars(queries["linked_chains"], {"ids": chain_ids}))
    parts = [part for part in founders if part.chain_id in linked]
    copy_rows(connection, "linked_parts", Part._fields, parts)

    entities = [
        _entity(
            part,
            dict(zip(part.names, part.name_counts, strict=True)),
            (len(part.document_ids), len(part.sources), 1),
        )
        for part in founders
        if not part.is_event and part.chain_id not in linked
    ]
    entities += [
        _entity(
            total, total.names or {}, (total.article_count, total.source_count, total.story_count)
        )
        for total in connection.execute(queries["linked_totals"], {"ids": list(linked)})
        if not total.is_event
    ]
    copy_rows(connection, "entity_summaries", Entity._fields, entities)
    labels: dict[int, str | None] = {part.chain_id: None for part in founders}
    return labels | {entity.entity_id: entity.label for entity in entities}


def _read_parts(connection: Connection, cluster_ids: Sequence[int]) -> Iterator[Part]:
    query = load_queries("summaries")["cluster_members"]
    rows = fetch_rows(connection, query, {"ids": cluster_ids})
    reports = load_reports(connection, rows)
    for cluster_id, group in groupby(rows, itemgetter(0)):
        mentions = list(group)
        named = [mention for mention in mentions if mention.name]
        telling = named or [each for each in mentions if each.form != "pronoun"] or mentions
        names = Counter(shorten(mention.name) for mention in named) if named else {}
        yield Part(
            cluster_id,
            mentions[0].chain_id,
            *find_coverage(mentions, reports),
            len(mentions),
            any(mention.kind == "event" for mention in mentions),
            shorten(commonest(mention.text for mention in telling) or ""),
            _type(telling),
            commonest(mention.granularity for mention in telling),
            list(names),
            list(names.values()),
        )


def _type(mentions: Sequence[Any]) -> str:
    """The usual type. Names that the tagger left untyped count only if they are the most."""
    known = list(filter(None, map(_type_of, mentions)))
    return commonest(known if 2 * len(known) >= len(mentions) else ()) or "other"


def _type_of(mention: Any) -> str | None:
    if mention.slot == "human" and mention.name_type not in _TYPE_OF_NAME:
        if mention.granularity == "gran_group":
            return "group"
        if mention.name:  # Not every unknown name is a person's, so it has no vote.
            return None
        return "group" if mention.number == "plural" else "person"
    return _TYPE_OF_NAME.get(mention.name_type) or _TYPE_OF_SLOT.get(mention.slot, "other")


def _entity(total: Any, names: Mapping[str, int], counts: tuple[int, int, int]) -> Entity:
    """`total` is one part, or the sum of several; `counts` are articles, sources and stories."""
    label, *aliases = _rank_names(names, total.type) or [total.wording]
    is_firm = bool(names) and _has_legal_form(label)  # The tagger takes many a firm for a person.
    return Entity(
        total.chain_id,
        total.story_id,
        total.first_reported_at,
        total.last_reported_at,
        total.mention_count,
        *counts,
        bool(names),
        label,
        "organisation" if is_firm else total.type,
        "gran_group" if is_firm else total.granularity,
        aliases[:_MOST_ALIASES] or None,
        other_words(label, aliases[:_MOST_ALIASES]),
    )


def _rank_names(names: Mapping[str, int], entity_type: str) -> list[str]:
    """The best name first, then the others by frequency.

    News gives a person's full name once and the surname from then on, so the full name wins. So
    does an organisation's, if it is common too: "Goldman Sachs", but not "Apple Music".
    """
    ranked = sorted(names, key=lambda name: (-names[name], -len(name), name))
    if entity_type in ("person", "organisation") and len(ranked) > 1 and " " not in ranked[0]:
        usual = ranked[0]
        full = [name for name in ranked if " " in name and usual.lower() in name.lower().split()]
        if entity_type == "organisation":
            full = [it for it in full if 4 * names[it] >= names[usual] and not _has_legal_form(it)]
        ranked.insert(0, ranked.pop(ranked.index(full[0] if full else usual)))
    return ranked


def _has_legal_form(name: str) -> bool:
    return " " in name and name.lower().replace(".", "").rpartition(" ")[2] in COMPANY_FORMS
