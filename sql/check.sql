-- name: loose_ends
-- What foreign keys would have caught.
SELECT 'mention', mention_id,
       CASE WHEN member.mention_id IS NULL THEN 'it is live, but in no cluster'
            ELSE 'it is in a cluster, but not live' END
FROM (SELECT mention_id FROM mentions WHERE retired_run_id IS NULL) AS live
FULL JOIN memberships AS member USING (mention_id)
WHERE member.mention_id IS NULL OR live.mention_id IS NULL
UNION ALL
SELECT 'merge', merge_id, 'it stands, but one of its mentions is gone'
FROM merges
WHERE undone_by_run_id IS NULL
  AND (level = 'story' OR NOT EXISTS (SELECT FROM stale_mentions))
  AND NOT (EXISTS (SELECT FROM memberships WHERE mention_id = left_mention_id)
           AND EXISTS (SELECT FROM memberships WHERE mention_id = right_mention_id))
UNION ALL
SELECT 'mention', mention_id, 'it is live, but its article is in no story'
FROM documents JOIN mentions USING (document_id)
WHERE story_id IS NULL AND retired_run_id IS NULL;

-- name: stories
-- Every story that has a document.
SELECT DISTINCT story_id FROM documents WHERE story_id IS NOT NULL ORDER BY story_id;

-- name: members
-- The live mentions of some stories.
SELECT mention_id, cluster_id, story_id
FROM documents JOIN mentions USING (document_id) JOIN memberships USING (mention_id)
WHERE story_id = ANY(CAST(:story_ids AS bigint[]));

-- name: links
-- The story-level clusters at the two ends of each live link.
SELECT one.cluster_id, other.cluster_id
FROM merges
JOIN memberships AS one ON one.mention_id = left_mention_id
JOIN memberships AS other ON other.mention_id = right_mention_id
WHERE level = 'link' AND undone_by_run_id IS NULL;

-- name: misplaced
-- The mentions that are not in the chain which their cluster is expected in, or in its own.
SELECT mention_id, member.chain_id, coalesce(expected.chain_id, cluster_id)
FROM memberships AS member
LEFT JOIN unnest(CAST(:cluster_ids AS bigint[]), CAST(:chain_ids AS bigint[]))
    AS expected (cluster_id, chain_id) USING (cluster_id)
WHERE member.chain_id IS DISTINCT FROM coalesce(expected.chain_id, cluster_id);

-- name: joined_against_judgement
-- The judgements whose two sides meet in a cluster, at either level.
SELECT DISTINCT 'judgement', judgement_id,
       'both of its sides are in cluster ' || coalesce(cluster_id, chain_id)
FROM judgements JOIN judged_mentions USING (judgement_id) JOIN memberships USING (mention_id)
WHERE verdict = 'different' AND retired_by_run_id IS NULL
GROUP BY judgement_id, GROUPING SETS ((cluster_id), (chain_id))
HAVING count(DISTINCT side) = 2 AND coalesce(cluster_id, chain_id) IS NOT NULL;

-- name: apart_against_judgement
-- The judgements that say "same" of mentions in two clusters.
SELECT 'judgement', judgement_id, 'its two mentions are apart'
FROM judgements JOIN judged_mentions USING (judgement_id) JOIN memberships USING (mention_id)
WHERE verdict = 'same' AND retired_by_run_id IS NULL
GROUP BY judgement_id
HAVING count(DISTINCT chain_id) = 2;

-- name: unsummarised
-- The clusters whose row among the events and entities is missing, left over or miscounted.
SELECT 'cluster', chain_id,
       format('it has %s mentions, but is listed with %s',
              coalesce(members, 0), coalesce(mention_count, 0))
FROM (SELECT chain_id, count(*) AS members FROM memberships GROUP BY chain_id) AS chain
FULL JOIN (
    SELECT event_id AS chain_id, mention_count FROM event_summaries
    UNION ALL
    SELECT entity_id, mention_count FROM entity_summaries
) AS summary USING (chain_id)
WHERE members IS DISTINCT FROM mention_count;
