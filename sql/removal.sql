-- name: purge_mentions
-- Keep the rows, which the log refers to, and nothing that came from the text.
UPDATE mentions
SET text = '', head = '', lemma = '', words = '{}', name = NULL, quantity = NULL, date = NULL,
    sentence_start = 0, sentence_end = 0
WHERE document_id = :document_id;

-- name: old_stories
-- The stories whose every article is from before a day, and one by one the articles that are set
-- aside with no story. One with no date counts from its storing.
SELECT story_id, array_agg(document_id ORDER BY document_id) AS document_ids
FROM documents JOIN runs ON runs.run_id = documents.added_run_id
WHERE story_id IS NOT NULL OR state IN ('foreign', 'failed', 'held')
GROUP BY story_id, CASE WHEN story_id IS NULL THEN document_id END
HAVING max(coalesce(published_at, runs.started_at)) < CAST(:before AS date)
ORDER BY story_id, min(document_id);

-- name: leave_originals
-- These documents are no one's copies any more. List those of them that have a copy which stays.
WITH unhooked AS (
    UPDATE documents SET copy_of = NULL
    WHERE document_id = ANY(CAST(:document_ids AS bigint[])) AND copy_of IS NOT NULL
)
SELECT DISTINCT copy_of FROM documents
WHERE copy_of = ANY(CAST(:document_ids AS bigint[]))
  AND document_id <> ALL(CAST(:document_ids AS bigint[]))
ORDER BY copy_of;

-- name: delete_history
-- Delete the merges and former memberships of these documents' mentions.
WITH document AS (
    SELECT id * 1000000 AS first_id, id * 1000000 + 999999 AS last_id
    FROM unnest(CAST(:document_ids AS bigint[])) AS id
), merged AS (
    DELETE FROM merges USING document WHERE left_mention_id BETWEEN first_id AND last_id
)
DELETE FROM past_memberships USING document WHERE mention_id BETWEEN first_id AND last_id;

-- name: delete_documents
-- The rest goes with them, by cascade.
DELETE FROM documents WHERE document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: retire_one_sided
-- A judgement that has lost a whole side is about nothing any more.
UPDATE judgements SET retired_by_run_id = :run_id
WHERE retired_by_run_id IS NULL
  AND (SELECT count(DISTINCT side) FROM judged_mentions
       WHERE judgement_id = judgements.judgement_id) < 2;

-- name: drop_vectors
-- Dormant stories keep no vectors.
DELETE FROM vectors USING documents
WHERE documents.story_id = ANY(CAST(:story_ids AS bigint[]))
  AND vectors.document_id = documents.document_id;
