-- name: stories
-- The stories, in the order in which they broke.
SELECT story_id, title, article_count, source_count
FROM story_summaries
ORDER BY first_reported_at, story_id;

-- name: events
-- The events that several sources report, in order, with the words that were used for them and
-- their rank in their story. A label of a word or two, such as "Fire", says too little here.
SELECT story_id, event_id, label, action, factuality, day, mention_count, article_count,
       ARRAY(SELECT mode() WITHIN GROUP (ORDER BY head)
             FROM memberships JOIN mentions USING (mention_id)
             WHERE chain_id = event_id AND form <> 'pronoun'
             GROUP BY lemma ORDER BY count(*) DESC, min(mention_id)) AS words,
       row_number() OVER (
         PARTITION BY story_id ORDER BY source_count DESC, mention_count DESC, event_id) AS rank
FROM event_chains
WHERE source_count > 1 AND NOT is_reporting AND label LIKE '% % %'
ORDER BY story_id, day, event_id;

-- name: shared_entities
-- The people and organisations that are in several stories.
SELECT entity_id, label, story_count, mention_count
FROM entities
WHERE story_count > 1 AND type IN ('person', 'organisation')
ORDER BY mention_count DESC, entity_id;
