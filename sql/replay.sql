-- name: cluster_mates
-- Every mention in the story-level clusters of these mentions.
SELECT mention_id, cluster_id,
       (SELECT story_id FROM documents WHERE document_id = mention_id / 1000000) AS story_id
FROM memberships
WHERE cluster_id = ANY(ARRAY(
    SELECT DISTINCT cluster_id FROM memberships
    WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]))
))
ORDER BY mention_id;

-- name: members
-- The mentions of one story-level cluster.
SELECT mention_id FROM memberships WHERE cluster_id = :cluster_id ORDER BY mention_id;

-- name: story_merges
-- The live merges of whole story-level clusters, given their mentions, in the order of the log.
SELECT * FROM merges
WHERE left_mention_id = ANY(CAST(:mention_ids AS bigint[]))
  AND level = 'story' AND undone_by_run_id IS NULL
ORDER BY merge_id;

-- name: merges_among
-- The live story-level merges between two of these mentions.
SELECT merge_id FROM merges
WHERE left_mention_id = ANY(CAST(:mention_ids AS bigint[]))
  AND right_mention_id IN (SELECT unnest(CAST(:mention_ids AS bigint[])))
  AND level = 'story' AND undone_by_run_id IS NULL;

-- name: merge_ends
-- A mention in the cluster of each of these merges.
SELECT left_mention_id FROM merges WHERE merge_id = ANY(CAST(:merge_ids AS bigint[]));

-- name: set_clusters
-- Put mentions into the clusters that are left of theirs.
UPDATE memberships SET cluster_id = given.cluster_id
FROM unnest(CAST(:mention_ids AS bigint[]), CAST(:cluster_ids AS bigint[]))
    AS given (mention_id, cluster_id)
WHERE memberships.mention_id = given.mention_id;

-- name: retire
-- End the memberships of mentions, and remember where earlier runs had left them.
WITH ended AS (
    DELETE FROM memberships WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]))
    RETURNING mention_id, chain_id, since_run_id
), remembered AS (
    INSERT INTO past_memberships (mention_id, chain_id, since_run_id, until_run_id)
    SELECT mention_id, chain_id, since_run_id, :run_id FROM ended WHERE since_run_id <> :run_id
)
UPDATE mentions SET retired_run_id = :run_id WHERE mention_id IN (SELECT mention_id FROM ended);

-- name: hand_over
-- The earliest twin of each leaving mention takes its place: the other twins follow it, and its
-- document's vectors, which were never computed, are asked for again.
WITH twin AS (
    SELECT construct.mention_id, construct.other_id AS leaving_id,
           min(construct.mention_id) OVER (PARTITION BY construct.other_id) AS heir_id
    FROM documents AS copy
    JOIN constructs AS construct
      ON construct.mention_id BETWEEN copy.document_id * 1000000
                                  AND copy.document_id * 1000000 + 999999
    JOIN memberships USING (mention_id)
    WHERE copy.copy_of IN (SELECT id / 1000000 FROM unnest(CAST(:mention_ids AS bigint[])) AS id)
      AND construct.relation = 'copy'
      AND construct.other_id IN (SELECT unnest(CAST(:mention_ids AS bigint[])))
), heir AS (
    SELECT DISTINCT leaving_id, heir_id FROM twin
), followed AS (
    UPDATE constructs SET other_id = twin.heir_id
    FROM twin
    WHERE constructs.mention_id = twin.mention_id AND relation = 'copy'
      AND twin.mention_id <> twin.heir_id
), promoted AS (
    DELETE FROM constructs WHERE mention_id IN (SELECT heir_id FROM heir) AND relation = 'copy'
), forgotten AS (
    DELETE FROM vectors WHERE document_id IN (SELECT heir_id / 1000000 FROM heir)
)
SELECT leaving_id, heir_id FROM heir;

-- name: revive
-- Make retired mentions live again, each in a cluster of its own.
WITH revived AS (
    UPDATE mentions SET retired_run_id = NULL, added_run_id = :run_id
    WHERE mention_id = ANY(CAST(:mention_ids AS bigint[])) AND retired_run_id IS NOT NULL
    RETURNING mention_id
)
INSERT INTO memberships (mention_id, cluster_id) SELECT mention_id, mention_id FROM revived;

-- name: whereabouts
-- The cluster, the story and the story's model of each of these mentions that is live.
SELECT member.mention_id, member.cluster_id, story.story_id, story.model_id
FROM memberships AS member
JOIN documents AS document ON document.document_id = member.mention_id / 1000000
JOIN stories AS story USING (story_id)
WHERE member.mention_id = ANY(CAST(:mention_ids AS bigint[]))
ORDER BY member.mention_id;

-- name: role_neighbours
-- The arguments and the predicates of these mentions.
SELECT argument_id FROM arguments WHERE predicate_id = ANY(CAST(:mention_ids AS bigint[]))
UNION
SELECT predicate_id FROM arguments WHERE argument_id = ANY(CAST(:mention_ids AS bigint[]));
