-- name: add
-- A new judgement, whose mentions follow.
INSERT INTO judgements (verdict, run_id, merge_id, actor, reason)
VALUES (:verdict, :run_id, :merge_id, :actor, :reason)
RETURNING judgement_id;

-- name: retire
-- End judgements, and list the mentions of those that said "same".
WITH retired AS (
    UPDATE judgements SET retired_by_run_id = :run_id
    WHERE judgement_id = ANY(CAST(:judgement_ids AS bigint[])) AND retired_by_run_id IS NULL
    RETURNING judgement_id, verdict
)
SELECT mention_id FROM retired JOIN judged_mentions USING (judgement_id) WHERE verdict = 'same';

-- name: in_the_way
-- The judgements that keep apart the two chains which this one joins.
WITH joined AS (
    SELECT coalesce(chain_id, cluster_id) AS chain_id
    FROM judged_mentions JOIN memberships USING (mention_id)
    WHERE judgement_id = :judgement_id
)
SELECT judgement_id
FROM judgements
JOIN judged_mentions USING (judgement_id)
JOIN memberships USING (mention_id)
WHERE verdict = 'different' AND retired_by_run_id IS NULL
  AND coalesce(chain_id, cluster_id) IN (SELECT chain_id FROM joined)
GROUP BY judgement_id
HAVING count(DISTINCT side) = 2;

-- name: touched_clusters
-- The story-level clusters that a judgement's mentions are in, with the sides that each holds.
SELECT cluster_id, min(mention_id) AS mention_id, array_agg(DISTINCT side) AS sides
FROM judged_mentions JOIN memberships USING (mention_id)
WHERE judgement_id = :judgement_id
GROUP BY cluster_id;

-- name: merges_before
-- The merges of these mentions that stood when a later one was made.
SELECT left_mention_id, right_mention_id, level FROM merges
WHERE left_mention_id = ANY(CAST(:mention_ids AS bigint[])) AND merge_id < :merge_id
  AND (undone_by_run_id IS NULL OR (undone_by_run_id > :run_id AND level = 'story' AND EXISTS (
      SELECT FROM memberships AS one JOIN memberships AS other USING (cluster_id)
      WHERE one.mention_id = left_mention_id AND other.mention_id = right_mention_id
  )))
ORDER BY merge_id;
