"""The sieves that make the two baselines of Lee et al. 2012, section 6.3."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set

from jcoref.analysis.records import Analysis, Mention
from jcoref.resolve.partition import Partition


def apply_baseline(
    analyses: Sequence[Analysis], pending: Set[int], partition: Partition, *, roles: bool
) -> None:
    """Join events with whatever has their lemma. With `roles`, apply the two role sieves first."""
    mentions = {
        mention.mention_id: mention
        for analysis in sorted(analyses, key=lambda analysis: analysis.document_id)
        for mention in analysis.mentions
        if mention.mention_id in partition
    }
    named = [mention for mention in mentions.values() if mention.form != "pronoun"]
    events = [mention for mention in named if mention.kind == "event"]
    if roles:
        frames = _frames(analyses, mentions)
        entities = [mention for mention in named if mention.kind == "entity"]
        for group, rule in ((entities, "head_and_role"), (events, "lemma_and_argument")):
            while _join_by_frames(group, frames, pending, partition, rule):
                pass
    by_lemma: dict[str, list[Mention]] = {event.lemma: [] for event in events}
    for mention in sorted(named, key=lambda mention: mention.kind != "event"):
        by_lemma.get(mention.lemma, []).append(mention)
    _join_each(by_lemma.values(), pending, partition, "same_lemma")


def _frames(
    analyses: Sequence[Analysis], mentions: Mapping[int, Mention]
) -> dict[int, set[tuple[str, str]]]:
    """An event's arguments and an entity's predicates, each as a role and a lemma."""
    frames: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for analysis in analyses:
        for predicate_id, argument_id, role in analysis.arguments:
            if role not in ("left", "right") and {predicate_id, argument_id} <= mentions.keys():
                if mentions[predicate_id].kind == "event":
                    frames[predicate_id].add((role, mentions[argument_id].lemma))
                if mentions[argument_id].kind == "entity":
                    frames[argument_id].add((role, mentions[predicate_id].lemma))
    return frames


def _join_by_frames(
    mentions: Sequence[Mention],
    frames: Mapping[int, set[tuple[str, str]]],
    pending: Set[int],
    partition: Partition,
    rule: str,
) -> bool:
    """Join clusters that share a head word and, through any of their mentions, a frame."""
    of_cluster: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for mention_id, own in frames.items():
        of_cluster[partition.cluster_of(mention_id)] |= own
    alike: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        word = mention.lemma if mention.kind == "event" else mention.head
        for frame in sorted(of_cluster[partition.cluster_of(mention.mention_id)]):
            alike[word, frame].append(mention)
    return _join_each(alike.values(), pending, partition, rule)


def _join_each(
    groups: Iterable[list[Mention]], pending: Set[int], partition: Partition, rule: str
) -> bool:
    """Join each mention of a group to the first that may take it. Says whether any merged."""
    before = len(partition.merges)
    for group in groups:
        firsts: list[int] = []
        fresh = any(mention.document_id in pending for mention in group)
        for mention in group if fresh else ():
            allowed = (
                first for first in firsts if not partition.forbids(first, mention.mention_id)
            )
            if (first := next(allowed, None)) is not None:
                partition.join(first, mention.mention_id, rule)
            elif mention.kind == group[0].kind:
                firsts.append(mention.mention_id)
    return len(partition.merges) > before
