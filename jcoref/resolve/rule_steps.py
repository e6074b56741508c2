"""The steps that merge by rule, before and after the rounds, on clusters in the database."""

from collections.abc import Mapping, Sequence, Set

from sqlalchemy import Connection

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT, Analysis
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.baselines import apply_baseline
from jcoref.resolve.marks import automatic_marks
from jcoref.resolve.model import Settings
from jcoref.resolve.partition import Partition
from jcoref.resolve.pronouns import resolve_pronouns
from jcoref.resolve.sieves import apply_sieves


def load_partition(
    connection: Connection, analyses: Sequence[Analysis], *, pools: Mapping[int, int] | None = None
) -> Partition:
    """The clusters of these documents' mentions, with all that binds them.

    With `pools`, only mentions that it maps to the same value can merge.
    """
    wanted = {"document_ids": [analysis.document_id for analysis in analyses]}
    query = load_queries("analyses")["clusters"]
    clusters: dict[int, int] = dict(fetch_rows(connection, query, wanted))
    mentions = (mention for analysis in analyses for mention in analysis.mentions)
    marks = automatic_marks(connection, clusters, mentions)
    if pools is not None:
        for mention_id, cluster_id in clusters.items():
            marks[cluster_id]["pool"] = pools.get(mention_id, -cluster_id)
    return Partition(clusters, marks)


def twins(analysis: Analysis) -> dict[int, int]:
    """Each mention in a copied sentence, and the original's mention that it repeats."""
    return {one: other for one, other, relation in analysis.constructs if relation == "copy"}


def join_certain(
    analyses: Sequence[Analysis], pending: Set[int], partition: Partition, settings: Settings
) -> None:
    """Join copied mentions to their twins, and apply the sieves, in documents of one story."""
    own, story = [], {analysis.document_id for analysis in analyses}
    for analysis in analyses:
        copied = twins(analysis)
        if analysis.document_id in pending:
            for mention_id, twin_id in copied.items():
                if twin_id // MENTIONS_PER_DOCUMENT in story and twin_id in partition:
                    partition.join(mention_id, twin_id, "copy")
        if len(copied) < len(analysis.mentions):
            own.append(analysis)
    if settings.sieves != "none":
        apply_sieves(own, pending, partition, scope=settings.sieves)
    if settings.baseline != "none":
        apply_baseline(own, pending, partition, roles=settings.baseline == "lemma-roles")


def join_pronouns(analyses: Sequence[Analysis], partition: Partition, settings: Settings) -> None:
    """Apply the pronoun sieve to each document that is more than a copy."""
    for analysis in analyses:
        if settings.pronouns and len(twins(analysis)) < len(analysis.mentions):
            resolve_pronouns(analysis, partition)
