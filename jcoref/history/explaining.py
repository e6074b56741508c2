"""Why two mentions are in one cluster, or why they are not."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.history.lookup import find_mention
from jcoref.history.walking import links_between
from jcoref.resolve.marks import Judgements
from jcoref.resolve.model import MERGE_BAR, stored_rules

Cause = Literal[
    "merged",
    "judgement",
    "other_stories",
    "other_kinds",
    "never_candidates",
    "low_score",
    "blocked",
]


@dataclass(frozen=True, kw_only=True)
class Quote:
    """A mention in its sentence, where `start` counts from. Text that is gone is empty."""

    mention_id: int
    document_id: int
    source: str | None
    text: str
    sentence: str
    start: int


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """A merge with its evidence as it was then, or with no `merge_id` a pair that fell short."""

    merge_id: int | None = None
    run_id: int | None = None
    undone_by_run_id: int | None = None
    rule: str
    score: float | None
    left: Quote
    right: Quote
    model: str | None = None
    bias: float | None = None
    judgement_id: int | None = None
    # Each with feature, value and contribution, the largest first. Add the bias for the score.
    contributions: list[dict[str, Any]] = field(default_factory=list)
    shared: list[dict[str, Any]] = field(default_factory=list)  # Each with role, cluster_id, label.


@dataclass(kw_only=True)
class Explanation:
    """The answer to `why`. `merges` lead from one mention to the other."""

    together: bool
    cause: Cause
    summary: str
    mentions: list[Quote]
    cluster_ids: list[int]
    joining_merge_id: int | None = None  # The latest of them, which put the two into one cluster.
    merges: list[Grounds] = field(default_factory=list)
    comparison: Grounds | None = None
    judgement_ids: list[int] = field(default_factory=list)


def explain_pair(connection: Connection, one_id: int, other_id: int) -> Explanation:
    one, other = find_mention(connection, one_id), find_mention(connection, other_id)
    quoted = quotes(connection, (one_id, other_id))
    if one.chain_id == other.chain_id:
        path = _merges_between(connection, one_id, other_id)
        joining_id = max(path, default=None)
        summary = f"Both are in cluster {one.chain_id}" + f", since merge {joining_id}" * bool(path)
        found: dict[str, Any] = {"cause": "merged", "summary": f"{summary}."}
        found |= {"joining_merge_id": joining_id, "merges": explain_merges(connection, path)}
    else:
        found = _why_apart(connection, one, other)
    return Explanation(
        together=one.chain_id == other.chain_id,
        mentions=[quoted[one_id], quoted[other_id]],
        cluster_ids=[one.chain_id, other.chain_id],
        **found,
    )


def explain_merges(connection: Connection, merge_ids: Sequence[int]) -> list[Grounds]:
    rows = connection.execute(load_queries("audit")["evidence"], {"merge_ids": list(merge_ids)})
    return _grounds(connection, [row._asdict() for row in rows])


def quotes(connection: Connection, mention_ids: Iterable[int]) -> dict[int, Quote]:
    rows = connection.execute(load_queries("audit")["quotes"], {"mention_ids": list(mention_ids)})
    return {row.mention_id: Quote(**row._asdict()) for row in rows}


def _grounds(connection: Connection, merges: Sequence[Mapping[str, Any]]) -> list[Grounds]:
    """Put words to rows shaped like those of `merge_history`."""
    sides = ("left_mention_id", "right_mention_id")
    quoted = quotes(connection, {merge[side] for merge in merges for side in sides})
    cited = [i for m in merges for ids in m["evidence"].get("shared", {}).values() for i in ids]
    named = connection.execute(load_queries("audit")["labels"], {"ids": cited})
    labels: dict[int, str] = dict(named.all())
    explained = []
    for merge in merges:
        evidence = merge["evidence"]
        parts = sorted(evidence.get("contributions", {}).items(), key=lambda part: -abs(part[1]))
        explained.append(
            Grounds(
                **{name: merge.get(name) for name in ("merge_id", "run_id", "undone_by_run_id")},
                **{name: evidence.get(name) for name in ("model", "bias", "judgement_id")},
                rule=evidence["rule"],
                score=merge["score"],
                left=quoted[merge[sides[0]]],
                right=quoted[merge[sides[1]]],
                contributions=[
                    {"feature": name, "value": evidence["features"][name], "contribution": part}
                    for name, part in parts
                ],
                shared=[
                    {"role": role, "cluster_id": cluster_id, "label": labels[cluster_id]}
                    for role, cluster_ids in sorted(evidence.get("shared", {}).items())
                    for cluster_id in cluster_ids
                ],
            )
        )
    return explained


def _merges_between(connection: Connection, one_id: int, other_id: int) -> list[int]:
    links = [tuple(link[:3]) for link in links_between(connection, one_id, other_id)]
    wanted = {"mention_ids": [one_id, *(end for _, *ends in links for end in ends)]}
    merges = connection.execute(load_queries("audit")["merges_around"], wanted)
    return _path([*merges, *links], one_id, other_id)


def _path(merges: Iterable[Any], start: int, goal: int) -> list[int]:
    """The fewest merges, each given as its ID and its two mentions, that lead to a mention."""
    around = defaultdict(list)
    for merge_id, one, other in merges:
        around[one].append((other, merge_id))
        around[other].append((one, merge_id))
    towards_goal: dict[int, tuple[int, Any]] = {goal: (goal, None)}
    queue = deque([goal])
    while queue and start not in towards_goal:
        node = queue.popleft()
        for neighbour, edge in around[node]:
            if neighbour not in towards_goal:
                towards_goal[neighbour] = node, edge
                queue.append(neighbour)
    path = []
    while start != goal and start in towards_goal:
        start, edge = towards_goal[start]
        path.append(edge)
    return path


def _why_apart(connection: Connection, one: Any, other: Any) -> dict[str, Any]:
    marks = Judgements(connection, chain_ids=(one.chain_id, other.chain_id)).by_chain
    mine, theirs = marks[one.chain_id], marks[other.chain_id]
    if against := sorted(key for key in mine.keys() & theirs.keys() if mine[key] != theirs[key]):
        latest = connection.execute(load_queries("audit")["judgement"], {"id": against[-1]}).one()
        summary = (
            f"Judgement {latest.judgement_id} keeps them apart. {latest.actor} made it on "
            f"{latest.judged_at:%Y-%m-%d} in run {latest.run_id}"
            + (f": {latest.reason}" if latest.reason else ".")
        )
        return {"cause": "judgement", "summary": summary, "judgement_ids": against}
    if one.story_id != other.story_id:
        summary = (
            f"They are in different stories, {one.story_id} and {other.story_id}. "
            "Only full names are linked across stories."
        )
        return {"cause": "other_stories", "summary": summary}
    if one.given and other.given and one.kind != other.kind:
        return {"cause": "other_kinds", "summary": "One was given as an event, one as an entity."}
    if (comparison := _compare(connection, one, other)) is None:
        summary = "They were never candidates: no mention of one cluster came close to the other's."
        if "pronoun" in (one.form, other.form):
            summary += " A pronoun is placed by the pronoun sieve alone."
        return {"cause": "never_candidates", "summary": summary}
    summary = f"Their clusters score {comparison.score:.2f}"
    if (comparison.score or 0) <= MERGE_BAR:
        found = {"cause": "low_score", "summary": f"{summary}, and a merge needs over {MERGE_BAR}."}
    else:
        found = {
            "cause": "blocked",
            "summary": f"{summary} today. Either their names are those of different entities, or "
            "no new article has had them compared since the score rose.",
        }
    return found | {"comparison": comparison}


def _compare(connection: Connection, one: Any, other: Any) -> Grounds | None:
    """Score two clusters of one story as a round would, by the model that resolved the story."""
    from jcoref.resolve.graph import load_graph
    from jcoref.resolve.pairs import Pairs

    if one.model_id is None:
        return None
    rules = stored_rules(connection, one.model_id)
    wanted = {"mention_ids": [one.mention_id, other.mention_id]}
    members = connection.scalars(load_queries("replay")["cluster_mates"], wanted).all()
    graph = load_graph(connection, rules.settings, members, pools=dict.fromkeys(members, 1))
    if not len(graph.links):
        return None
    pairs = Pairs(graph, rules)
    pairs.refresh(connection)
    if not len(pairs.scores):
        return None
    evidence: dict[str, Any] = {"rule": "score"}
    score = float(graph.affinities.max())
    if rules.scorer:
        found = pairs.evidence(0)
        regressor, score = rules.scorer[found["scorer"]], found["score"]
        values = dict(zip(regressor.features, found["features"], strict=True))
        weights = zip(regressor.features, regressor.weights, strict=True)
        parts = {name: round(weight * values[name], 6) for name, weight in weights}
        evidence |= {"bias": regressor.bias, "features": values, "contributions": parts}
        evidence |= found["evidence"] or {}
    left_id, right_id = pairs.strongest_link(0)
    row = {"left_mention_id": left_id, "right_mention_id": right_id, "score": score}
    return _grounds(connection, [row | {"evidence": evidence}])[0]
