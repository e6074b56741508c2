-- name: event
SELECT event_id AS cluster_id, 'event' AS kind, label, factuality, happened_on, date_precision,
       place, granularity, story_id, first_reported_at, last_reported_at, mention_count,
       article_count, source_count
FROM event_chains
WHERE event_id = :id;

-- name: entity
SELECT entity_id AS cluster_id, 'entity' AS kind, label, type, aliases, granularity,
       first_reported_at, last_reported_at, mention_count, article_count, source_count, story_count
FROM entities
WHERE entity_id = :id;

-- name: participants
-- The participants of events, the most mentioned first in each role.
SELECT event_id, role, entity_id, entity_label, mention_count
FROM event_participants
WHERE event_id = ANY(CAST(:ids AS bigint[]))
ORDER BY event_id, role, mention_count DESC, entity_id;

-- name: reports
-- A page of a cluster's articles, with its mentions in each. A linked cluster's parts list its
-- articles. Each text is sent once: cutting a sentence out of it here would cost its whole length.
WITH reporting AS (
  SELECT unnest(document_ids) AS document_id FROM linked_parts WHERE chain_id = :id
  UNION
  SELECT mention_id / 1000000 FROM memberships
  WHERE chain_id = :id AND NOT EXISTS (SELECT FROM linked_parts WHERE chain_id = :id)
), page AS MATERIALIZED (
  SELECT document_id, source, published_at, title, url, copy_of, text, row_number() OVER (
           ORDER BY CASE WHEN :newest THEN published_at END DESC NULLS LAST, published_at, document_id
         ) AS rank
  FROM documents
  WHERE document_id = ANY(ARRAY(SELECT document_id FROM reporting))
    AND analysed_version = version AND state <> 'retracted'
  ORDER BY rank
  LIMIT :limit OFFSET :offset
)
SELECT document_id, source, published_at, title, url, copy_of, text, (
         SELECT json_agg(
                  json_build_array(mention_id, start_char, end_char, sentence_start, sentence_end)
                  ORDER BY start_char, end_char DESC)
         FROM (SELECT mention_id, chain_id FROM memberships
               WHERE mention_id BETWEEN page.document_id * 1000000
                                    AND page.document_id * 1000000 + 999999
               OFFSET 0) AS member
         JOIN mentions USING (mention_id)
         WHERE chain_id = :id
       ) AS mentions
FROM page
ORDER BY rank;

-- name: related_events
-- The other events of an event's story that share its agent or its patient, in order.
WITH related AS (
  SELECT * FROM story_timeline
  WHERE story_id = :story_id AND event_id <> :id AND mention_count > 1 AND NOT is_reporting
    AND (SELECT true FROM participants
         WHERE event_id = story_timeline.event_id AND role IN ('arg0', 'arg1')
           AND entity_id = ANY(CAST(:entity_ids AS bigint[]))
         LIMIT 1)
  ORDER BY source_count DESC, mention_count DESC, event_id
  LIMIT 10
)
SELECT * FROM related ORDER BY day, event_id;

-- name: entity_events
-- The most reported of an entity's latest thousand events, newest first.
WITH latest AS (
  SELECT DISTINCT event_id FROM participants WHERE entity_id = :id ORDER BY event_id DESC LIMIT 1000
), chosen AS (
  SELECT event_id, label, factuality, day, happened_on, date_precision, mention_count, source_count
  FROM event_chains
  WHERE event_id = ANY(ARRAY(SELECT event_id FROM latest)) AND NOT is_reporting
  ORDER BY source_count DESC, mention_count DESC, event_id DESC
  LIMIT 10
)
SELECT * FROM chosen ORDER BY day DESC NULLS LAST, event_id DESC;

-- name: entity_partners
-- Whom an entity acts on, and who acts on it, in its latest thousand events.
WITH own AS MATERIALIZED (
  SELECT event_id, role FROM participants WHERE entity_id = :id ORDER BY event_id DESC LIMIT 1000
), partner AS (
  SELECT other.role, other.entity_id, count(*) AS event_count
  FROM own
  CROSS JOIN LATERAL (SELECT * FROM participants WHERE event_id = own.event_id OFFSET 0) AS other
  WHERE (own.role, other.role) IN (('arg0', 'arg1'), ('arg1', 'arg0')) AND other.entity_id <> :id
  GROUP BY other.role, other.entity_id
), ranked AS (
  SELECT role, entity_id, label, event_count, row_number() OVER (
           PARTITION BY role ORDER BY is_named DESC, event_count DESC, mention_count DESC, entity_id
         ) AS rank
  FROM partner JOIN entities USING (entity_id)
)
SELECT role, entity_id, label, event_count FROM ranked WHERE rank <= 8 ORDER BY role, rank;

