-- name: events_among
-- Which of these mentions are events.
SELECT mention_id FROM mentions
WHERE mention_id = ANY(CAST(:mention_ids AS bigint[])) AND kind = 'event';

-- name: move_members
-- Give the mentions of absorbed clusters their new cluster.
UPDATE memberships SET cluster_id = move.kept_id
FROM unnest(CAST(:absorbed_ids AS bigint[]), CAST(:kept_ids AS bigint[]))
    AS move (absorbed_id, kept_id)
WHERE memberships.cluster_id = move.absorbed_id;

-- name: undo
-- The only change that a row of the log ever sees.
UPDATE merges SET undone_by_run_id = :run_id
WHERE merge_id = ANY(CAST(:merge_ids AS bigint[])) AND undone_by_run_id IS NULL;

-- name: judged_clusters
-- The sides that the judgements in force have in these clusters and chains, and for a judgement
-- that says "same", where its other mention is. A mention in a dissolved cluster stands for itself.
WITH judged AS (
    SELECT judgement_id, side, mention_id, cluster_id, chain_id
    FROM memberships JOIN judged_mentions USING (mention_id)
    WHERE cluster_id = ANY(CAST(:cluster_ids AS bigint[])) AND EXISTS (SELECT FROM judgements)
    UNION ALL
    SELECT judgement_id, side, mention_id, cluster_id, chain_id
    FROM memberships JOIN judged_mentions USING (mention_id)
    WHERE chain_id = ANY(CAST(:chain_ids AS bigint[])) AND EXISTS (SELECT FROM judgements)
), unit AS (
    SELECT judgement_id, side, chain_id,
           CASE WHEN cluster_id = ANY(CAST(:dissolved_ids AS bigint[]))
                THEN mention_id ELSE cluster_id END AS unit_id,
           min(mention_id) AS mention_id
    FROM judged
    GROUP BY 1, 2, 3, 4
)
SELECT unit.*, verdict, partner.cluster_id AS partner_cluster_id, partner.chain_id AS partner_chain_id
FROM unit
JOIN judgements AS judgement USING (judgement_id)
LEFT JOIN LATERAL (
    SELECT cluster_id, chain_id FROM judged_mentions AS other JOIN memberships USING (mention_id)
    WHERE judgement.verdict = 'same' AND other.judgement_id = unit.judgement_id
      AND other.side <> unit.side
    LIMIT 1
) AS partner ON true
WHERE judgement.retired_by_run_id IS NULL;

-- name: judged_same_but_apart
-- The judgements that say "same" of two story-level clusters, each with one of the two.
WITH judged AS (
    SELECT judgement_id, array_agg(mention_id / 1000000) AS document_ids, min(cluster_id) AS cluster_id
    FROM judgements JOIN judged_mentions USING (judgement_id) JOIN memberships USING (mention_id)
    WHERE verdict = 'same' AND retired_by_run_id IS NULL
    GROUP BY judgement_id
    HAVING min(cluster_id) <> max(cluster_id)
)
SELECT judgement_id, cluster_id,
       (SELECT story_id FROM documents WHERE document_id = document_ids[1])
       = (SELECT story_id FROM documents WHERE document_id = document_ids[2]) AS in_one_story
FROM judged;
