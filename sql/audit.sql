-- name: runs
-- The latest runs.
SELECT * FROM run_history ORDER BY run_id DESC LIMIT :limit OFFSET :offset;

-- name: evidence
-- Some merges with their evidence, in the order given.
SELECT merge_id, run_id, undone_by_run_id, score, left_mention_id, right_mention_id, evidence
FROM unnest(CAST(:merge_ids AS bigint[])) WITH ORDINALITY AS given (merge_id, place)
JOIN merge_history USING (merge_id)
ORDER BY place;

-- name: quotes
-- Mentions in their sentences, from the version of the text that they were found in.
SELECT mention_id, mention_id / 1000000 AS document_id, document.source,
       coalesce(mention.text, '') AS text,
       coalesce(substr(coalesce(earlier.text, document.text), sentence_start + 1,
                       sentence_end - sentence_start), '') AS sentence,
       coalesce(start_char - sentence_start, 0) AS start
FROM unnest(CAST(:mention_ids AS bigint[])) AS mention_id
LEFT JOIN mentions AS mention USING (mention_id)
LEFT JOIN documents AS document USING (document_id)
LEFT JOIN document_versions AS earlier
  ON (earlier.document_id, earlier.version) = (document.document_id, document.analysed_version);

-- name: labels
-- What the clusters that these IDs lead to are called.
SELECT id, coalesce(event.label, entity.label, '(removed)')
FROM unnest(CAST(:ids AS bigint[])) AS id
CROSS JOIN current_cluster(id) AS cluster_id
LEFT JOIN event_summaries AS event ON event.event_id = cluster_id
LEFT JOIN entity_summaries AS entity ON entity.entity_id = cluster_id;

-- name: judgement
-- Who made a judgement, when and why.
SELECT judgement_id, run_id, judged_at, actor, reason FROM judgement_history WHERE judgement_id = :id;

-- name: merges_around
-- The live merges within the story-level clusters of these mentions, in the order of the log.
SELECT merge_id, left_mention_id, right_mention_id FROM merges
WHERE level = 'story' AND undone_by_run_id IS NULL AND left_mention_id = ANY(ARRAY(
    SELECT mention_id FROM memberships WHERE cluster_id = ANY(ARRAY(
        SELECT cluster_id FROM memberships WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]))
    ))
))
ORDER BY merge_id;

-- name: tree_rows
-- Some merges with the words that each joined. A link brings in the cluster given with it.
SELECT merge_id, run_id, level, rule, score, kept_cluster_id, absorbed_cluster_id,
       coalesce(size, (SELECT count(*) FROM memberships WHERE cluster_id = given.cluster_id)) AS size,
       left_mention_id, right_mention_id,
       (SELECT text FROM mentions WHERE mention_id = left_mention_id) AS left_text,
       (SELECT text FROM mentions WHERE mention_id = right_mention_id) AS right_text
FROM unnest(CAST(:merge_ids AS bigint[]), CAST(:sizes AS bigint[]), CAST(:cluster_ids AS bigint[]))
    WITH ORDINALITY AS given (merge_id, size, cluster_id, place)
JOIN merges USING (merge_id)
ORDER BY place;

-- name: review
-- The latest scored merges and near misses that no judgement covers, the one most in doubt for
-- each cluster. Doubt is nearness to the bar; it is weighed by how many mentions are at stake.
WITH in_story AS (
    SELECT mention_id FROM documents JOIN mentions USING (document_id) WHERE story_id = :story_id
), recent AS (
    (SELECT 'merge' AS item, merge_id, left_mention_id, right_mention_id, score
     FROM merges
     WHERE score < 0.75 AND undone_by_run_id IS NULL
       AND (CAST(:story_id AS bigint) IS NULL OR left_mention_id = ANY(ARRAY(TABLE in_story)))
     ORDER BY merge_id DESC LIMIT 4000)
    UNION ALL
    (SELECT 'near_miss', NULL, left_id, right_id, score
     FROM near_misses
     WHERE CAST(:story_id AS bigint) IS NULL OR left_id = ANY(ARRAY(TABLE in_story))
     ORDER BY left_id DESC LIMIT 2000)
), placed AS MATERIALIZED (
    SELECT recent.*,
           (SELECT chain_id FROM memberships WHERE mention_id = left_mention_id) AS cluster_id,
           (SELECT chain_id FROM memberships WHERE mention_id = right_mention_id) AS other_cluster_id
    FROM recent
), judged AS MATERIALIZED (
    SELECT judgement_id, verdict, side, mention_id, chain_id
    FROM judgements JOIN judged_mentions USING (judgement_id) JOIN memberships USING (mention_id)
    WHERE retired_by_run_id IS NULL
), confirmed AS (
    SELECT one.mention_id, other.mention_id
    FROM judged AS one JOIN judged AS other USING (judgement_id, verdict)
    WHERE verdict = 'same'
), kept_apart AS (
    SELECT one.chain_id, other.chain_id
    FROM (SELECT DISTINCT judgement_id, side, chain_id FROM judged) AS one
    JOIN (SELECT DISTINCT judgement_id, side, chain_id FROM judged) AS other USING (judgement_id)
    WHERE one.side <> other.side AND one.chain_id <> other.chain_id
), open AS (
    SELECT DISTINCT ON (item, cluster_id) *
    FROM placed
    WHERE (cluster_id = other_cluster_id) = (item = 'merge')
      AND (left_mention_id, right_mention_id) NOT IN (SELECT * FROM confirmed)
      AND (cluster_id, other_cluster_id) NOT IN (SELECT * FROM kept_apart)
    ORDER BY item, cluster_id, abs(score - 0.5), left_mention_id, right_mention_id
)
SELECT item, merge_id, score, cluster_id, other_cluster_id,
       CASE WHEN event_id IS NULL THEN 'entity' ELSE 'event' END AS kind,
       coalesce(event.label, entity.label) AS label, size AS mention_count,
       left_mention_id, right_mention_id
FROM open
LEFT JOIN event_summaries AS event ON event.event_id = cluster_id
LEFT JOIN entity_summaries AS entity ON entity.entity_id = cluster_id
CROSS JOIN coalesce(event.mention_count, entity.mention_count) AS size
ORDER BY ln(size + 1) * (1 - 4 * abs(score - 0.5)) * CASE item WHEN 'merge' THEN 1 ELSE 0.8 END DESC,
         left_mention_id, right_mention_id
LIMIT :limit;

-- name: in_force
-- The judgements in force. Each side is shown by its size, and by its end of the merge that was
-- rolled back or else its first mention.
SELECT judgement_id, verdict, left_id AS left_mention_id,
       (SELECT text FROM mentions WHERE mention_id = left_id) AS left_text,
       cardinality(left_mention_ids) AS left_size, right_id AS right_mention_id,
       (SELECT text FROM mentions WHERE mention_id = right_id) AS right_text,
       cardinality(right_mention_ids) AS right_size, judgement.run_id, judged_at, actor, reason
FROM judgement_history AS judgement
LEFT JOIN merges AS merge USING (merge_id)
CROSS JOIN coalesce(merge.left_mention_id, left_mention_ids[1]) AS left_id
CROSS JOIN coalesce(merge.right_mention_id, right_mention_ids[1]) AS right_id
WHERE retired_by_run_id IS NULL
ORDER BY judgement_id DESC;
