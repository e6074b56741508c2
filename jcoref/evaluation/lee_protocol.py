"""The protocol of Lee et al. 2012, section 6.2, for a system that does not label events."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from sqlalchemy import bindparam, update

from jcoref.db.runs import Run
from jcoref.db.tables.documents import documents as documents_table
from jcoref.evaluation.corpora import LabelledDocument
from jcoref.evaluation.protocol import KINDS, Found, Kinds, match_by_head
from jcoref.stories.placement import Method, place_documents


def keep_annotated(run: Run, documents: Mapping[int, LabelledDocument], stories: Method) -> None:
    """Find the stories from the whole texts, then blank all but their annotated sentences."""
    rows = []
    for document_id, document in documents.items():
        blanked = list(re.sub(".", " ", document.record.text))
        for start, end in document.sentences:
            blanked[start:end] = document.record.text[start:end]
        rows.append({"id": document_id, "text": "".join(blanked)})
    with run.begin() as connection:
        place_documents(connection, run.run_id, list(documents), method=stories)
        statement = update(documents_table).where(documents_table.c.document_id == bindparam("id"))
        connection.execute(statement, rows)


def is_fully_labelled(documents: Sequence[LabelledDocument]) -> bool:
    """Whether a mention without a label is wrong, and not just one that the corpus leaves out."""
    return {m.kind for document in documents for m in document.mentions} == set(KINDS["both"])


def filter_clusters(
    documents: Sequence[LabelledDocument], found: Sequence[Sequence[Found]], kinds: Kinds
) -> list[list[Found]]:
    """The mentions that count as one kind, whatever kind the system gave them.

    A cluster is left out if its gold mentions are all of the other kind. One with no gold mention
    counts against both kinds, or against neither if the corpus labels only one.
    """
    gold_kinds: dict[Hashable, set[str]] = defaultdict(set)
    for document, mentions in zip(documents, found, strict=True):
        for one, other in match_by_head(document.mentions, mentions).items():
            gold_kinds[mentions[one].cluster].add(document.mentions[other].kind)
    wanted, spurious_count = KINDS[kinds], is_fully_labelled(documents)

    def counts(cluster: Hashable) -> bool:
        return not gold_kinds[cluster].isdisjoint(wanted) if gold_kinds[cluster] else spurious_count

    return [
        [m if m.kind in wanted else m._replace(kind=wanted[0]) for m in own if counts(m.cluster)]
        for own in found
    ]
