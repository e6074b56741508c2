-- name: changes
-- What a run did to each cluster, the largest first.
SELECT change.cluster_id, change.change,
       CASE WHEN event_id IS NOT NULL THEN 'event' WHEN entity_id IS NOT NULL THEN 'entity' END
           AS kind,
       coalesce(event.label, entity.label) AS label,
       coalesce(event.mention_count, entity.mention_count) AS mention_count
FROM changes AS change
LEFT JOIN event_summaries AS event ON event.event_id = change.cluster_id
LEFT JOIN entity_summaries AS entity ON entity.entity_id = change.cluster_id
WHERE change.run_id = :run_id
ORDER BY mention_count DESC NULLS LAST, change.cluster_id, change.change_id;

-- name: account
-- What else it did.
SELECT ARRAY(SELECT merge_id FROM merges WHERE undone_by_run_id = :run_id AND run_id <> :run_id
             ORDER BY 1) AS undone_merge_ids,
       (SELECT count(*) FROM merges WHERE run_id = :run_id AND undone_by_run_id IS NULL)
           AS merges_made,
       ARRAY(SELECT judgement_id FROM judgements WHERE retired_by_run_id = :run_id ORDER BY 1)
           AS retired_judgement_ids,
       ARRAY(SELECT document_id FROM documents
             WHERE state <> 'resolved' AND state_reason = 'Held by run ' || CAST(:run_id AS text)
             ORDER BY 1) AS held_document_ids;

-- name: mark_undone
-- Mark a run as rolled back, and say whether no run since has changed a cluster.
UPDATE runs SET undone_by_run_id = :run_id WHERE run_id = :target_id
RETURNING NOT EXISTS (SELECT FROM changes WHERE run_id > :target_id);

-- name: halfway_run
-- The run that this rollback took back, if its work was not finished then.
SELECT run_id FROM runs AS undone
WHERE undone_by_run_id = :target_id AND status <> 'finished' AND model_id IS NOT NULL
  AND NOT EXISTS (
      SELECT FROM runs
      WHERE run_id > undone.run_id AND run_id < :target_id
        AND status = 'finished' AND model_id IS NOT NULL
  );

-- name: hold
-- Set aside the documents that a run added, edited, gave mentions or first gave a story. List those
-- of them that keep no mention, and so no story.
WITH held AS (
    UPDATE documents SET state = 'held', state_reason = 'Held by run ' || CAST(:run_id AS text)
    WHERE state NOT IN ('foreign', 'failed', 'retracted') AND (
        added_run_id = :target_id
        OR (stored_run_id = :target_id AND analysed_version IS DISTINCT FROM version)
        OR document_id IN (
            SELECT document_id FROM mentions
            WHERE added_run_id = :target_id AND retired_run_id IS NULL
        )
        OR (story_id IS NULL AND state NOT IN ('new', 'held'))
    )
    RETURNING document_id, added_run_id, story_id
)
SELECT document_id FROM held
WHERE added_run_id = :target_id OR story_id IS NULL;

-- name: mentions_added
-- The live mentions that a run added, and those of the documents that it has lost their story.
SELECT mention.mention_id
FROM documents AS document JOIN mentions AS mention USING (document_id)
WHERE document.state <> 'resolved' AND mention.retired_run_id IS NULL
  AND (mention.added_run_id = :target_id OR document.story_id IS NULL);

-- name: reinstate
-- A document that a run retracted, and whose text is still here, is as if that run had held it.
UPDATE documents
SET state = 'held', state_reason = 'Held by run ' || CAST(:target_id AS text),
    retracted_run_id = NULL
WHERE state <> 'resolved' AND state = 'retracted' AND retracted_run_id = :target_id AND text <> ''
RETURNING document_id;

-- name: release
-- Take up again the documents that a rollback held. List those that need no new analysis.
WITH released AS (
    UPDATE documents
    SET state = CASE WHEN analysed_version = version AND story_id IS NOT NULL
                     THEN 'resolved' ELSE 'new' END,
        state_reason = NULL
    WHERE state <> 'resolved' AND state = 'held'
      AND state_reason = 'Held by run ' || CAST(:target_id AS text)
    RETURNING document_id, state
)
SELECT document_id FROM released WHERE state = 'resolved';

-- name: mentions_retired
-- The mentions that a run retired, where their sentences are still in the document.
SELECT mention.mention_id
FROM mentions AS mention JOIN documents AS document USING (document_id)
WHERE mention.retired_run_id = :target_id AND mention.sentence_end > 0
  AND document.state IN ('resolved', 'held') AND document.story_id IS NOT NULL
  AND document.analysed_version = document.version;

-- name: mentions_lost
-- The mentions that a run retired and that have not come back, as their sentences are gone.
SELECT mention_id FROM mentions WHERE retired_run_id = :target_id;

