-- name: purge_mentions
-- Keep the rows, which the log refers to, and nothing that came from the text.
UPDATE mentions
SET text = '', head = '', lemma = '', words = '{}', name = NULL, quantity = NULL, date = NULL,
    sentence_start = 0, sentence_end = 0
WHERE document_id = :document_id;

-- name: old_stories
-- The stories whose every article is from before a day. One with no date counts from its storing.
SELECT story_id, count(*) AS articles
FROM documents JOIN runs ON runs.run_id = documents.added_run_id
WHERE story_id IS NOT NULL
GROUP BY story_id
HAVING max(coalesce(published_at, runs.started_at)) < CAST(:before AS date)
ORDER BY story_id;

-- name: delete_history
-- Delete the merges and former memberships of these documents' mentions, and unhook their copies.
WITH document AS (
    SELECT id * 1000000 AS first_id, id * 1000000 + 999999 AS last_id
    FROM unnest(CAST(:document_ids AS bigint[])) AS id
), merged AS (
    DELETE FROM merges USING document WHERE left_mention_id BETWEEN first_id AND last_id
), past AS (
    DELETE FROM past_memberships USING document WHERE mention_id BETWEEN first_id AND last_id
)
UPDATE documents SET copy_of = NULL WHERE copy_of = ANY(CAST(:document_ids AS bigint[]));

-- name: delete_documents
-- The rest goes with them, by cascade.
DELETE FROM documents WHERE document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: drop_vectors
-- Dormant stories keep no vectors.
DELETE FROM vectors USING documents
WHERE documents.story_id = ANY(CAST(:story_ids AS bigint[]))
  AND vectors.document_id = documents.document_id;
