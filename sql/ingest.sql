-- name: documents_by_key
-- The latest few documents that each key leads to, with all their keys.
WITH found AS (
    SELECT DISTINCT latest.document_id
    FROM unnest(CAST(:keys AS bigint[])) AS wanted (key)
    CROSS JOIN LATERAL (
        SELECT document_id FROM document_keys WHERE key = wanted.key
        ORDER BY document_id DESC LIMIT :per_key
    ) AS latest
)
SELECT document_id, external_id, id_is_firm, url, title, source, published_at, utc_offset_minutes,
       updated_at, text, is_teaser, metadata, given_mentions, version, state, state_reason,
       stored_run_id,
       ARRAY(SELECT key FROM document_keys AS own WHERE own.document_id = documents.document_id)
           AS keys
FROM documents
WHERE document_id = ANY (ARRAY(SELECT document_id FROM found))
ORDER BY document_id;

-- name: next_document_id
-- The first ID of a batch.
SELECT nextval(pg_get_serial_sequence('documents', 'document_id'));

-- name: use_document_ids
-- Move the sequence past the IDs that a batch took.
SELECT setval(pg_get_serial_sequence('documents', 'document_id'), :last_id);

-- name: update_document
-- Store an edit or a correction. If it takes a document out of an interrupted wave, the work that
-- was done on it is still to be published.
WITH unpublished AS (
    INSERT INTO stale_mentions (mention_id, chain_id)
    SELECT mention_id, chain_id
    FROM documents JOIN memberships
      ON mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
    WHERE document_id = :document_id AND state IN ('analysed', 'paired', 'settled')
      AND state <> :state
    ON CONFLICT (mention_id) DO NOTHING
)
UPDATE documents
SET external_id = :external_id, id_is_firm = :id_is_firm, url = :url, title = :title,
    source = :source, published_at = :published_at, utc_offset_minutes = :utc_offset_minutes,
    updated_at = :updated_at, text = :text, is_teaser = :is_teaser, metadata = :metadata,
    given_mentions = :given_mentions, state = :state, state_reason = :state_reason,
    stored_run_id = :stored_run_id, version = :version
WHERE document_id = :document_id;

-- name: texts
-- What is needed to tell whether documents are copies.
SELECT document_id, text, published_at, given_mentions, state
FROM documents
WHERE document_id = ANY (CAST(:ids AS bigint[]))
ORDER BY document_id;

-- name: originals_by_band
-- The latest few originals that have each band.
WITH found AS (
    SELECT latest.document_id, array_agg(wanted.band) AS bands
    FROM unnest(CAST(:bands AS bigint[])) AS wanted (band)
    CROSS JOIN LATERAL (
        SELECT document_id FROM fingerprints WHERE band = wanted.band
        ORDER BY document_id DESC LIMIT :per_band
    ) AS latest
    GROUP BY latest.document_id
)
SELECT document_id, found.bands, documents.text, documents.published_at
FROM found
JOIN documents USING (document_id)
WHERE documents.document_id = ANY (ARRAY(SELECT document_id FROM found))
ORDER BY document_id;

-- name: affected_by_edits
-- Edited documents, later originals that resemble their new texts, and the copies of both.
WITH touched AS (
    SELECT unnest(CAST(:ids AS bigint[])) AS document_id
    UNION
    SELECT latest.document_id
    FROM unnest(CAST(:bands AS bigint[])) AS wanted (band)
    CROSS JOIN LATERAL (
        SELECT document_id FROM fingerprints WHERE band = wanted.band
        ORDER BY document_id DESC LIMIT :per_band
    ) AS latest
    WHERE latest.document_id > ANY (CAST(:ids AS bigint[]))
)
SELECT document_id FROM touched
UNION
SELECT document_id FROM documents WHERE copy_of = ANY (ARRAY(SELECT document_id FROM touched));

-- name: forget_fingerprints
-- These documents are no longer known to be originals.
DELETE FROM fingerprints WHERE document_id = ANY (CAST(:ids AS bigint[]));

-- name: set_originals
-- A resolved document whose original changes is taken up again, as its source now counts otherwise.
UPDATE documents
SET copy_of = decided.original_id,
    state = CASE WHEN state = 'resolved' THEN 'new' ELSE state END
FROM unnest(CAST(:ids AS bigint[]), CAST(:original_ids AS bigint[]))
    AS decided (document_id, original_id)
WHERE documents.document_id = decided.document_id
  AND documents.document_id = ANY (CAST(:ids AS bigint[]))
  AND documents.copy_of IS DISTINCT FROM decided.original_id;

-- name: hand_over
-- The first copy of a document becomes the original of the others.
UPDATE documents
SET copy_of = nullif((SELECT min(document_id) FROM documents WHERE copy_of = :id), document_id)
WHERE copy_of = :id
RETURNING document_id;

-- name: withdraw
-- Set a document aside for good.
UPDATE documents
SET state = 'retracted', state_reason = NULL, copy_of = NULL,
    retracted_run_id = coalesce(retracted_run_id, :run_id)
WHERE document_id = :id
RETURNING title, text;

-- name: purge
-- Remove every text of a document. Its URL and its ID often spell out its headline.
WITH old_versions AS (DELETE FROM document_versions WHERE document_id = :id),
tombstone AS (
    INSERT INTO document_keys (key, document_id)
    SELECT unnest(CAST(:keys AS bigint[])), :id
    ON CONFLICT DO NOTHING
)
UPDATE documents
SET text = '', title = NULL, url = NULL, external_id = NULL, source = NULL, metadata = '{}',
    given_mentions = NULL
WHERE document_id = :id;
