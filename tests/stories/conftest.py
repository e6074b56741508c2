import datetime
from collections import defaultdict

import pytest
from sqlalchemy import text

from jcoref.db.runs import single_run
from jcoref.db.tables.documents import documents
from jcoref.stories.placement import place_documents


class Archive:
    """Documents and their stories, without the rest of the pipeline. Each call is one run."""

    def __init__(self, database):
        self.database = database
        self.last_run_id = None

    def do(self, action, *arguments, **options):
        with single_run(self.database, "test") as (run, connection):
            self.last_run_id = run.run_id
            return action(connection, run.run_id, *arguments, **options)

    def store(self, *texts, on="2024-05-01", **columns):
        published = on and datetime.datetime.fromisoformat(f"{on}T12:00Z")

        def insert(connection, run_id):
            shared = {"published_at": published, "state": "resolved"}
            shared |= {"added_run_id": run_id, "stored_run_id": run_id}
            rows = [{"text": text} | shared | columns for text in texts]
            return sorted(
                connection.scalars(documents.insert().returning(documents.c.document_id), rows)
            )

        return self.do(insert)

    def add(self, *texts, method="nearest", **columns):
        ids = self.store(*texts, **columns)
        self.placement = self.do(place_documents, ids, method=method)
        return ids

    def rows(self, query, **parameters):
        with self.database.begin() as connection:
            return connection.execute(text(query), parameters).all()

    def story_of(self):
        return dict(self.rows("SELECT document_id, story_id FROM documents"))

    def stories(self):
        """The IDs of each story's documents."""
        members = defaultdict(list)
        for document_id, story_id in sorted(self.story_of().items()):
            if story_id is not None:
                members[story_id].append(document_id)
        return sorted(members.values())

    def current_story(self, story_id):
        return self.rows("SELECT current_story(:id)", id=story_id)[0][0]


@pytest.fixture
def archive(database):
    return Archive(database)
