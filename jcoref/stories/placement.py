"""A wave of documents joins the running stories, or starts new ones."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.stories import index
from jcoref.stories.assignments import assign_each, start_stories
from jcoref.stories.linkage import link_documents
from jcoref.stories.mixture import refine_by_em
from jcoref.stories.similarity import Profile
from jcoref.stories.terms import CHARACTERS_READ, read_terms

Method: TypeAlias = Literal["nearest", "em", "none"]

MATCHES_PER_DOCUMENT = 12
STORIES_PER_DOCUMENT = 3
MEMBERS_EACH_WAY = 12
MEMBERS_PER_WAVE = 6000  # A wave that touches very many stories takes fewer of each.
SAMPLE_SIZE = 500  # The documents from which the archive's own common terms are learnt.


@dataclass(slots=True)
class Placement:
    """What a wave did to the stories."""

    started: list[int] = field(default_factory=list)  # The new stories.
    joined: dict[int, int] = field(default_factory=dict)  # Each emptied story, and its heir.
    moved: list[int] = field(default_factory=list)  # The documents that those stories had.


def place_documents(
    connection: Connection, run_id: int, document_ids: Iterable[int], *, method: Method = "nearest"
) -> Placement:
    """Give a story to each document that has none, and index the terms of them all."""
    queries = load_queries("stories")
    rows = connection.execute(
        queries["documents_to_place"],
        {"document_ids": list(document_ids), "characters": CHARACTERS_READ},
    ).all()
    wave = {
        row.document_id: Profile(
            row.document_id, read_terms(row.text), row.published_at, row.source
        )
        for row in rows
    }
    unplaced = [row for row in rows if row.story_id is None]

    # One document, the original if it is here, finds the story for a family that has none.
    seeker_of: dict[int, Profile] = {}
    for row in unplaced:
        speaks = row.document_id == row.family_id or row.family_id not in seeker_of
        if speaks and row.family_story_id is None:
            seeker_of[row.family_id] = wave[row.document_id]
    groups = _group(connection, list(seeker_of.values()), method) if seeker_of else []

    placement = Placement(start_stories(connection, run_id, sum(not old for old, _ in groups)))
    fresh = iter(placement.started)
    found: dict[int, int] = {}
    for old, seeker_ids in groups:
        story_id, *absorbed = sorted(old) or [next(fresh)]
        found.update(dict.fromkeys(seeker_ids, story_id))
        placement.joined.update(dict.fromkeys(absorbed, story_id))

    members = connection.execute(queries["members"], {"story_ids": list(placement.joined)})
    story_of = {member.document_id: placement.joined[member.story_id] for member in members}
    placement.moved = list(story_of)
    for row in unplaced:
        story_id = row.family_story_id or found[seeker_of[row.family_id].document_id]
        story_of[row.document_id] = placement.joined.get(story_id, story_id)
    assign_each(connection, run_id, story_of)
    index.forget_terms(connection, list(wave))
    index.store_terms(connection, list(wave.values()))
    return placement


def _group(
    connection: Connection, seekers: Sequence[Profile], method: Method
) -> list[tuple[set[int], list[int]]]:
    """Sort new documents and old stories into groups, each of which is to be one story."""
    queries = load_queries("stories")
    if method == "none":
        first = connection.scalar(queries["first_story"])
        return [({first} - {None}, [seeker.document_id for seeker in seekers])]

    members = _members_nearby(connection, seekers)
    profiles = [*seekers, *members]
    story_ids = list({member.story_id for member in members})
    apart = connection.execute(queries["stories_kept_apart"], {"story_ids": story_ids})
    sample = [seeker.terms for seeker in seekers]
    sample += index.latest_terms(connection, max(SAMPLE_SIZE - len(sample), 0))
    labels = link_documents(profiles, sample=sample, apart=apart.all())
    if method == "em":
        labels = refine_by_em(profiles, labels)

    groups: dict[int, tuple[set[int], list[int]]] = defaultdict(lambda: (set(), []))
    for profile, label in zip(profiles, labels, strict=True):
        if profile.story_id is None:
            groups[label][1].append(profile.document_id)
        else:
            groups[label][0].add(profile.story_id)
    return list(groups.values())


def _members_nearby(connection: Connection, seekers: Sequence[Profile]) -> list[Profile]:
    """Sample the stories that the seekers may belong to, around the seekers' dates."""
    best_match: dict[int, dict[int, int]] = defaultdict(dict)
    for match in index.key_matches(connection, seekers, per_seeker=MATCHES_PER_DOCUMENT):
        if len(best_match[match.seeker_id]) < STORIES_PER_DOCUMENT:
            best_match[match.seeker_id].setdefault(match.story_id, match.document_id)
    moments = {
        (story_id, seeker.day) for seeker in seekers for story_id in best_match[seeker.document_id]
    }
    each_way = min(MEMBERS_EACH_WAY, MEMBERS_PER_WAVE // (2 * len(moments) + 1) + 1)
    sample = index.members_around(connection, moments, each_way=each_way)
    sample.update(*(matches.values() for matches in best_match.values()))
    return index.load_profiles(connection, sample)
