"""Put dates on time mentions, and on the events whose time they are."""

import datetime

from jcoref.analysis.factuality import tense_of
from jcoref.analysis.records import Argument, Mention
from jcoref.analysis.syntax import Sentence, word_set
from jcoref.analysis.times import resolve_time

PRECISIONS = ("day", "week", "month", "season", "year")
# "by Friday" and "for 2020" bound an event or say what it concerns. They do not date it.
BOUNDS = word_set("by for")


def date_mentions(
    sentence: Sentence,
    mentions: list[Mention],
    arguments: list[Argument],
    published: datetime.date | None,
) -> None:
    """`mentions` are those of the sentence's spans, in the same order."""
    dating: dict[int, Mention] = {}
    for span, mention in zip(sentence.spans, mentions, strict=True):
        name = span.head.name
        if name is None or name.label != "DATE" or span.members:
            continue
        words = [word.lower for word in sentence.words[name.first : name.last + 1]]
        if time := resolve_time(words, published, tense_of(span.anchor)):
            mention.date, mention.date_precision = time
            if span.anchor.dep != "pobj" or span.anchor.parent.lower not in BOUNDS:
                dating[mention.mention_id] = mention
    for argument in arguments if dating else ():
        if argument.role == "time" and (when := dating.get(argument.argument_id)):
            event = mentions[argument.predicate_id - mentions[0].mention_id]
            if event.date is None or _grain(when) < _grain(event):
                event.date, event.date_precision = when.date, when.date_precision


def _grain(mention: Mention) -> int:
    return PRECISIONS.index(mention.date_precision or "year")
