-- A document's mentions have the IDs from document_id * 1000000 on, so a range finds their rows.

-- name: analysed_texts
-- The text that each document's mentions were found in, and its day where it was published.
SELECT document.document_id, coalesce(earlier.text, document.text),
       CAST(document.published_at AT TIME ZONE 'UTC'
            + make_interval(mins => coalesce(document.utc_offset_minutes, 0)) AS date)
FROM documents AS document
LEFT JOIN document_versions AS earlier
  ON (earlier.document_id, earlier.version) = (document.document_id, document.analysed_version)
WHERE document.document_id = ANY(CAST(:document_ids AS bigint[]))
ORDER BY document.document_id;

-- name: arguments
-- The arguments in these documents.
SELECT predicate_id, argument_id, role
FROM unnest(CAST(:document_ids AS bigint[])) AS document_id
JOIN arguments ON predicate_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
ORDER BY predicate_id, argument_id, role;

-- name: constructs
-- The constructs in these documents.
SELECT mention_id, other_id, relation
FROM unnest(CAST(:document_ids AS bigint[])) AS document_id
JOIN constructs ON mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
ORDER BY mention_id, other_id, relation;

-- name: vectors
-- The vectors that are still kept for these documents.
SELECT document_id, mention_ids, data FROM vectors
WHERE document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: store_vectors
-- Keep a document's vectors.
INSERT INTO vectors (document_id, mention_ids, data)
VALUES (:document_id, CAST(:mention_ids AS bigint[]), :data);

-- name: clusters
-- The cluster of each live mention in these documents.
SELECT mention_id, cluster_id
FROM unnest(CAST(:document_ids AS bigint[])) AS document_id
JOIN memberships ON mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999
ORDER BY mention_id;

-- name: forget_candidates
-- Delete the candidates that have either end in these documents.
DELETE FROM candidates
WHERE left_document_id = ANY(CAST(:document_ids AS bigint[]))
   OR right_document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: forget_arguments
-- Delete the arguments in these documents.
DELETE FROM arguments USING unnest(CAST(:document_ids AS bigint[])) AS document_id
WHERE predicate_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999;

-- name: forget_constructs
-- Delete the constructs in these documents.
DELETE FROM constructs USING unnest(CAST(:document_ids AS bigint[])) AS document_id
WHERE mention_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999;

-- name: forget_vectors
-- Delete the vectors of these documents.
DELETE FROM vectors WHERE document_id = ANY(CAST(:document_ids AS bigint[]));

-- name: forget_near_misses
-- Delete the near misses that start in these documents.
DELETE FROM near_misses USING unnest(CAST(:document_ids AS bigint[])) AS document_id
WHERE left_id BETWEEN document_id * 1000000 AND document_id * 1000000 + 999999;
