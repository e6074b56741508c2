-- name: story_mates
-- Every mention in the stories of these mentions, but for documents whose turn has not come.
SELECT mention.mention_id
FROM documents AS document
JOIN mentions AS mention USING (document_id)
WHERE mention.retired_run_id IS NULL
  AND document.state IN ('paired', 'settled', 'resolved')
  AND document.story_id IN (
      SELECT story_id
      FROM mentions JOIN documents USING (document_id)
      WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]))
  );

-- name: cluster_members
-- What the features need of each mention that is in one of these documents, and in a cluster with
-- one of these mentions. Pronouns say nothing of their cluster, and a mention in a copy only
-- repeats its twin.
WITH member AS MATERIALIZED (
    SELECT mention_id, cluster_id, story_id, copy_of
    FROM documents
    CROSS JOIN LATERAL (
        SELECT mention_id, cluster_id FROM memberships
        WHERE mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
        OFFSET 0
    ) AS own
    WHERE document_id = ANY(CAST(:document_ids AS bigint[]))
), marked AS (
    SELECT *, bool_or(mention_id = ANY(CAST(:mention_ids AS bigint[])))
              OVER (PARTITION BY cluster_id) AS wanted
    FROM member
)
SELECT marked.mention_id, cluster_id, story_id, kind, form, given, head, lemma, words, name,
       number, gender, animacy, name_type
FROM marked
CROSS JOIN LATERAL (SELECT * FROM mentions WHERE mention_id = marked.mention_id OFFSET 0) AS mention
WHERE wanted AND form <> 'pronoun'
  AND (copy_of IS NULL OR NOT EXISTS (
      SELECT FROM constructs WHERE mention_id = marked.mention_id AND relation = 'copy' OFFSET 0
  ))
ORDER BY marked.mention_id;

-- name: arguments_of
-- The arguments of these mentions.
SELECT predicate_id, argument_id
FROM arguments
WHERE predicate_id = ANY(CAST(:mention_ids AS bigint[]));

-- name: shared_roles
-- The clusters that the two sides of each pair have in common, role by role (Lee et al., Table 2):
-- the participants of two events, and the events that two entities take part in.
WITH side AS (
    SELECT * FROM unnest(CAST(:sides AS integer[]), CAST(:mention_ids AS bigint[]))
        AS given (side, mention_id)
), pair AS (
    SELECT * FROM unnest(CAST(:left AS integer[]), CAST(:right AS integer[]))
        WITH ORDINALITY AS given (left_side, right_side, place)
), roles AS MATERIALIZED (
    SELECT side.side, 'same_' || argument.role AS feature, participant.cluster_id
    FROM side
    JOIN arguments AS argument ON argument.predicate_id = side.mention_id
    JOIN memberships AS participant ON participant.mention_id = argument.argument_id
    UNION
    SELECT side.side, argument.role || '_of_same', event.cluster_id
    FROM side
    JOIN arguments AS argument ON argument.argument_id = side.mention_id
    JOIN memberships AS event ON event.mention_id = argument.predicate_id
    WHERE argument.role NOT IN ('left', 'right')
), offered AS MATERIALIZED (
    SELECT pair.place, pair.right_side, mine.feature, mine.cluster_id
    FROM pair
    JOIN roles AS mine ON mine.side = pair.left_side
)
SELECT offered.place - 1, offered.feature, array_agg(offered.cluster_id ORDER BY offered.cluster_id)
FROM offered
JOIN roles AS theirs
  ON (theirs.side, theirs.feature, theirs.cluster_id)
   = (offered.right_side, offered.feature, offered.cluster_id)
GROUP BY offered.place, offered.feature;

-- name: note_near_misses
-- Keep the pairs that almost merged, for a person to look at.
INSERT INTO near_misses (left_id, right_id, score)
SELECT * FROM unnest(
    CAST(:left_ids AS bigint[]), CAST(:right_ids AS bigint[]), CAST(:scores AS real[])
)
ON CONFLICT (left_id, right_id) DO UPDATE SET score = excluded.score;