-- name: story
SELECT * FROM story_summaries WHERE story_id = :id;

-- name: story_cast
-- The entities that a story mentions most, those with a name first.
SELECT entity_id, label
FROM story_entities
WHERE story_id = :id AND mention_count > 1 AND type <> 'time'
ORDER BY is_named DESC, mention_count DESC, entity_id
LIMIT 12;

-- name: story_articles
SELECT document_id, title, source, published_at, copy_of
FROM articles
WHERE story_id = :id
ORDER BY published_at, document_id
LIMIT :limit OFFSET :offset;

-- name: event_sources
-- Who reported each of these events: one article for each source that source_count counts.
SELECT DISTINCT ON (event_id, independent_source)
       event_id, report.source, document_id, report.published_at, first_mention_id
FROM event_reports AS report
JOIN articles USING (document_id)
WHERE event_id = ANY(CAST(:ids AS bigint[]))
ORDER BY event_id, independent_source, report.copy_of IS NOT NULL, report.published_at, document_id;

-- name: article
SELECT document_id, title, source, url, published_at, story_id, copy_of, state, text,
       (SELECT title FROM story_summaries WHERE story_id = articles.story_id) AS story_title
FROM articles
WHERE document_id = :id;

-- name: article_mentions
SELECT mention_id, cluster_id, kind, start_char, end_char, head_char,
       coalesce(event.label, entity.label) AS label,
       coalesce(event.mention_count, entity.mention_count) AS mention_count,
       coalesce(event.is_reporting, false) AS is_reporting
FROM chain_mentions AS mention
LEFT JOIN event_chains AS event ON event.event_id = mention.cluster_id
LEFT JOIN entities AS entity ON entity.entity_id = mention.cluster_id
WHERE document_id = :id AND start_char >= :start AND start_char < :end
ORDER BY start_char, end_char DESC;

-- name: latest_report
SELECT count(*) AS article_count, count(DISTINCT story_id) AS story_count,
       CAST(max(published_at) FILTER (WHERE published_at <= now()) AS date) AS latest_day
FROM articles;

-- name: nights
-- What the runs of each of the last thirty days did, up to the last day that had a run.
WITH done AS (
  SELECT CAST(started_at AS date) AS day,
         sum(CAST(counts ->> 'resolved' AS bigint)) AS articles,
         sum(CAST(counts ->> 'merges' AS bigint)) AS merges
  FROM runs
  WHERE counts ? 'resolved'
  GROUP BY 1
)
SELECT day, CAST(coalesce(articles, 0) AS bigint) AS articles,
       CAST(coalesce(merges, 0) AS bigint) AS merges
FROM (SELECT max(day) - generate_series(29, 0, -1) AS day FROM done) AS calendar
LEFT JOIN done USING (day)
WHERE day IS NOT NULL
ORDER BY day;

-- name: run_stories
-- The stories that a run put the most articles in.
SELECT story.*, added
FROM (
  SELECT story_id, count(*) AS added FROM story_assignments WHERE added_run_id = :id
  GROUP BY story_id ORDER BY added DESC, story_id LIMIT 8
) AS assigned
CROSS JOIN LATERAL (SELECT * FROM story_summaries WHERE story_id = assigned.story_id OFFSET 0) AS story
ORDER BY added DESC, story_id;

-- name: run_changes
-- A run's changes as they were written: sorting a backfill's would mean reading millions. Runs
-- that add articles make a cluster of every one-off mention, and those are left out.
SELECT cluster_id, change, found.kind, found.label, found.mention_count
FROM changes
LEFT JOIN LATERAL (
  SELECT 'event' AS kind, label, mention_count FROM event_chains WHERE event_id = cluster_id
  UNION ALL
  SELECT 'entity', label, mention_count FROM entities WHERE entity_id = cluster_id
  LIMIT 1
) AS found ON true
WHERE run_id = :id
  AND (change <> 'made' OR found.mention_count > 1
       OR (SELECT NOT counts ? 'resolved' FROM runs WHERE run_id = :id))
LIMIT :limit OFFSET :offset;

-- name: feeds
-- The feeds, those in trouble first.
SELECT *, count(*) OVER () AS feed_count, count(*) FILTER (WHERE health = 'failing') OVER () AS failing
FROM feed_health
ORDER BY health <> 'failing', feed_id
LIMIT 10;
