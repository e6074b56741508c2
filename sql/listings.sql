-- A filter that is not given is NULL. Postgres plans with the values, so such a test costs nothing.
-- `= ANY(ARRAY(...))` stands for IN, which under an OR could not use an index.

-- name: entities_called
-- The entities with exactly this name or alias, or else those whose names hold its words.
WITH found AS MATERIALIZED (
  SELECT entity_id, lower(:name) IN (SELECT lower(unnest(label || aliases))) AS exact
  FROM entities
  WHERE keywords @@ plainto_tsquery('english', :name) OR label = :name
)
SELECT entity_id FROM found WHERE exact = (SELECT bool_or(exact) FROM found);

-- name: many_changes
-- After a night it is quickest to start from its changes; after a backfill, from the top of the list.
SELECT EXISTS (SELECT FROM changes WHERE run_id > :after_run ORDER BY run_id OFFSET 30000);

-- name: events
SELECT event_id, story_id, label, factuality, day, happened_on, date_precision, place,
       first_reported_at, last_reported_at, mention_count, article_count, source_count
FROM event_chains
WHERE (CAST(:text AS text) IS NULL OR keywords @@ websearch_to_tsquery('english', :text))
  AND (CAST(:entity_ids AS bigint[]) IS NULL OR event_id = ANY(ARRAY(
        SELECT event_id FROM participants WHERE entity_id = ANY(CAST(:entity_ids AS bigint[])))))
  AND (CAST(:story_id AS bigint) IS NULL OR story_id = :story_id OR event_id = ANY(ARRAY(
        SELECT chain_id FROM linked_parts WHERE story_id = :story_id)))
  AND (CAST(:after_run AS bigint) IS NULL OR CASE
        WHEN :many_changes THEN (
          SELECT true FROM changes WHERE cluster_id = event_id AND run_id > :after_run LIMIT 1)
        ELSE event_id = ANY(ARRAY(SELECT cluster_id FROM changes WHERE run_id > :after_run)) END)
  AND (CAST(:since AS date) IS NULL OR day >= :since)
  AND (CAST(:until AS date) IS NULL OR day <= :until)
  AND (CAST(:min_sources AS bigint) IS NULL OR source_count >= :min_sources)
  AND (:one_offs OR mention_count > 1)
  AND (:background OR NOT is_reporting)
ORDER BY CASE WHEN :order = 'oldest' THEN day END,
         CASE WHEN :order = 'oldest' THEN event_id END,
         CASE WHEN :order = 'newest' THEN day END DESC NULLS LAST,
         CASE WHEN :background AND CAST(:text AS text) IS NOT NULL THEN is_reporting END,
         source_count DESC, mention_count DESC, event_id
LIMIT :limit OFFSET :offset;

-- name: entities
SELECT entity_id, label, type, aliases, first_reported_at, last_reported_at, mention_count,
       article_count, source_count, story_count
FROM entities
WHERE (CAST(:text AS text) IS NULL OR keywords @@ websearch_to_tsquery('english', :text) OR label = :text)
  AND (CAST(:entity_ids AS bigint[]) IS NULL OR entity_id = ANY(ARRAY(
        SELECT DISTINCT other.entity_id
        FROM participants AS given
        JOIN participants AS other USING (event_id)
        WHERE given.entity_id = ANY(CAST(:entity_ids AS bigint[]))
          AND other.entity_id <> given.entity_id)))
  AND (CAST(:story_id AS bigint) IS NULL OR entity_id = ANY(ARRAY(
        SELECT entity_id FROM story_entities WHERE story_id = :story_id)))
  AND (CAST(:after_run AS bigint) IS NULL OR CASE
        WHEN :many_changes THEN (
          SELECT true FROM changes WHERE cluster_id = entity_id AND run_id > :after_run LIMIT 1)
        ELSE entity_id = ANY(ARRAY(SELECT cluster_id FROM changes WHERE run_id > :after_run)) END)
  AND (CAST(:since AS date) IS NULL OR last_reported_at >= CAST(:since AS date))
  AND (CAST(:until AS date) IS NULL OR first_reported_at < CAST(:until AS date) + 1)
  AND (CAST(:min_sources AS bigint) IS NULL OR source_count >= :min_sources)
  AND (:one_offs OR mention_count > 1)
  AND (:background OR type <> 'time')
ORDER BY CASE WHEN :order = 'oldest' THEN first_reported_at END,
         CASE WHEN :order = 'newest' THEN last_reported_at END DESC NULLS LAST,
         CASE WHEN CAST(:story_id AS bigint) IS NOT NULL THEN coalesce(
           (SELECT sum(part.mention_count)
            FROM linked_parts AS part
            WHERE (part.story_id, part.chain_id) = (:story_id, entity_id)),
           mention_count) END DESC,
         article_count DESC, mention_count DESC, entity_id
LIMIT :limit OFFSET :offset;

-- name: stories
-- The stories are ranked on a narrow scan, so that only those on the page are summarised.
WITH ranked AS (
  SELECT story_id, row_number() OVER (
           ORDER BY CASE WHEN :order = 'oldest' THEN min(published_at) END,
                    CASE WHEN :order = 'newest' THEN max(published_at) END DESC NULLS LAST,
                    count(DISTINCT independent_source) DESC, count(*) DESC,
                    max(published_at) DESC NULLS LAST, story_id) AS rank
  FROM articles
  WHERE story_id IS NOT NULL
    AND (CAST(:story_id AS bigint) IS NULL OR story_id = :story_id)
    AND (CAST(:text AS text) IS NULL OR story_id IN (
          SELECT story_id FROM articles
          WHERE to_tsvector('english', title) @@ websearch_to_tsquery('english', :text)
          UNION ALL
          SELECT story_id FROM search_events(:text) WHERE mention_count > 1))
    AND (CAST(:entity_ids AS bigint[]) IS NULL OR story_id IN (
          SELECT story_id FROM entity_summaries WHERE entity_id = ANY(CAST(:entity_ids AS bigint[]))
          UNION ALL
          SELECT story_id FROM linked_parts WHERE chain_id = ANY(CAST(:entity_ids AS bigint[]))))
    AND (CAST(:after_run AS bigint) IS NULL OR story_id IN (
          SELECT story_id FROM story_assignments WHERE added_run_id > :after_run))
    AND (CAST(:since AS date) IS NULL AND CAST(:until AS date) IS NULL OR story_id IN (
          SELECT story_id FROM articles
          WHERE (CAST(:since AS date) IS NULL OR published_at >= CAST(:since AS date))
            AND (CAST(:until AS date) IS NULL OR published_at < CAST(:until AS date) + 1)))
  GROUP BY story_id
  HAVING CAST(:min_sources AS bigint) IS NULL OR count(DISTINCT independent_source) >= :min_sources
  ORDER BY rank
  LIMIT :limit OFFSET :offset
)
SELECT story.*
FROM ranked
CROSS JOIN LATERAL (SELECT * FROM story_summaries WHERE story_id = ranked.story_id OFFSET 0) AS story
ORDER BY rank;
