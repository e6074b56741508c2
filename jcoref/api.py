"""The Python API. Each function does what the command of the same name does.

from jcoref import api

with api.connect() as database:
    api.run(database, ["articles.jsonl"])
    for event in api.events(database, limit=10):
        print(event["label"])
"""

from jcoref.db.database import Database, connect
from jcoref.errors import BusyError, JcorefError, NotFoundError, UsageError
from jcoref.evaluation.protocol import Protocol
from jcoref.explorer.server import serve
from jcoref.history.explaining import Explanation, Grounds
from jcoref.history.outcome import Correction
from jcoref.ingest.records import ReadOptions
from jcoref.jobs.audit import check, explain_merge, history, merge_tree, review, why
from jcoref.jobs.backup import backup, restore
from jcoref.jobs.corrections import (
    join_stories,
    link,
    move_articles,
    rollback_merge,
    rollback_run,
    separate,
    split_story,
)
from jcoref.jobs.demo import demo
from jcoref.jobs.evaluate import evaluate
from jcoref.jobs.export import export
from jcoref.jobs.feeds import add_feeds, fetch, import_feeds, list_feeds, remove_feeds
from jcoref.jobs.granularity import (
    export_ontology,
    import_durations,
    import_ontology,
    reset_granularity,
)
from jcoref.jobs.ingest import ingest
from jcoref.jobs.judgements import export_judgements, import_judgements, judgements
from jcoref.jobs.listings import entities, events, stories
from jcoref.jobs.names import import_names, names
from jcoref.jobs.reading import show
from jcoref.jobs.removal import prune, retract
from jcoref.jobs.run import RunSummary, resolve, run
from jcoref.jobs.score import score
from jcoref.jobs.setup import setup
from jcoref.jobs.sql import sql
from jcoref.jobs.status import status
from jcoref.jobs.train import train
from jcoref.jobs.weights import weights

__all__ = [
    "BusyError",
    "Correction",
    "Database",
    "Explanation",
    "Grounds",
    "JcorefError",
    "NotFoundError",
    "Protocol",
    "ReadOptions",
    "RunSummary",
    "UsageError",
    "add_feeds",
    "backup",
    "check",
    "connect",
    "demo",
    "entities",
    "evaluate",
    "events",
    "explain_merge",
    "export",
    "export_judgements",
    "export_ontology",
    "fetch",
    "history",
    "import_durations",
    "import_feeds",
    "import_judgements",
    "import_names",
    "import_ontology",
    "ingest",
    "join_stories",
    "judgements",
    "link",
    "list_feeds",
    "merge_tree",
    "move_articles",
    "names",
    "prune",
    "remove_feeds",
    "reset_granularity",
    "resolve",
    "restore",
    "retract",
    "review",
    "rollback_merge",
    "rollback_run",
    "run",
    "score",
    "separate",
    "serve",
    "setup",
    "show",
    "split_story",
    "sql",
    "status",
    "stories",
    "train",
    "weights",
    "why",
]
