-- Each query takes one story, or NULL for all of them.

-- name: articles
SELECT * FROM articles
WHERE CAST(:story_id AS bigint) IS NULL OR story_id = :story_id
ORDER BY document_id;

-- name: stories
SELECT * FROM story_summaries
WHERE CAST(:story_id AS bigint) IS NULL OR story_id = :story_id
ORDER BY story_id;

-- name: events
SELECT event_id, story_id, label, action, factuality, happened_on, date_precision, day, place,
       granularity, is_reporting, first_reported_at, last_reported_at, mention_count, article_count,
       source_count
FROM event_chains
WHERE CAST(:story_id AS bigint) IS NULL
   OR event_id = ANY(ARRAY(SELECT event_id FROM story_timeline WHERE story_id = :story_id))
ORDER BY event_id;

-- name: participants
SELECT * FROM event_participants
WHERE CAST(:story_id AS bigint) IS NULL
   OR event_id = ANY(ARRAY(SELECT event_id FROM story_timeline WHERE story_id = :story_id))
ORDER BY event_id, entity_id, role;

-- name: entities
SELECT entity_id, label, type, granularity, is_named, aliases, first_reported_at, last_reported_at,
       mention_count, article_count, source_count, story_count
FROM entities
WHERE CAST(:story_id AS bigint) IS NULL
   OR entity_id = ANY(ARRAY(SELECT entity_id FROM story_entities WHERE story_id = :story_id))
ORDER BY entity_id;

-- name: marked_articles
-- Each text is sent once. Cutting every sentence out of it here would cost its length each time.
SELECT document_id, story_id, article.text, marked.mentions
FROM articles AS article
CROSS JOIN LATERAL (
  SELECT json_agg(
           json_build_array(mention_id, cluster_id, shown.kind, shown.start_char, shown.end_char,
                            shown.head_char, shown.sentence_start, stored.sentence_end)
           ORDER BY shown.start_char, mention_id) AS mentions
  FROM chain_mentions AS shown
  JOIN mentions AS stored USING (mention_id)
  WHERE shown.document_id = article.document_id
) AS marked
WHERE marked.mentions IS NOT NULL AND (CAST(:story_id AS bigint) IS NULL OR story_id = :story_id)
ORDER BY document_id;
