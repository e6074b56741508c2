"""Putting articles into a test's database, and reading it through the public views."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

from jcoref.demo import ARTICLES
from jcoref.jobs.run import run
from jcoref.jobs.sql import sql
from jcoref.resolve.model import GROUPS, Regressor, Settings, save_model

SAMPLE = [json.loads(line) for line in ARTICLES.read_text(encoding="utf-8").splitlines()]


def sample(*prefixes):
    return [article for article in SAMPLE if article["id"].startswith(prefixes)]


def write(path, articles):
    path.write_text("".join(json.dumps(article) + "\n" for article in articles), encoding="utf-8")
    return path


def load(database, articles, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder, "articles.jsonl"), articles)
        return run(database, [path], **{"workers": 1} | options)


def column(database, query):
    return [next(iter(row.values())) for row in sql(database, query)]


def pairs(database, query):
    return dict(row.values() for row in sql(database, query))


def clusters(database):
    """Each mention's cluster."""
    return pairs(database, "SELECT mention_id, cluster_id FROM chain_mentions")


def partition(database):
    """The clusters by text position alone, to compare databases with other IDs."""
    found = defaultdict(set)
    query = """SELECT cluster_id, external_id, start_char, end_char
               FROM chain_mentions JOIN articles USING (document_id)"""
    for cluster_id, *place in map(dict.values, sql(database, query)):
        found[cluster_id].add(tuple(place))
    return set(map(frozenset, found.values()))


def document(database, external_id):
    query = f"SELECT document_id FROM articles WHERE external_id = '{external_id}'"
    return column(database, query)[0]


def mention(database, external_id, words, nth=0):
    """The ID of the nth mention in an article whose text ends with these words."""
    query = f"""SELECT mention_id, text FROM chain_mentions
                WHERE document_id = {document(database, external_id)} ORDER BY start_char"""
    return [one for one, text in pairs(database, query).items() if text.endswith(words)][nth]


def together(database, *mention_ids):
    now = clusters(database)
    return len({now[mention_id] for mention_id in mention_ids}) == 1


def model_with(folder, *, event, entity, **settings):
    """A model whose few weights a test can reason about. It compares all pairs in one story."""
    weights = {"event": event, "proper": entity, "common": entity}
    scorer = {g: Regressor(0.0, tuple(weights[g]), tuple(weights[g].values())) for g in GROUPS}
    defaults = {"encoder": False, "candidates": "all", "stories": "none"}
    save_model(folder, Settings(**defaults | settings), scorer)
    return folder
