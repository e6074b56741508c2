"""Replaying the merge log, and comparing the outcome with what is stored."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.merge_log import ends
from jcoref.resolve.partition import Partition

_STORIES_AT_ONCE = 200


class Difference(NamedTuple):
    """Something that is not as it should be, about a mention, a cluster, a merge or a judgement."""

    subject: str
    id: int
    problem: str


def differences(connection: Connection) -> Iterator[Difference]:
    queries = load_queries("check")
    yield from map(Difference._make, connection.execute(queries["loose_ends"]))
    story_ids = iter(connection.scalars(queries["stories"]).all())
    while batch := list(islice(story_ids, _STORIES_AT_ONCE)):
        yield from _replay_stories(connection, batch)
    yield from map(Difference._make, connection.execute(queries["joined_against_judgement"]))
    # While a wave is unfinished, users see the clusters from before it, not those of the log.
    if not connection.scalar(load_queries("waves")["unfinished"]):
        yield from _replay_links(connection)
        yield from map(Difference._make, connection.execute(queries["unsummarised"]))
        yield from map(Difference._make, connection.execute(queries["apart_against_judgement"]))


def _replay_stories(connection: Connection, story_ids: list[int]) -> Iterator[Difference]:
    members = connection.execute(load_queries("check")["members"], {"story_ids": story_ids}).all()
    stories = {member.mention_id: member.story_id for member in members}
    partition = Partition.of_singletons(stories)
    wanted = {"mention_ids": list(stories)}
    for merge in connection.execute(load_queries("replay")["story_merges"], wanted):
        logged = merge.kept_cluster_id, merge.absorbed_cluster_id
        if stories[merge.left_mention_id] != stories.get(merge.right_mention_id):
            yield Difference("merge", merge.merge_id, "its mentions are not in one story")
            continue
        if (replayed := tuple(map(partition.cluster_of, ends(merge)))) != logged:
            problem = f"the log says that it joins {logged}, but it joins {replayed}"
            yield Difference("merge", merge.merge_id, problem)
        partition.join(*ends(merge), merge.rule)
    for member in members:
        if (replayed_id := partition.cluster_of(member.mention_id)) != member.cluster_id:
            problem = f"it is in cluster {member.cluster_id}, but the log puts it in {replayed_id}"
            yield Difference("mention", member.mention_id, problem)


def _replay_links(connection: Connection) -> Iterator[Difference]:
    queries = load_queries("check")
    links: list[Any] = list(connection.execute(queries["links"]))
    partition = Partition.of_singletons({cluster_id for link in links for cluster_id in link})
    for one, other in links:
        partition.join(one, other, "link")
    linked = list({cluster_id for link in links for cluster_id in link})
    expected = {"cluster_ids": linked, "chain_ids": list(map(partition.cluster_of, linked))}
    for mention_id, shown_id, replayed_id in connection.execute(queries["misplaced"], expected):
        problem = f"it is shown in cluster {shown_id}, but the log puts it in {replayed_id}"
        yield Difference("mention", mention_id, problem)
