"""An event's label, participants, place, date and factuality, from the votes of its mentions."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.analysis.syntax import word_set
from jcoref.analysis.verbs import REPORTING_VERBS
from jcoref.db.copy import copy_rows
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.summaries.coverage import (
    Report,
    commonest,
    find_coverage,
    load_reports,
    other_words,
)
from jcoref.resolve.summaries.labels import noun_label, verb_label
from jcoref.resolve.summaries.phrases import name_of, shorten

# To announce or to testify is news in itself.
_NEWS = word_set("announce testify admit warn promise vow")
_REPORTING = (REPORTING_VERBS - _NEWS) | word_set("report statement believe think know feel")
_MOST_CAUTIOUS_FIRST = ("denied", "possible", "asserted")


class Event(NamedTuple):
    """A row of `event_summaries`."""

    event_id: int
    story_id: int | None
    first_reported_at: datetime.datetime | None
    last_reported_at: datetime.datetime | None
    mention_count: int
    article_count: int
    source_count: int
    happened_on: datetime.date | None
    date_precision: str | None
    day: datetime.date | None
    is_reporting: bool
    label: str
    action: str
    factuality: str
    granularity: str | None
    place: str | None
    other_words: str


def store_events(connection: Connection, event_ids: Sequence[int]) -> None:
    """Summarise events whose participants are summarised already."""
    queries = load_queries("summaries")
    rows = fetch_rows(connection, queries["event_members"], {"ids": event_ids})
    reports = load_reports(connection, rows)
    found = fetch_rows(connection, queries["event_arguments"], {"ids": [row[1] for row in rows]})
    arguments = defaultdict(list, {key: list(own) for key, own in groupby(found, itemgetter(0))})
    texts: dict[int, str] = dict(connection.execute(queries["texts"], {"ids": list(reports)}).all())

    events = [
        _event(list(group), arguments, reports, texts) for _, group in groupby(rows, itemgetter(0))
    ]
    copy_rows(connection, "event_summaries", Event._fields, events)
    participants = Counter(
        (mention.chain_id, argument.entity_id, argument.role)
        for mention in rows
        for argument in arguments[mention.mention_id]
        if argument.entity_id
    )
    copy_rows(
        connection,
        "participants",
        ("event_id", "entity_id", "role", "mention_count"),
        ((*key, count) for key, count in participants.items()),
    )


def _event(
    mentions: Sequence[Any],
    arguments: Mapping[int, Sequence[Any]],
    reports: Mapping[int, Report],
    texts: Mapping[int, str],
) -> Event:
    coverage = find_coverage(mentions, reports)
    actions = [_as_of(it, reports[it.document_id].day) for it in mentions if it.kind == "event"]
    roles = [argument for mention in mentions for argument in arguments[mention.mention_id]]
    factuality = _factuality(actions, reports, coverage.last_reported_at)
    best = _most_telling(actions, arguments, factuality)
    wording = best, arguments[best.mention_id], factuality, texts[best.document_id]
    if best.form == "verbal":
        label = verb_label(*wording)
    else:
        label = noun_label(*wording, _named_cast(roles, len(actions)))
    days = [day for id in coverage.document_ids if (day := reports[id].day)]
    happened_on, precision = _date(actions, factuality, max(days, default=None))
    words = [word for mention in actions for word in (mention.lemma, mention.head)]
    words += [it.label if it.is_named else name_of(it) for it in roles if it.role != "time"]
    return Event(
        mentions[0].chain_id,
        coverage.story_id,
        coverage.first_reported_at,
        coverage.last_reported_at,
        len(mentions),
        len(coverage.document_ids),
        len(coverage.sources),
        happened_on,
        precision,
        happened_on or min(days, default=None),
        best.lemma in _REPORTING,
        label,
        shorten(best.lemma),
        factuality,
        commonest(mention.granularity for mention in actions),
        _place(roles, len(actions)),
        other_words(label, words),
    )


def _as_of(mention: Any, reported: datetime.date | None) -> Any:
    """What is dated after its article has not happened yet: "next month's launch".

    A verb gets a day's grace, since it may tell of a place where tomorrow has begun.
    """
    factuality = mention.factuality or "asserted"
    if factuality == "asserted" and mention.date and reported:
        grace = 1 if mention.form == "verbal" else 0
        factuality = "possible" if (mention.date - reported).days > grace else factuality
    return mention if factuality == mention.factuality else mention._replace(factuality=factuality)


def _named_cast(arguments: Sequence[Any], mention_count: int) -> dict[str, str]:
    """The name that most often fills each role, if it does in a fifth of the mentions."""
    names = Counter(
        (argument.role, argument.label)
        for argument in arguments
        if argument.is_named and argument.form != "common"
    )
    usual = [cast for cast, count in names.most_common() if 5 * count >= mention_count]
    return dict(reversed(usual))


def _place(arguments: Sequence[Any], mention_count: int) -> str | None:
    """The place named most often, unless it is a stray among many mentions."""
    places = [name_of(it) for it in arguments if it.role == "location" and it.form == "proper"]
    place = commonest(places)
    return place if place and 20 * places.count(place) >= mention_count else None


def _factuality(
    mentions: Sequence[Any], reports: Mapping[int, Report], latest: datetime.datetime | None
) -> str:
    """Later reports weigh more, since "may resign" on Monday is "resigned" on Tuesday.

    A bare noun ("the resignation") says little about whether the thing happened.
    """
    if len(mentions) == 1:
        return mentions[0].factuality
    votes = dict.fromkeys(_MOST_CAUTIOUS_FIRST, 0.0)
    for mention in mentions:
        published = reports[mention.document_id].published_at
        age = (latest - published).total_seconds() / 86_400 if latest and published else 0
        bare = mention.form != "verbal" and mention.factuality == "asserted"
        votes[mention.factuality] += (0.2 if bare else 1) / (1 + age) ** 3
    return max(votes, key=votes.__getitem__)


def _date(
    mentions: Sequence[Any], factuality: str, latest: datetime.date | None
) -> tuple[datetime.date | None, str | None]:
    """The date that most mentions give. Any day is better than a month or a year.

    "Launched on Tuesday" overrules "will launch on Monday", and no fact is dated in the future.
    """
    dated = [mention for mention in mentions if mention.date]
    agreeing = [mention for mention in dated if mention.factuality == factuality]
    if factuality == "asserted" and latest:
        dated = [mention for mention in dated if mention.date <= latest]
    dates = [(mention.date, mention.date_precision) for mention in agreeing or dated]
    return commonest([date for date in dates if date[1] == "day"] or dates) or (None, None)


def _most_telling(
    mentions: Sequence[Any], arguments: Mapping[int, Sequence[Any]], factuality: str
) -> Any:
    """The mention to word the label after: the usual verb, with the usual participants."""
    if len(mentions) == 1:
        return mentions[0]
    lemmas = Counter(mention.lemma for mention in mentions)
    casts = {
        mention.mention_id: {
            argument.role: argument
            for argument in arguments[mention.mention_id]
            if argument.role in ("arg0", "arg1")
        }
        for mention in mentions
    }
    usual = Counter((role, it.entity_id) for cast in casts.values() for role, it in cast.items())
    most_said, most_usual = max(lemmas.values()), max(usual.values(), default=1)

    def merit(mention: Any) -> float:
        typical = lemmas[mention.lemma] / most_said
        score = 2 * typical + 2 * (mention.factuality == factuality)
        if mention.form != "verbal":
            words = mention.text.split()
            score += 0.5 * (2 < len(words) < 8) + 0.5 * any(map(str.istitle, words[1:]))
            return score - 2 * (mention.form == "pronoun")
        for role, it in casts[mention.mention_id].items():
            telling = usual[role, it.entity_id] / most_usual
            telling += 0.5 * (it.form == "proper") + 0.5 * (it.form != "pronoun")
            score += telling * min(1, 1.5 * typical)  # A stray verb must not name the event.
        return score - mention.text.istitle()  # A Headline Like This is often parsed wrongly.

    return max(mentions, key=merit)
