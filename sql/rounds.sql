-- name: candidate_ends
-- These mentions, and those that they are candidates with.
SELECT right_id FROM candidates WHERE left_id = ANY(CAST(:mention_ids AS bigint[]))
UNION
SELECT left_id FROM candidates WHERE right_id = ANY(CAST(:mention_ids AS bigint[]))
UNION
SELECT left_id FROM candidates WHERE left_id = ANY(CAST(:mention_ids AS bigint[]))
UNION
SELECT right_id FROM candidates WHERE right_id = ANY(CAST(:mention_ids AS bigint[]));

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
-- What the features need of each mention in the clusters of these mentions. Pronouns say nothing
-- of their cluster, and a mention in a copy only repeats its twin.
SELECT member.mention_id, member.cluster_id, document.story_id, mention.kind, mention.form,
       mention.given, mention.head, mention.lemma, mention.words, mention.name, mention.number,
       mention.gender, mention.animacy, mention.name_type
FROM memberships AS member
JOIN mentions AS mention USING (mention_id)
JOIN documents AS document USING (document_id)
WHERE member.cluster_id IN (
      SELECT cluster_id FROM memberships WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]))
  )
  AND mention.form <> 'pronoun'
  AND (document.copy_of IS NULL OR NOT EXISTS (
      SELECT FROM constructs WHERE mention_id = member.mention_id AND relation = 'copy'
  ))
ORDER BY member.mention_id;

-- name: candidates_from
-- The candidates whose lower mention is one of these.
SELECT left_id, right_id, affinity
FROM candidates
WHERE left_id = ANY(CAST(:mention_ids AS bigint[]))
ORDER BY left_id, right_id;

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
