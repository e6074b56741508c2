-- name: among
-- The packed candidates that have both ends in these documents. With `+ 0`, the index is not
-- probed for each pair of them.
SELECT left_document_id, right_document_id, links
FROM candidates
WHERE left_document_id = ANY(CAST(:document_ids AS bigint[]))
  AND right_document_id + 0 = ANY(CAST(:document_ids AS bigint[]));

-- name: around
-- Those that have either end in them.
SELECT left_document_id, right_document_id, links
FROM candidates
WHERE left_document_id = ANY(CAST(:document_ids AS bigint[]))
   OR right_document_id = ANY(CAST(:document_ids AS bigint[]));
