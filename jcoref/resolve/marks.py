"""What binds a merge: people's judgements, given kinds, and names linked across stories."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.names import linked_names
from jcoref.resolve.partition import Marks, Partition


class Same(NamedTuple):
    """A judgement that two live mentions are one thing, with the clusters that they are in."""

    judgement_id: int
    mention_ids: tuple[int, int]
    unit_ids: tuple[int, int]
    chain_ids: tuple[int | None, int | None]

    @property
    def evidence(self) -> dict[str, int]:
        return {"judgement_id": self.judgement_id}


class Judgements:
    """The judgements in force, as they bear on some clusters and chains now.

    Only these are read, and the clusters that are judged the same as one of them. In a cluster
    of `dissolved_ids` each mention counts as a cluster of its own, for replaying its merges.
    """

    def __init__(
        self,
        connection: Connection,
        cluster_ids: Collection[int] = (),
        *,
        chain_ids: Collection[int] = (),
        dissolved_ids: Collection[int] = (),
    ) -> None:
        rows = _judged_rows(connection, {*cluster_ids, *dissolved_ids}, chain_ids, dissolved_ids)
        self.pieces = {(row.unit_id, row.chain_id) for row in rows}
        self.same: list[Same] = []
        self.contradicted: list[int] = []  # Those of `same` that newer judgements rule out.
        self.by_chain: dict[int, Marks] = defaultdict(dict)
        self.by_cluster: dict[int, Marks] = defaultdict(dict)
        for judgement_id, grouped in groupby(rows, lambda row: row.judgement_id):
            sides = list(grouped)
            if sides[0].verdict == "different":
                for row in sides:
                    self.by_cluster[row.unit_id][judgement_id] = row.side
                    self.by_chain[row.chain_id][judgement_id] = row.side
            elif len(sides) == 2:
                one, other = sides
                self.same.append(
                    Same(
                        judgement_id,
                        (one.mention_id, other.mention_id),
                        (one.unit_id, other.unit_id),
                        (one.chain_id, other.chain_id),
                    )
                )
        self._spread_marks()

    def hold(self, evidence: Mapping[str, Any]) -> bool:
        """Whether the judgement that a merge names as its evidence is still in force."""
        return any(same.evidence == evidence for same in self.same)

    def _spread_marks(self) -> None:
        """What must stay apart from a cluster must stay apart from those judged the same as it."""
        unit_ids = {unit_id for same in self.same for unit_id in same.unit_ids}
        units = Partition.of_singletons(unit_ids, self.by_cluster)
        for same in self.same:
            if units.forbids(*same.unit_ids):
                self.contradicted.append(same.judgement_id)
            units.join(*same.unit_ids, "judgement")
        for unit_id in unit_ids:
            self.by_cluster[unit_id] = dict(units.marks_of(unit_id))


def _judged_rows(
    connection: Connection,
    cluster_ids: Collection[int],
    chain_ids: Collection[int],
    dissolved_ids: Collection[int],
) -> list[Any]:
    """Newest first, because a newer judgement outranks an older one."""
    rows: set[Any] = set()
    clusters, chains, linked = set(cluster_ids), set(chain_ids), bool(chain_ids)
    while cluster_ids or chain_ids:
        wanted = {"cluster_ids": list(cluster_ids), "chain_ids": list(chain_ids)}
        query = load_queries("merges")["judged_clusters"]
        found = connection.execute(query, wanted | {"dissolved_ids": list(dissolved_ids)}).all()
        rows.update(found)
        partners = {(row.partner_cluster_id, row.partner_chain_id) for row in found}
        chain_ids = {chain for _, chain in partners if linked and chain} - chains
        chains.update(chain_ids)
        cluster_ids = {one for one, chain in partners if one and chain not in chains} - clusters
        clusters.update(cluster_ids)
    return sorted(rows, key=lambda row: (-row.judgement_id, row.side, row.unit_id))


def automatic_marks(
    connection: Connection, clusters: Mapping[int, int], mentions: Iterable[Any]
) -> dict[int, Marks]:
    """The marks that bind sieves and rounds, for these mentions and the clusters they are in."""
    marks = Judgements(connection, set(clusters.values())).by_cluster
    for mention in mentions:
        if mention.given:
            marks[clusters[mention.mention_id]]["kind"] = mention.kind
    # One wrong merge in one story must not join two entities of the whole archive.
    for cluster_id, name in linked_names(connection, list(set(clusters.values()))).items():
        marks[cluster_id]["name"] = name
    return marks


def join_judged(connection: Connection) -> Partition:
    """Join the clusters of one story that a person has judged the same. The caller records them."""
    rows = connection.execute(load_queries("merges")["judged_same_but_apart"])
    apart = {row.judgement_id: row.cluster_id for row in rows if row.in_one_story}
    judgements = Judgements(connection, apart.values())
    pending = [same for same in reversed(judgements.same) if same.judgement_id in apart]
    clusters = {
        mention_id: unit_id
        for same in pending
        for mention_id, unit_id in zip(same.mention_ids, same.unit_ids, strict=True)
    }
    partition = Partition(clusters, judgements.by_cluster)
    for same in pending:
        partition.join(*same.mention_ids, "judgement", evidence=same.evidence)
    return partition
