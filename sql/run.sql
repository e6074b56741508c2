-- name: record_model
-- Which model a run uses.
UPDATE runs SET model_id = :model_id WHERE run_id = :run_id;

-- name: anything_waits
-- Whether there is any work for a run.
SELECT EXISTS (
    SELECT FROM documents
    WHERE state <> 'resolved' AND state IN ('new', 'admitted', 'analysed', 'paired', 'settled')
) OR EXISTS (SELECT FROM stale_mentions);

-- name: release_held
-- Let the documents that were set aside by a rollback or a failure wait again.
UPDATE documents SET state = 'new', state_reason = NULL
WHERE state <> 'resolved' AND state IN ('held', 'failed');

-- name: unknown_stories
-- Which of these IDs lead to no story.
SELECT story_id FROM unnest(CAST(:story_ids AS bigint[])) AS story_id
WHERE current_story(story_id) IS NULL;

-- name: reopen_stories
-- A story with no model is resolved from the start, as soon as one of its documents comes up.
WITH chosen AS (
    UPDATE stories SET model_id = NULL
    WHERE story_id IN (
        SELECT story_id FROM documents
        WHERE (CAST(:story_ids AS bigint[]) IS NULL OR story_id = ANY(ARRAY(
                  SELECT current_story(id) FROM unnest(CAST(:story_ids AS bigint[])) AS id
              )))
          AND (CAST(:since AS date) IS NULL
               OR CAST(published_at AT TIME ZONE 'UTC' AS date) >= CAST(:since AS date))
          AND (CAST(:until AS date) IS NULL
               OR CAST(published_at AT TIME ZONE 'UTC' AS date) <= CAST(:until AS date))
    )
    RETURNING story_id
)
UPDATE documents SET state = 'new'
WHERE story_id IN (SELECT story_id FROM chosen) AND state = 'resolved';

-- name: totals
-- What a run's workers did, and how many documents are held.
SELECT (SELECT count(*) FROM merges WHERE run_id = :run_id) AS merges,
       (SELECT count(DISTINCT story_id) FROM story_assignments
        WHERE added_run_id = :run_id AND retired_run_id IS NULL) AS stories,
       (SELECT count(*) FROM documents WHERE state <> 'resolved' AND state = 'held') AS held;
