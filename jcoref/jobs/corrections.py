"""Corrections. Each is one run and one transaction, and with `dry_run` changes nothing."""

from collections.abc import Sequence

from sqlalchemy import Connection

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError, NotFoundError, UsageError
from jcoref.history.judging import Origin, Verdict, judge, sides_of
from jcoref.history.lookup import find_document, find_mention, find_merge, find_run, find_story
from jcoref.history.outcome import Correction, correction, require_whole_waves
from jcoref.resolve.publish import publish


def rollback_merge(
    database: Database, merge_id: int, *, reason: str | None = None, dry_run: bool = False
) -> Correction:
    """Undo a merge and keep its two sides apart. What was built on it is decided again."""
    this = correction(
        database, "rollback merge", {"merge_id": merge_id}, reason=reason, dry_run=dry_run
    )
    with this as (connection, run_id, outcome):
        merge = find_merge(connection, merge_id)
        if merge.undone_by_run_id is not None:
            again = f" It was made again as merge {merge.live_merge_id}." * bool(
                merge.live_merge_id
            )
            raise JcorefError(
                f"Merge {merge_id} was undone by run {merge.undone_by_run_id}.{again}"
            )
        judge(connection, run_id, "different", sides_of(connection, merge), Origin(merge_id))
        publish(connection, run_id, new_links="within_chains")
    return outcome


def rollback_run(
    database: Database, run_id: int, *, reason: str | None = None, dry_run: bool = False
) -> Correction:
    """Undo a run. The articles that it brought are held until `resolve(held=True)`."""
    from jcoref.history.undoing import undo_run  # With NumPy, which most corrections can skip.

    this = correction(
        database,
        "rollback run",
        {"run_id": run_id},
        reason=reason,
        dry_run=dry_run,
        amid_a_wave=True,
    )
    with this as (connection, own_id, outcome):
        if run_id == own_id:
            raise NotFoundError(f"There is no run {run_id}. `jcoref history` lists the runs.")
        target = find_run(connection, run_id)
        if target.is_complete:
            require_whole_waves(connection)
        undo_run(connection, own_id, target)
    return outcome


def link(
    database: Database,
    one_id: int,
    other_id: int,
    *,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Put two mentions into one cluster for good, or confirm that they belong there."""
    return _judge_pair(database, "link", "same", (one_id, other_id), reason, dry_run)


def separate(
    database: Database,
    one_id: int,
    other_id: int,
    *,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Keep two mentions apart for good, undoing the merge that first joined them."""
    return _judge_pair(database, "separate", "different", (one_id, other_id), reason, dry_run)


def move_articles(
    database: Database,
    document_ids: Sequence[int],
    story_id: int,
    *,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Move articles, with their copies, into another story for good."""
    arguments = {"document_ids": list(document_ids), "story_id": story_id}
    this = correction(database, "stories move", arguments, reason=reason, dry_run=dry_run)
    with this as (connection, run_id, outcome):
        _require_stories(connection, document_ids)
        target_id = find_story(connection, story_id).story_id
        outcome.notes = _regroup(connection, run_id, document_ids, target_id)
    return outcome


def split_story(
    database: Database,
    document_ids: Sequence[int],
    *,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Take articles, with their copies, out of their story and into a new one for good."""
    arguments = {"document_ids": list(document_ids)}
    this = correction(database, "stories split", arguments, reason=reason, dry_run=dry_run)
    with this as (connection, run_id, outcome):
        _require_stories(connection, document_ids)
        outcome.notes = _regroup(connection, run_id, document_ids, None)
    return outcome


def join_stories(
    database: Database,
    story_ids: Sequence[int],
    *,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Make one story of several. The lowest ID lives on."""
    arguments = {"story_ids": list(story_ids)}
    this = correction(database, "stories join", arguments, reason=reason, dry_run=dry_run)
    with this as (connection, run_id, outcome):
        current = sorted({find_story(connection, story_id).story_id for story_id in story_ids})
        if len(current) < 2:
            raise UsageError("Name two stories or more. These IDs all lead to one story.")
        query = load_queries("corrections")["story_documents"]
        document_ids = connection.scalars(query, {"story_ids": current[1:]}).all()
        outcome.notes = _regroup(connection, run_id, document_ids, current[0])
    return outcome


def _judge_pair(
    database: Database,
    command: str,
    verdict: Verdict,
    pair: tuple[int, int],
    reason: str | None,
    dry_run: bool,
) -> Correction:
    if pair[0] == pair[1]:
        raise UsageError(f"Name two different mentions, not {pair[0]} twice.")
    this = correction(database, command, {"mention_ids": pair}, reason=reason, dry_run=dry_run)
    with this as (connection, run_id, outcome):
        one, other = (find_mention(connection, mention_id) for mention_id in pair)
        if (one.chain_id == other.chain_id) == (verdict == "same"):
            where = "in one cluster" if verdict == "same" else "apart"
            outcome.notes.append(f"They were {where} already. The judgement keeps them so.")
        elif verdict == "same" and one.kind != other.kind:
            outcome.notes.append("One of the two is an event, so the whole cluster is an event.")
        judge(connection, run_id, verdict, ([pair[0]], [pair[1]]), Origin())
        publish(connection, run_id, new_links="within_chains")
    return outcome


def _regroup(
    connection: Connection, run_id: int, document_ids: Sequence[int], story_id: int | None
) -> list[str]:
    from jcoref.history.regrouping import regroup  # With NumPy, which most corrections can skip.

    return regroup(connection, run_id, document_ids, story_id)


def _require_stories(connection: Connection, document_ids: Sequence[int]) -> None:
    if not document_ids:
        raise UsageError("Name at least one article.")
    for document_id in document_ids:
        if (document := find_document(connection, document_id)).story_id is None:
            raise JcorefError(f"Article {document_id} is in no story: it is {document.state}.")
