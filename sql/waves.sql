-- Each query on states also says `state <> 'resolved'`, which is how the index on them is found.

-- name: unfinished
-- Whether a wave was begun and not published.
SELECT EXISTS (
    SELECT FROM documents
    WHERE state <> 'resolved' AND state IN ('admitted', 'analysed', 'paired', 'settled')
) OR EXISTS (SELECT FROM stale_mentions);

-- name: admit
-- Start a wave with the oldest documents that wait. Those that an interrupted run had set out to
-- resolve are not mixed with later ones. A run gets its model when all its documents are stored.
WITH owner AS (
    SELECT min(run_id) AS run_id FROM runs
    WHERE model_id IS NOT NULL
      AND run_id > (SELECT coalesce(max(run_id), 0) FROM runs
                    WHERE model_id IS NOT NULL AND status = 'finished')
      AND run_id >= (SELECT min(stored_run_id) FROM documents
                     WHERE state <> 'resolved' AND state = 'new')
)
UPDATE documents SET state = 'admitted', state_reason = NULL
WHERE document_id = ANY(ARRAY(
    SELECT document_id FROM documents
    WHERE state <> 'resolved' AND state = 'new'
      AND stored_run_id <= coalesce((SELECT run_id FROM owner), stored_run_id)
    ORDER BY published_at NULLS LAST, document_id
    LIMIT :limit
))
RETURNING document_id;

-- name: take_over
-- The mentions that an interrupted run never published become this run's.
UPDATE mentions SET added_run_id = :run_id
FROM documents AS document, memberships AS member
WHERE document.state <> 'resolved' AND document.state IN ('analysed', 'paired', 'settled')
  AND mentions.document_id = document.document_id AND mentions.added_run_id <> :run_id
  AND member.mention_id = mentions.mention_id AND member.chain_id IS NULL;

-- name: restore_pins
-- A document that a person had put into a story before it was held goes back there, unless that
-- correction has been rolled back. A run with a model only ever passes a pin on.
WITH pin AS (
    INSERT INTO story_assignments (document_id, story_id, pinned, apart_from, added_run_id)
    SELECT document.document_id, coalesce(current_story(latest.story_id), latest.story_id), true,
           latest.apart_from, :run_id
    FROM documents AS document
    CROSS JOIN LATERAL (
        SELECT * FROM story_assignments WHERE document_id = document.document_id
        ORDER BY assignment_id DESC LIMIT 1
    ) AS latest
    JOIN runs ON runs.run_id = latest.added_run_id
    WHERE document.document_id = ANY(CAST(:document_ids AS bigint[])) AND document.story_id IS NULL
      AND latest.pinned AND (runs.undone_by_run_id IS NULL OR runs.model_id IS NOT NULL)
    ORDER BY document.document_id
    RETURNING document_id, story_id
)
UPDATE documents SET story_id = pin.story_id FROM pin WHERE documents.document_id = pin.document_id;

-- name: after_joins
-- A story that took in another model's documents has no one model. The latest documents that
-- moved are compared with their new fellows.
WITH mixed AS (
    UPDATE stories SET model_id = NULL
    FROM unnest(CAST(:absorbed_ids AS bigint[]), CAST(:heir_ids AS bigint[]))
        AS joined (absorbed_id, heir_id)
    JOIN stories AS absorbed ON absorbed.story_id = joined.absorbed_id
    WHERE stories.story_id = joined.heir_id AND absorbed.model_id IS DISTINCT FROM :model_id
)
UPDATE documents SET state = 'analysed'
WHERE document_id = ANY(ARRAY(
    SELECT document_id FROM documents
    WHERE document_id = ANY(CAST(:moved_ids AS bigint[])) AND state = 'resolved'
    ORDER BY published_at DESC NULLS LAST, document_id DESC
    LIMIT :limit
));

-- name: adopt_stories
-- Give this model the wave's stories that are new or that another model resolved.
UPDATE stories SET model_id = :model_id
WHERE model_id IS DISTINCT FROM :model_id
  AND story_id IN (
      SELECT story_id FROM documents
      WHERE state <> 'resolved' AND state IN ('admitted', 'analysed', 'paired', 'settled')
  )
RETURNING story_id;

-- name: readmit
-- Have the documents of these stories analysed again, and list those that have mentions.
WITH readmitted AS (
    UPDATE documents SET state = 'admitted'
    WHERE story_id = ANY(CAST(:story_ids AS bigint[]))
      AND state IN ('new', 'analysed', 'paired', 'settled', 'resolved')
)
SELECT document_id FROM documents
WHERE story_id = ANY(CAST(:story_ids AS bigint[])) AND analysed_version IS NOT NULL;

-- name: readmit_copies
-- The copies of a document follow its new analysis.
UPDATE documents SET state = 'admitted'
WHERE copy_of = :document_id AND state IN ('analysed', 'paired', 'settled', 'resolved');

-- name: count_waiting
-- How many documents are yet to be analysed, and to be settled.
SELECT count(*) FILTER (WHERE state IN ('new', 'admitted')) AS analysed, count(*) AS settled
FROM documents
WHERE state <> 'resolved' AND state IN ('new', 'admitted', 'analysed', 'paired');

-- name: stories_in_wave
-- The wave's stories, the most work first, and whether a document of theirs has mentions already.
SELECT story_id, sum(octet_length(text)) AS characters,
       bool_or(analysed_version IS NOT NULL) AS begun
