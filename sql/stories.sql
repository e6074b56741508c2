-- name: documents_to_place
-- A wave in order of publication. A family is an original with its copies; it shares one story.
SELECT document.document_id, document.story_id, document.published_at, document.source,
       left(document.text, :characters) AS text,
       coalesce(document.copy_of, document.document_id) AS family_id,
       coalesce(
           original.story_id,
           (SELECT (array_agg(copy.story_id ORDER BY copy.story_id))[1] FROM documents AS copy
            WHERE copy.copy_of = coalesce(document.copy_of, document.document_id))
       ) AS family_story_id
FROM documents AS document
LEFT JOIN documents AS original ON original.document_id = document.copy_of
WHERE document.document_id = ANY(CAST(:document_ids AS bigint[]))
ORDER BY document.published_at, document.document_id;

-- name: profiles
-- What documents are compared by. The text is sent only for those whose terms are not stored.
SELECT document.document_id, document.story_id, document.published_at, document.copy_of,
       document.source, stored.terms,
       CASE WHEN stored.terms IS NULL THEN left(document.text, :characters) END AS text
FROM unnest(CAST(:document_ids AS bigint[])) AS wanted (document_id)
JOIN documents AS document USING (document_id)
LEFT JOIN document_terms AS stored USING (document_id)
ORDER BY document.document_id;

-- name: latest_terms
-- The terms of the originals that were stored last.
SELECT stored.terms
FROM (SELECT * FROM document_terms ORDER BY document_id DESC LIMIT :count) AS stored
WHERE (SELECT copy_of IS NULL FROM documents WHERE document_id = stored.document_id)
ORDER BY stored.document_id;

-- name: forget_terms
-- Remove documents from the index.
WITH keys AS (
    DELETE FROM key_terms WHERE document_id = ANY(CAST(:document_ids AS bigint[]))
)
DELETE FROM document_terms WHERE document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: key_matches
-- For each seeker, the placed documents that share the most key terms with it. A term brings only
-- the documents nearest in time, so the work is bounded.
WITH probes AS (
    SELECT *
    FROM unnest(
        CAST(:seeker_ids AS bigint[]), CAST(:terms AS integer[]), CAST(:days AS integer[]),
        CAST(:weights AS integer[])
    ) AS probe (seeker_id, term, day, weight)
), hits AS (
    SELECT probe.seeker_id, near.document_id, sum(probe.weight) AS weight
    FROM probes AS probe
    CROSS JOIN LATERAL (
        (SELECT document_id FROM key_terms
         WHERE term = probe.term AND day <= probe.day AND day > 0
         ORDER BY day DESC, document_id DESC LIMIT :per_term)
        UNION ALL
        (SELECT document_id FROM key_terms
         WHERE term = probe.term AND day > probe.day
         ORDER BY day, document_id LIMIT :per_term)
        UNION ALL
        (SELECT document_id FROM key_terms
         WHERE term = probe.term AND day = 0
         ORDER BY document_id DESC LIMIT :per_term)
    ) AS near
    GROUP BY probe.seeker_id, near.document_id
), best_hits AS (
    SELECT *, row_number() OVER (PARTITION BY seeker_id ORDER BY weight DESC, document_id DESC) AS place
    FROM hits
)
SELECT hit.seeker_id, hit.document_id, found.story_id, found.state
FROM best_hits AS hit
CROSS JOIN LATERAL (
    SELECT story_id, state FROM documents WHERE document_id = hit.document_id LIMIT 1
) AS found
WHERE hit.place <= :per_seeker AND found.story_id IS NOT NULL
ORDER BY hit.seeker_id, hit.place;

-- name: members_around
-- The originals of each story that were published nearest to a time, and its latest undated ones.
-- With no states given, documents in any state count.
SELECT DISTINCT near.document_id
FROM unnest(CAST(:story_ids AS bigint[]), CAST(:times AS timestamptz[])) AS probe (story_id, time)
CROSS JOIN LATERAL (
    (SELECT document_id FROM documents
     WHERE story_id = probe.story_id AND copy_of IS NULL
       AND published_at <= coalesce(probe.time, 'infinity')
       AND coalesce(state = ANY(CAST(:states AS text[])), true)
     ORDER BY published_at DESC, document_id DESC LIMIT :each_way)
    UNION ALL
    (SELECT document_id FROM documents
     WHERE story_id = probe.story_id AND copy_of IS NULL AND published_at > probe.time
       AND coalesce(state = ANY(CAST(:states AS text[])), true)
     ORDER BY published_at, document_id LIMIT :each_way)
    UNION ALL
    (SELECT document_id FROM documents
     WHERE story_id = probe.story_id AND copy_of IS NULL AND published_at IS NULL
       AND coalesce(state = ANY(CAST(:states AS text[])), true)
     ORDER BY published_at DESC, document_id DESC LIMIT :each_way)
) AS near;

-- name: stories_kept_apart
-- The pairs of stories between which a person moved a document.
SELECT story_id, current_story(other_id) AS other_id
FROM (
    SELECT DISTINCT story_id, unnest(apart_from) AS other_id
    FROM story_assignments
    WHERE pinned AND retired_run_id IS NULL AND story_id = ANY(CAST(:story_ids AS bigint[]))
) AS parted;

-- name: members
-- Every document of some stories.
SELECT document_id, story_id
FROM documents
WHERE story_id = ANY(CAST(:story_ids AS bigint[]))
ORDER BY document_id;

