-- name: mark_stale
-- Remember these mentions, and the chain that each is published in.
INSERT INTO stale_mentions (mention_id, chain_id)
SELECT mention_id, chain_id FROM memberships WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]))
ON CONFLICT (mention_id) DO NOTHING;

-- name: stale
-- The mentions whose clusters were taken apart, and whether each has been retired.
SELECT mention_id, chain_id,
       (SELECT cluster_id FROM memberships WHERE mention_id = stale.mention_id) IS NULL AS gone
FROM stale_mentions AS stale;

-- name: clear_stale
-- They have been published.
DELETE FROM stale_mentions;

-- name: changed_clusters
-- The clusters that may differ from what is published, with each chain that their mentions are in.
WITH changed AS MATERIALIZED (
    SELECT cluster_id FROM memberships WHERE mention_id = ANY(CAST(:stale_ids AS bigint[]))
    UNION
    SELECT member.cluster_id
    FROM documents AS document
    CROSS JOIN LATERAL (
        SELECT cluster_id FROM memberships
        WHERE mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
        OFFSET 0
    ) AS member
    WHERE document.state <> 'resolved'
      AND document.state IN ('admitted', 'analysed', 'paired', 'settled')
      AND document.analysed_version IS NOT NULL
)
SELECT cluster_id, chain_id,
       array_agg(mention_id) FILTER (WHERE chain_id IS NOT NULL) AS published_ids
FROM memberships
WHERE cluster_id = ANY(ARRAY(SELECT cluster_id FROM changed))
GROUP BY cluster_id, chain_id;

-- name: pieces
-- The clusters that have mentions in these chains.
SELECT DISTINCT cluster_id, chain_id FROM memberships
WHERE chain_id = ANY(CAST(:chain_ids AS bigint[]));

-- name: places
-- Where these mentions are, if they are live.
SELECT mention_id, cluster_id, chain_id FROM memberships
WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]));

-- name: clusters_of
-- The clusters of these mentions.
SELECT DISTINCT cluster_id FROM memberships WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]));

-- name: links_from
-- The live links that end at these mentions, each with the cluster at its far end.
SELECT link.*, (SELECT cluster_id FROM memberships WHERE mention_id = far_id) AS far_cluster_id
FROM (
    SELECT merge_id, left_mention_id AS near_id, right_mention_id AS far_id FROM merges
    WHERE left_mention_id = ANY(CAST(:mention_ids AS bigint[]))
      AND level = 'link' AND undone_by_run_id IS NULL
    UNION ALL
    SELECT merge_id, right_mention_id, left_mention_id FROM merges
    WHERE right_mention_id = ANY(CAST(:mention_ids AS bigint[]))
      AND level = 'link' AND undone_by_run_id IS NULL
) AS link
ORDER BY merge_id;

-- name: links_in_chains
-- The live links of these chains, and those that end at these mentions, in the order of the log.
SELECT * FROM merges
WHERE level = 'link' AND undone_by_run_id IS NULL
  AND left_mention_id = ANY(
      CAST(:mention_ids AS bigint[])
      || ARRAY(SELECT mention_id FROM memberships WHERE chain_id = ANY(CAST(:chain_ids AS bigint[])))
  )
UNION
SELECT * FROM merges
WHERE level = 'link' AND undone_by_run_id IS NULL
  AND right_mention_id = ANY(CAST(:mention_ids AS bigint[]))
ORDER BY merge_id;

-- name: move_to_chains
-- Give the mentions of each cluster their chain, and remember where earlier runs had left them.
WITH target AS (
    SELECT * FROM unnest(CAST(:cluster_ids AS bigint[]), CAST(:chain_ids AS bigint[]))
        AS given (cluster_id, chain_id)
), remembered AS (
    INSERT INTO past_memberships (mention_id, chain_id, since_run_id, until_run_id)
    SELECT member.mention_id, member.chain_id, member.since_run_id, :run_id
    FROM target JOIN memberships AS member USING (cluster_id)
    WHERE member.chain_id <> target.chain_id AND member.since_run_id <> :run_id
)
UPDATE memberships SET chain_id = target.chain_id, since_run_id = :run_id
FROM target
WHERE memberships.cluster_id = target.cluster_id
  AND memberships.chain_id IS DISTINCT FROM target.chain_id;