FROM documents
WHERE state <> 'resolved' AND state IN ('admitted', 'analysed', 'paired', 'settled')
GROUP BY story_id
ORDER BY characters DESC, story_id;

-- name: to_analyse
-- The next documents to analyse in these stories, or in any, up to a number of characters. A copy
-- in its original's story waits for it, and borrows from it if that has a current analysis.
WITH ready AS (
    SELECT document.document_id,
           CASE WHEN original.state IN ('analysed', 'paired', 'settled', 'resolved')
                THEN original.document_id END AS original_id,
           sum(octet_length(document.text)) OVER (ORDER BY document.document_id)
               - octet_length(document.text) AS before
    FROM documents AS document
    LEFT JOIN documents AS original
      ON (original.document_id, original.story_id) = (document.copy_of, document.story_id)
    WHERE document.state <> 'resolved' AND document.state = 'admitted'
      AND (CAST(:story_ids AS bigint[]) IS NULL OR document.story_id = ANY(:story_ids))
      AND original.state IS DISTINCT FROM 'admitted'
)
SELECT document_id, copy_of, original_id, text, given_mentions,
       CAST(published_at AT TIME ZONE 'UTC'
            + make_interval(mins => coalesce(utc_offset_minutes, 0)) AS date) AS published
FROM ready JOIN documents USING (document_id)
WHERE before < :limit
ORDER BY document_id;

-- name: old_mentions
-- Every mention that a document ever had.
SELECT mention_id, head_char, end_char, sentence_start, sentence_end
FROM mentions WHERE document_id = :document_id
ORDER BY mention_id;

-- name: forget_positions
-- These mentions are in no sentence of the current text.
UPDATE mentions SET sentence_start = 0, sentence_end = 0
WHERE mention_id = ANY(CAST(:mention_ids AS bigint[]));

-- name: analysed
-- A document's mentions are those of its current version. After an edit, they come back into the
-- views, and whoever read their clusters in the meantime must read them again.
WITH shown AS (
    INSERT INTO changes (run_id, cluster_id, change)
    SELECT DISTINCT CAST(:run_id AS bigint), chain_id, 'edited'
    FROM documents JOIN memberships
      ON mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
    WHERE document_id = :document_id AND analysed_version <> version AND chain_id IS NOT NULL
    ORDER BY chain_id
)
UPDATE documents SET state = 'analysed', analysed_version = version WHERE document_id = :document_id;

-- name: fail
-- Set aside a document that cannot be analysed, and say so where users look for lost input.
WITH rejected AS (
    INSERT INTO rejections (run_id, origin, reason)
    VALUES (:run_id, 'document ' || CAST(:document_id AS text), :reason)
)
UPDATE documents SET state = 'failed', state_reason = :reason WHERE document_id = :document_id;

-- name: mentions_set_aside
-- The live mentions of documents whose new version cannot be resolved.
SELECT mention.mention_id
FROM documents AS document JOIN mentions AS mention USING (document_id)
WHERE document.state <> 'resolved' AND document.state IN ('foreign', 'failed')
  AND document.analysed_version IS NOT NULL AND mention.retired_run_id IS NULL;

-- name: stories_to_settle
-- The stories with documents that wait for the rounds, the most work first.
SELECT story_id, count(*) AS documents, sum(octet_length(text)) AS characters
FROM documents
WHERE state <> 'resolved' AND state IN ('analysed', 'paired')
GROUP BY story_id
ORDER BY characters DESC, story_id;

-- name: next_turn
-- Each story's paired documents if it has any, else its next analysed ones, originals first.
WITH waiting AS (
    SELECT story_id, document_id, state, copy_of,
           bool_or(state = 'paired') OVER (PARTITION BY story_id) AS begun,
           row_number() OVER (
               PARTITION BY story_id ORDER BY copy_of IS NOT NULL, published_at, document_id
           ) AS place
    FROM documents
    WHERE state <> 'resolved' AND state IN ('analysed', 'paired')
      AND story_id = ANY(CAST(:story_ids AS bigint[]))
)
SELECT waiting.story_id, waiting.document_id, waiting.state, original.document_id AS original_id
FROM waiting
LEFT JOIN documents AS original
  ON original.document_id = waiting.copy_of AND original.story_id = waiting.story_id
WHERE CASE WHEN begun THEN waiting.state = 'paired'
           ELSE place <= coalesce(CAST(:limit AS integer), place) END
ORDER BY waiting.story_id, waiting.document_id;

-- name: paired_in_story
-- The documents of a story that have had their turn.
SELECT document_id FROM documents
WHERE story_id = :story_id AND state IN ('paired', 'settled', 'resolved');

-- name: set_state
-- Move documents on.
UPDATE documents SET state = :state WHERE document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: finish
-- The wave is published.
UPDATE documents SET state = 'resolved' WHERE state <> 'resolved' AND state = 'settled';

-- name: gather_statistics
-- The planner must know of bulk writes before autovacuum gets to them. Tables that have grown by
-- less than a fifth are left alone, so that a night's cost does not depend on the archive.
DO $$
DECLARE
    grown regclass;
BEGIN
    FOR grown IN
        SELECT oid FROM pg_class
        WHERE relnamespace = CAST('jcoref' AS regnamespace) AND relkind = 'r'
          AND pg_relation_size(oid) / 8192 > 1.2 * relpages + 8
    LOOP
        EXECUTE format('ANALYZE %s', grown);
    END LOOP;
END $$;