-- name: first_story
-- The lowest story that has a document.
SELECT min(story_id) FROM documents;

-- name: start_stories
-- Make some empty stories.
INSERT INTO stories (added_run_id)
SELECT :run_id FROM generate_series(1, :count)
RETURNING story_id;

-- name: assign
-- Put each document into its story, or into none. A pin, and what it keeps apart, stays with the
-- document.
WITH changed AS (
    SELECT wanted.document_id, wanted.story_id, live.assignment_id,
           :pinned OR coalesce(live.pinned, false) AS pinned,
           array_remove(
               coalesce(live.apart_from, '{}')
               || CASE WHEN :pinned AND live.story_id IS NOT NULL THEN ARRAY[live.story_id] END,
               wanted.story_id
           ) AS apart_from
    FROM unnest(CAST(:document_ids AS bigint[]), CAST(:story_ids AS bigint[]))
        AS wanted (document_id, story_id)
    LEFT JOIN story_assignments AS live
      ON live.document_id = wanted.document_id AND live.retired_run_id IS NULL
    WHERE live.story_id IS DISTINCT FROM wanted.story_id OR (:pinned AND NOT live.pinned)
), retired AS (
    UPDATE story_assignments SET retired_run_id = :run_id
    WHERE assignment_id = ANY(ARRAY(SELECT assignment_id FROM changed))
), added AS (
    INSERT INTO story_assignments (document_id, story_id, pinned, apart_from, added_run_id)
    SELECT document_id, story_id, pinned, apart_from, :run_id
    FROM changed
    WHERE story_id IS NOT NULL
    ORDER BY document_id
)
UPDATE documents SET story_id = changed.story_id
FROM changed
WHERE documents.document_id = changed.document_id;

-- name: undo_assignments
-- Give each document that a run moved the assignment that it had before. One that the run first
-- placed gets none. One that a person has moved since, or that has gained or lost its story since,
-- stays. If a later run joined its former story into another, it goes there.
WITH touched AS (
    SELECT document_id FROM story_assignments WHERE added_run_id = :undone_run_id
    UNION
    SELECT document_id FROM story_assignments WHERE retired_run_id = :undone_run_id
), restored AS (
    SELECT touched.document_id, live.assignment_id, live.story_id AS live_story_id,
           earlier.pinned, earlier.apart_from,
           CASE WHEN EXISTS (
                    SELECT FROM story_assignments AS fellow
                    WHERE fellow.story_id = earlier.story_id
                      AND fellow.added_run_id < :undone_run_id
                      AND fellow.retired_run_id > :undone_run_id
                )
                THEN coalesce(current_story(earlier.story_id), earlier.story_id)
                ELSE earlier.story_id
           END AS story_id
    FROM touched
    LEFT JOIN story_assignments AS earlier
      ON earlier.document_id = touched.document_id
     AND earlier.added_run_id <> :undone_run_id AND earlier.retired_run_id = :undone_run_id
    LEFT JOIN story_assignments AS made
      ON made.document_id = touched.document_id
     AND made.added_run_id = :undone_run_id AND made.retired_run_id IS DISTINCT FROM :undone_run_id
    LEFT JOIN story_assignments AS live
      ON live.document_id = touched.document_id AND live.retired_run_id IS NULL
    WHERE (live.pinned, live.apart_from) IS NOT DISTINCT FROM (made.pinned, made.apart_from)
       OR (earlier.assignment_id IS NULL AND live.assignment_id IS NOT NULL
           AND made.assignment_id IS NOT NULL)
), retired AS (
    UPDATE story_assignments SET retired_run_id = :run_id
    WHERE assignment_id = ANY(ARRAY(SELECT assignment_id FROM restored))
), added AS (
    INSERT INTO story_assignments (document_id, story_id, pinned, apart_from, added_run_id)
    SELECT document_id, story_id, pinned, apart_from, :run_id
    FROM restored
    WHERE story_id IS NOT NULL
    ORDER BY document_id
)
UPDATE documents SET story_id = restored.story_id
FROM restored
WHERE documents.document_id = restored.document_id
  AND restored.story_id IS DISTINCT FROM restored.live_story_id
RETURNING documents.document_id, documents.story_id;

-- name: dormant_stories
-- The stories that hold vectors, have no document waiting, and have had no news for some days.
-- Dates are measured against the latest one, so that a backfill's stories live as they once did.
WITH holders AS (
    SELECT document.story_id,
           CASE WHEN document.published_at <= added.started_at + interval '1 day'
                THEN document.published_at END AS published_at,
           added.started_at AS added_at
    FROM vectors
    CROSS JOIN LATERAL (
        SELECT story_id, published_at, added_run_id
        FROM documents WHERE document_id = vectors.document_id LIMIT 1
    ) AS document
    JOIN runs AS added ON added.run_id = document.added_run_id
    WHERE document.story_id IS NOT NULL
)
SELECT story_id
FROM holders
WHERE story_id NOT IN (
    SELECT story_id FROM documents
    WHERE state <> 'resolved' AND state = ANY(CAST(:waiting AS text[])) AND story_id IS NOT NULL
)
GROUP BY story_id
HAVING bool_and(
    make_interval(days => :days)
        < coalesce((SELECT max(published_at) FROM holders) - published_at, now() - added_at)
)
ORDER BY story_id;