-- name: merges_made
-- A run's merges that still stand.
SELECT merge_id, level, left_mention_id, right_mention_id FROM merges
WHERE run_id = :target_id AND undone_by_run_id IS NULL;

-- name: merges_undone
-- The merges of earlier runs that a run undid.
SELECT * FROM merges WHERE undone_by_run_id = :target_id AND run_id <> :target_id
ORDER BY level = 'link', merge_id;

-- name: judged
-- A run's judgements.
SELECT judgement_id FROM judgements WHERE run_id = :target_id;

-- name: judgements_retired
-- The judgements of earlier runs that a run retired, unless one side has been pruned since.
SELECT verdict, left_mention_ids, right_mention_ids, merge_id, actor, reason
FROM judgement_history
WHERE retired_by_run_id = :target_id AND run_id <> :target_id
  AND left_mention_ids <> '{}' AND right_mention_ids <> '{}'
ORDER BY judgement_id;

-- name: restore_models
-- A story whose merges by another model have come back is that model's again, without the vectors,
-- unless merges by its present model still stand.
WITH returned AS MATERIALIZED (
    SELECT DISTINCT story_id, merge.model_id
    FROM merges AS merge
    JOIN documents AS document ON document.document_id = merge.left_mention_id / 1000000
    WHERE merge.run_id = :run_id AND merge.model_id IS NOT NULL
), restored AS (
    UPDATE stories SET model_id = returned.model_id
    FROM returned
    WHERE stories.story_id = returned.story_id
      AND stories.model_id IS DISTINCT FROM returned.model_id
      AND NOT EXISTS (
          SELECT FROM documents JOIN merges AS merge
            ON left_mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
          WHERE documents.story_id = stories.story_id AND merge.model_id = stories.model_id
            AND undone_by_run_id IS NULL
      )
    RETURNING stories.story_id
)
DELETE FROM vectors USING documents JOIN restored USING (story_id)
WHERE vectors.document_id = documents.document_id;

-- name: unpublished_run
-- The latest run that has left mentions which users have not seen.
SELECT max(mention.added_run_id)
FROM documents AS document JOIN mentions AS mention USING (document_id)
JOIN memberships AS member USING (mention_id)
WHERE document.state <> 'resolved' AND document.state IN ('admitted', 'analysed', 'paired', 'settled')
  AND member.chain_id IS NULL;

-- name: close_wave
-- After the rollback of an interrupted run, the documents that it was to resolve again are left as
-- they were, each story with the model of its merges. The others wait for the next run.
WITH closed AS (
    UPDATE documents AS document
    SET state = CASE WHEN analysed_version = version AND story_id IS NOT NULL AND NOT EXISTS (
                         SELECT FROM mentions
                         WHERE document_id = document.document_id
                           AND retired_run_id IS NOT NULL AND sentence_end > 0
                     ) THEN 'resolved' ELSE 'new' END
    WHERE state <> 'resolved' AND (
        state IN ('admitted', 'analysed', 'paired', 'settled')
        OR (state = 'new' AND story_id IN (SELECT story_id FROM stories WHERE model_id IS NULL))
    )
    RETURNING story_id
)
UPDATE stories SET model_id = (
    SELECT CASE WHEN min(merge.model_id) = max(merge.model_id) THEN min(merge.model_id) END
    FROM documents JOIN merges AS merge
      ON left_mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
    WHERE documents.story_id = stories.story_id AND undone_by_run_id IS NULL
)
WHERE model_id IS NULL AND story_id IN (SELECT story_id FROM closed);

-- name: families
-- These documents with their originals and copies, the latest last, where they have a story.
WITH original AS (
    SELECT coalesce(copy_of, document_id) AS document_id FROM documents
    WHERE document_id = ANY(CAST(:document_ids AS bigint[]))
)
SELECT document_id, state, story_id, model_id
FROM documents JOIN stories USING (story_id)
WHERE document_id = ANY(ARRAY(SELECT document_id FROM original))
   OR copy_of = ANY(ARRAY(SELECT document_id FROM original))
ORDER BY published_at NULLS FIRST, document_id;

-- name: story_model
-- A story keeps its model, and a new one gets its documents', if all of them agree. Give that model.
WITH agreed AS (
    UPDATE stories SET model_id = (
        SELECT CASE WHEN count(DISTINCT id) = 1 AND count(id) = count(*) THEN min(id) END
        FROM unnest(
            CAST(:model_ids AS bigint[]) || CASE WHEN NOT :new THEN ARRAY[stories.model_id] END
        ) AS id
    )
    WHERE story_id = :story_id
    RETURNING model_id
)
SELECT model_id, name, fingerprint, settings FROM agreed JOIN models USING (model_id);

-- name: story_documents
-- The documents of some stories.
SELECT document_id FROM documents WHERE story_id = ANY(CAST(:story_ids AS bigint[]));
