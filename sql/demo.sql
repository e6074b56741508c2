-- name: stories
-- The stories, in the order in which they broke.
SELECT story_id, title, article_count, source_count
FROM story_summaries
ORDER BY first_reported_at, story_id;

-- name: events
-- The events that several independent articles report, each story's in order of their first
-- mention, with the different words that were used for them.
WITH wordings AS (
    SELECT mention.cluster_id, min(mention.text) AS text, min(mention.mention_id) AS first_id
    FROM chain_mentions AS mention
    GROUP BY mention.cluster_id, lower(mention.text)
)
SELECT event.story_id, event.event_id, event.label, event.factuality, event.happened_on,
       event.article_count,
       ARRAY(SELECT text FROM wordings WHERE cluster_id = event.event_id ORDER BY first_id) AS words
FROM event_chains AS event
WHERE event.source_count > 1 AND NOT event.is_reporting
ORDER BY event.story_id, event.event_id;

-- name: shared_entities
-- The people and organisations that are in several stories.
SELECT entity_id, label, story_count, mention_count
FROM entities
WHERE story_count > 1 AND type IN ('person', 'organisation')
ORDER BY mention_count DESC, entity_id;
