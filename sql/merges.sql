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
-- Where the mentions of the judgements in force are. A mention in single_ids stands for itself,
-- any other for its cluster. Newest first, because a newer judgement outranks an older one.
SELECT judgement.judgement_id, judgement.verdict, judged.side, member.chain_id,
       CASE WHEN member.mention_id = ANY(CAST(:single_ids AS bigint[]))
            THEN member.mention_id ELSE member.cluster_id END AS unit_id,
       min(member.mention_id) AS mention_id, min(document.story_id) AS story_id
FROM judgements AS judgement
JOIN judged_mentions AS judged USING (judgement_id)
JOIN memberships AS member USING (mention_id)
JOIN documents AS document ON document.document_id = member.mention_id / 1000000
WHERE judgement.retired_by_run_id IS NULL
GROUP BY 1, 2, 3, 4, 5
ORDER BY 1 DESC, 3, 5;
