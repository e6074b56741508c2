"""Random runs and corrections, with every promise checked after each of them."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import partial

import pytest

from jcoref.jobs import corrections
from jcoref.jobs.audit import check, why
from jcoref.jobs.removal import retract
from jcoref.jobs.run import resolve
from jcoref.jobs.sql import sql
from tests.archive import SAMPLE, clusters, column, load, pairs

STEPS = 25


class Machine:
    def __init__(self, database, seed):
        self.database, self.random = database, random.Random(seed)
        self.unread = self.random.sample(SAMPLE, len(SAMPLE))
        self.read = []
        self.after = {0: {}}  # The clusters after each run, in order.
        self.exact = True  # Whether rolling back the latest run must restore everything.
        self.downstream, self.synced = {}, 0

    def pick(self, query):
        rows = sql(self.database, query)
        return list(self.random.choice(rows).values()) if rows else None

    def correct(self, job, *arguments):
        """A dry run changes nothing, and tells exactly what the real one does."""
        before = clusters(self.database)
        preview = job(self.database, *arguments, dry_run=True)
        assert clusters(self.database) == before
        done = job(self.database, *arguments)
        assert replace(done, run_id=None, dry_run=True, notes=preview.notes) == preview
        return done

    def night(self):
        batch, self.unread = self.unread[:4], self.unread[4:]
        self.read += batch
        return load(self.database, batch)

    def edit(self):
        article = self.random.choice(self.read)
        paragraphs = article["text"].split("\n\n")
        paragraphs[self.random.randrange(len(paragraphs))] = self.random.choice(
            self.random.choice(SAMPLE)["text"].split("\n\n")
        )
        self.exact = False
        return load(self.database, [article | {"text": "\n\n".join(paragraphs)}])

    def take_up_held(self):
        self.exact = False
        return resolve(self.database, held=True, workers=1)

    def again(self):
        if story := self.pick("SELECT story_id FROM story_summaries ORDER BY 1"):
            return resolve(self.database, again=True, stories=story, workers=1)
        return None

    def rollback_merge(self):
        level = self.random.choice(["story", "story", "link"])
        merge = self.pick(
            f"""SELECT merge_id, left_mention_id, right_mention_id FROM merge_history
                WHERE undone_by_run_id IS NULL AND level = '{level}' ORDER BY 1"""
        )
        if not merge:
            return None
        before = clusters(self.database)
        done = self.correct(corrections.rollback_merge, merge[0])
        now = clusters(self.database)
        assert now[merge[1]] != now[merge[2]]
        assert len({(now[one], before[one]) for one in now}) == len(set(now.values())), (
            "only splits"
        )
        return done

    def rollback_run(self):
        runs = column(
            self.database, "SELECT run_id FROM run_history WHERE undone_by_run_id IS NULL"
        )
        *_, previous, latest = self.after
        target = self.random.choice([latest, self.random.choice(sorted(runs))])
        done = self.correct(corrections.rollback_run, target)
        now, then = clusters(self.database), self.after[previous]
        if target == latest and self.was_exact:
            assert now == then
        elif target == latest:  # An edit's old sentences stay gone, and the rest are as they were.
            moves = {(then[one], now[one]) for one in now}
            assert len(moves) == len(dict(moves)) == len(set(now.values()))
        return done

    def link(self):
        query = "SELECT mention_id FROM chain_mentions WHERE form = 'proper' ORDER BY 1"
        if len(found := column(self.database, query)) < 2:
            return None
        judged = "SELECT left_mention_ids[1], right_mention_ids[1] AS other FROM judgement_history"
        known = [pair for pair in pairs(self.database, judged).items() if {*pair} <= {*found}]
        pair = self.random.choice([self.random.sample(found, 2), *sorted(known)[:1]])
        return self.correct(corrections.link, *pair)

    def separate(self):
        members = defaultdict(list)
        for mention_id, cluster_id in sorted(clusters(self.database).items()):
            members[cluster_id].append(mention_id)
        if largest := sorted(filter(lambda ids: ids[1:], members.values()), key=len)[-4:]:
            pair = self.random.sample(self.random.choice(largest), 2)
            return self.correct(corrections.separate, *pair)
        return None

    def regroup(self):
        article = self.pick("SELECT document_id FROM articles WHERE story_id > 0 ORDER BY 1")
        stories = column(self.database, "SELECT story_id FROM story_summaries ORDER BY 1")
        if len(stories) < 2:
            return None
        two = self.random.sample(stories, 2)
        return self.random.choice(
            [
                partial(self.correct, corrections.move_articles, article, two[0]),
                partial(self.correct, corrections.split_story, article),
                partial(self.correct, corrections.join_stories, two),
            ]
        )()

    def retract(self):
        article = self.pick("SELECT document_id FROM articles ORDER BY 1")
        return article and self.correct(retract, *article)

    def step(self, action):
        self.was_exact, self.exact = self.exact, True
        if (outcome := action()) is None:
            self.exact = self.was_exact
            return
        now = self.after[outcome.run_id] = clusters(self.database)
        assert check(self.database) == []
        self.judgements_hold(now)
        self.old_ids_lead_somewhere(now)
        self.downstream_keeps_in_step(now)
        if now:
            one, other = self.random.choices(sorted(now), k=2)
            assert why(self.database, one, other).together == (now[one] == now[other])

    def judgements_hold(self, now):
        query = """SELECT verdict, left_mention_ids, right_mention_ids FROM judgement_history
                   WHERE retired_by_run_id IS NULL"""
        for verdict, *sides in map(dict.values, sql(self.database, query)):
            left, right = ({now[one] for one in side if one in now} for side in sides)
            if left and right:
                assert left == right if verdict == "same" else left.isdisjoint(right)

    def old_ids_lead_somewhere(self, now):
        held = defaultdict(set)
        for state in self.after.values():
            for mention_id, cluster_id in state.items():
                held[cluster_id].add(mention_id)
        query = f"SELECT id, current_cluster(id) FROM unnest(ARRAY{[0, *held]}) AS id"
        for old_id, current_id in pairs(self.database, query).items():
            survivors = held[old_id] & now.keys()
            assert current_id == (now[min(survivors)] if survivors else None)

    def downstream_keeps_in_step(self, now):
        query = f"SELECT change_id, cluster_id FROM cluster_changes WHERE change_id > {self.synced}"
        changes = pairs(self.database, query)
        changed, self.synced = set(changes.values()), max(changes, default=self.synced)
        self.downstream = {one: of for one, of in self.downstream.items() if of not in changed}
        self.downstream |= {one: of for one, of in now.items() if of in changed}
        assert self.downstream == now


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_runs_and_corrections_keeps_every_promise(database, seed):
    machine = Machine(database, seed)
    machine.step(machine.night)
    weights = {
        machine.night: 4,
        machine.rollback_merge: 4,
        machine.rollback_run: 4,
        machine.link: 3,
        machine.separate: 3,
        machine.regroup: 2,
        machine.take_up_held: 2,
        machine.edit: 1,
        machine.again: 1,
        machine.retract: 1,
    }
    for action in machine.random.choices(list(weights), list(weights.values()), k=STEPS):
        print(action.__name__)
        machine.step(action)
    for run_id, state in machine.after.items():
        assert pairs(database, f"SELECT * FROM clusters_as_of({run_id})") == state
