"""Judgements outside the database: anchored to text, so that another archive can take them up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import Connection

from jcoref.credentials import storable
from jcoref.db.queries import load_queries
from jcoref.history.judging import Origin, judge
from jcoref.history.regrouping import regroup
from jcoref.resolve.publish import publish


class Article(BaseModel):
    """Known by its text's SHA-256, and among copies by its `id` and `url`."""

    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    id: str | None = None
    url: str | None = None


class Place(Article):
    """A mention, known by where its head starts. The rest is for people, and for telling apart."""

    head: int = Field(ge=0, lt=2**31)
    end: int = Field(ge=0, lt=2**31)
    text: str = ""


class Judgement(BaseModel):
    """`same` and `different` are about two `sides`. `story` puts `articles` into one story:
    that of the article `beside`, and never that of one in `apart_from`."""

    verdict: Literal["same", "different", "story"]
    sides: tuple[list[Place], list[Place]] | None = None
    articles: list[Article] | None = None
    beside: Article | None = None
    apart_from: list[Article] | None = None
    actor: str | None = None
    reason: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.verdict == "story":
            if not self.articles:
                raise ValueError("a story judgement needs articles")
        elif not self.sides or not all(self.sides):
            raise ValueError("it needs two sides, each with a mention")
        elif self.verdict == "same" and [len(side) for side in self.sides] != [1, 1]:
            raise ValueError('"same" is about one mention on each side')
        return self


def judgements_in_force(connection: Connection) -> Iterator[Judgement]:
    """Stories first and then mentions, the oldest first: the order in which to take them up."""
    queries = load_queries("exchange")
    for name in ("pinned_stories", "judgements"):
        for row in connection.execute(queries[name]).mappings():
            if name == "pinned_stories" or all(row["sides"]):
                yield Judgement.model_validate(dict(row))


def labelled_documents(connection: Connection) -> Iterator[dict[str, Any]]:
    """Each judged article as `train` reads it: the judged mentions, with their clusters."""
    yield from map(dict, connection.execute(load_queries("exchange")["labelled"]).mappings())


def take_up(connection: Connection, run_id: int, judgements: Sequence[Judgement]) -> list[int]:
    """Enforce judgements in their order. Returns the places of those whose text is not here."""
    queries, missing = load_queries("exchange"), []
    hashes = {article.sha256 for judgement in judgements for article in _articles(judgement)}
    documents = defaultdict(list)
    for row in connection.execute(queries["documents_by_text"], {"hashes": list(hashes)}):
        documents[row.sha256].append(row)

    def document_ids(articles: Sequence[Article | None] | None) -> list[int]:
        return [
            max(
                rows, key=lambda row: (row.external_id == one.id) + (row.url == one.url)
            ).document_id
            for one in articles or ()
            if one and (rows := documents[one.sha256])
        ]

    def mention_ids(places: Sequence[Place]) -> set[int]:
        found = (
            connection.scalar(queries["mention_at"], {"id": id_, "head": one.head, "end": one.end})
            for one in places
            for id_ in document_ids([one])
        )
        return set(filter(None, found))

    for number, judgement in enumerate(judgements):
        if judgement.verdict == "story":
            wanted = {
                "document_ids": document_ids(judgement.articles),
                "beside_ids": document_ids([judgement.beside]),
                "apart_ids": document_ids(judgement.apart_from),
            }
            if not wanted["document_ids"]:
                missing.append(number)
            elif not (target := connection.execute(queries["target_story"], wanted).one()).holds:
                regroup(connection, run_id, wanted["document_ids"], target.story_id)
            continue
        one, other = map(mention_ids, judgement.sides or ())
        same = {"verdict": judgement.verdict, "left": sorted(one), "right": sorted(other)}
        if not one or not other or one & other:
            missing.append(number)
        elif not connection.scalar(queries["is_in_force"], same):
            origin = Origin(None, storable(judgement.actor), storable(judgement.reason))
            judge(connection, run_id, judgement.verdict, (one, other), origin)
            publish(connection, run_id, new_links="within_chains")
    return missing


def _articles(judgement: Judgement) -> Iterator[Article]:
    for articles in (*(judgement.sides or ()), judgement.articles, judgement.apart_from):
        yield from articles or ()
    if judgement.beside:
        yield judgement.beside
