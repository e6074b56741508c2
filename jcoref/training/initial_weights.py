"""Where Algorithm 2 of Lee et al. 2012 starts: weights learnt from the sieves' merges (step 2)."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np
from sqlalchemy import Connection

from jcoref.analysis.records import Analysis
from jcoref.errors import JcorefError
from jcoref.progress import Progress
from jcoref.resolve.best_pairs import BestPairs
from jcoref.resolve.graph import load_graph
from jcoref.resolve.merge_log import ends, record_merges
from jcoref.resolve.model import GROUPS, Regressor, Rules, Scorer
from jcoref.resolve.pairs import Pairs
from jcoref.resolve.partition import Partition
from jcoref.resolve.rule_steps import join_certain, load_partition
from jcoref.training.regression import LEAST_EXAMPLES, Examples


def initial_scorer(
    connection: Connection,
    run_id: int,
    rules: Rules,
    batches: Sequence[Sequence[Sequence[Analysis]]],
    gold: Mapping[int, str],
    progress: Progress,
) -> Scorer:
    """Fit the features that `rules` names, on batches of stories that are not yet sieved.

    The examples are the nominal pairs after each merge by a sieve, and at the end the verbal ones.
    A group with too few of them, as where only events are labelled, keeps its weights.
    """
    examples = Examples(gold)
    unscored = Rules(rules.settings, dict.fromkeys(GROUPS, Regressor(0.0, (), ())))
    for done, stories in enumerate(batches, 1):
        with connection.begin_nested() as merges:
            _replay_sieves(connection, run_id, unscored, stories, examples)
            merges.rollback()
        progress("Learning from the sieves", done, len(batches))
    fitted = {group: examples.fit(group, old.features) for group, old in rules.scorer.items()}
    if not any(fitted.values()):
        raise JcorefError(
            "The training documents have too few labelled mentions in one story: "
            f"learning takes at least {LEAST_EXAMPLES} pairs."
        )
    return {group: fitted[group] or old for group, old in rules.scorer.items()}


def _replay_sieves(
    connection: Connection,
    run_id: int,
    rules: Rules,
    stories: Sequence[Sequence[Analysis]],
    examples: Examples,
) -> None:
    joined = []
    for story in stories:
        sieved = load_partition(connection, story)
        join_certain(story, {analysis.document_id for analysis in story}, sieved, rules.settings)
        joined.append([ends(merge) for merge in sieved.merges])
    mention_ids = [m.mention_id for story in stories for one in story for m in one.mentions]
    graph = load_graph(connection, rules.settings, mention_ids, pools=dict.fromkeys(mention_ids, 0))
    if not len(graph.links):
        return
    partition = Partition.of_singletons(graph.mention_ids.tolist())
    pairs: Pairs = BestPairs(graph, rules)
    for step in zip_longest(*joined):
        made = len(partition.merges)
        for one, other in filter(None, step):
            if one in partition and other in partition:  # Pronouns are not among the pairs.
                partition.join(one, other, "sieve")
        if record_merges(connection, run_id, partition.merges[made:]):
            pairs.absorb(partition.merges[made:])
            pairs.refresh(connection)
            pairs.changed &= pairs.groups != GROUPS.index("event")
            examples.observe(pairs)

    verbal = np.array([mention.kind == "event" for mention in graph.mentions])
    verbs = graph.mention_ids[verbal].tolist()
    pairs = Pairs(
        load_graph(connection, rules.settings, verbs, pools=dict.fromkeys(verbs, 0)), rules
    )
    if len(pairs.graph.links):
        pairs.refresh(connection)
        examples.observe(pairs)
