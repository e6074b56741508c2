-- name: mention
-- Where a mention is.
SELECT mention_id, retired_run_id, cluster_id, chain_id, story_id, model_id, form, kind, given
FROM mentions
JOIN documents USING (document_id)
LEFT JOIN stories USING (story_id)
LEFT JOIN memberships USING (mention_id)
WHERE mention_id = :id;

-- name: merge
-- A row of the log. If it was undone and then made again between the same mentions: as which.
SELECT merge.*, (
    SELECT max(again.merge_id) FROM merges AS again
    WHERE again.left_mention_id IN (merge.left_mention_id, merge.right_mention_id)
      AND again.right_mention_id IN (merge.left_mention_id, merge.right_mention_id)
      AND again.undone_by_run_id IS NULL
) AS live_merge_id
FROM merges AS merge WHERE merge_id = :id;

-- name: run
-- A run, and whether all that it set out to resolve was finished, by itself or by a later run.
SELECT *, status = 'finished' OR model IS NULL OR EXISTS (
    SELECT FROM runs WHERE run_id > :id AND status = 'finished' AND model_id IS NOT NULL
) AS is_complete
FROM run_history WHERE run_id = :id;

-- name: document
-- A document, without its text.
SELECT document_id, state, story_id, copy_of FROM documents WHERE document_id = :id;

-- name: story
-- The story that an ID leads to.
SELECT story_id, model_id FROM stories WHERE story_id = current_story(:id);

-- name: cluster
-- The cluster that an ID leads to.
SELECT cluster_id FROM current_cluster(:id) AS cluster_id WHERE cluster_id IS NOT NULL;
