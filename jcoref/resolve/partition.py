"""Clusters in memory, while a step decides what to merge."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Marks: TypeAlias = dict[int | str, int | str]
"""What a cluster is bound to. Two clusters that give one key different values never merge.

A judgement that forbids a merge marks the clusters on its two sides with its ID and 0 or 1.
"""


@dataclass(slots=True, kw_only=True)
class Merge:
    """A row of the merge log. The left mention is in the kept cluster."""

    kept_cluster_id: int
    absorbed_cluster_id: int
    left_mention_id: int
    right_mention_id: int
    rule: str
    level: Literal["story", "link"] = "story"
    kind: str | None = None  # Left out, it is an event if either mention is one.
    round: int = 0
    score: float | None = None
    model_id: int | None = None
    scorer: str | None = None
    features: list[float] | None = None
    evidence: dict[str, Any] | None = None


class Partition:
    """Mentions in clusters. It refuses forbidden merges and lists those that it made.

    It need not hold every mention of a cluster, only those that the step looks at.
    """

    def __init__(
        self, cluster_ids: Mapping[int, int], marks: Mapping[int, Marks] | None = None
    ) -> None:
        """Start from each mention's cluster, and the marks of the clusters that have any."""
        self._cluster_ids = dict(cluster_ids)
        self._members: dict[int, list[int]] = {}
        for mention_id, cluster_id in self._cluster_ids.items():
            self._members.setdefault(cluster_id, []).append(mention_id)
        self._marks = {cluster_id: dict(held) for cluster_id, held in (marks or {}).items()}
        self.merges: list[Merge] = []

    @classmethod
    def of_singletons(
        cls, mention_ids: Iterable[int], marks: Mapping[int, Marks] | None = None
    ) -> "Partition":
        return cls({mention_id: mention_id for mention_id in mention_ids}, marks)

    def __contains__(self, mention_id: int) -> bool:
        return mention_id in self._cluster_ids

    def cluster_of(self, mention_id: int) -> int:
        return self._cluster_ids[mention_id]

    def members(self, mention_id: int) -> list[int]:
        """The mentions in this one's cluster, itself included. Do not change the list."""
        return self._members[self._cluster_ids[mention_id]]

    def marks_of(self, mention_id: int) -> Marks:
        return self._marks.get(self._cluster_ids[mention_id], {})

    def forbids(self, one_id: int, other_id: int) -> bool:
        """Whether the clusters of two mentions must stay apart."""
        mine, theirs = self.marks_of(one_id), self.marks_of(other_id)
        if not mine or not theirs:
            return False
        return any(theirs.get(key, value) != value for key, value in mine.items())

    def join(self, one_id: int, other_id: int, rule: str, **details: Any) -> bool:
        """Merge the clusters of two mentions, unless they are one already or must stay apart.

        `details` are further fields of `Merge`. Evidence holds IDs and numbers, never text.
        """
        left_id, right_id = sorted((one_id, other_id), key=self.cluster_of)
        kept_id, absorbed_id = self.cluster_of(left_id), self.cluster_of(right_id)
        if kept_id == absorbed_id or self.forbids(left_id, right_id):
            return False
        moved = self._members.pop(absorbed_id)
        self._cluster_ids.update(dict.fromkeys(moved, kept_id))
        self._members[kept_id] += moved
        if absorbed_id in self._marks:
            self._marks.setdefault(kept_id, {}).update(self._marks.pop(absorbed_id))
        self.merges.append(
            Merge(
                kept_cluster_id=kept_id,
                absorbed_cluster_id=absorbed_id,
                left_mention_id=left_id,
                right_mention_id=right_id,
                rule=rule,
                **details,
            )
        )
        return True
