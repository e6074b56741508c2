-- name: clusters
-- Every mention with its story-level cluster, which is an event if any of its mentions is.
SELECT document_id, start_char, end_char, head_char,
       CASE WHEN bool_or(kind = 'event') OVER (PARTITION BY cluster_id) THEN 'event' ELSE 'entity' END,
       cluster_id
FROM mentions JOIN memberships USING (mention_id)
ORDER BY mention_id;

-- name: failures
-- The documents that could not be analysed.
SELECT document_id, state_reason FROM documents WHERE state = 'failed' ORDER BY document_id;

-- name: stories
-- The documents of each story.
SELECT story_id, array_agg(document_id ORDER BY document_id)
FROM documents GROUP BY story_id ORDER BY story_id;
