-- Mentions, events and entities.

CREATE OR REPLACE VIEW chain_mentions AS
SELECT mention.mention_id, member.chain_id AS cluster_id,
       CASE WHEN event.event_id IS NULL THEN 'entity' ELSE 'event' END AS kind,
       mention.document_id, mention.start_char, mention.end_char, mention.head_char, mention.text,
       substr(document.text, mention.sentence_start + 1, mention.sentence_end - mention.sentence_start)
         AS sentence,
       mention.sentence_start, mention.form, mention.factuality
FROM memberships AS member
JOIN mentions AS mention USING (mention_id)
JOIN documents AS document USING (document_id)
LEFT JOIN event_summaries AS event ON event.event_id = member.chain_id
WHERE member.chain_id IS NOT NULL
  AND document.analysed_version = document.version
  AND document.state <> 'retracted';

CREATE OR REPLACE VIEW event_chains AS
SELECT event_id, story_id, label, factuality, happened_on, first_reported_at, last_reported_at,
       mention_count, article_count, source_count, action, place, date_precision, granularity,
       is_reporting, to_tsvector('english', label || ' ' || other_words) AS keywords
FROM event_summaries;

CREATE OR REPLACE VIEW entities AS
SELECT entity_id, label, type, granularity, mention_count, article_count, story_count, source_count,
       first_reported_at, last_reported_at, is_named, coalesce(aliases, '{}') AS aliases,
       to_tsvector('english', label || ' ' || other_words) AS keywords
FROM entity_summaries;

CREATE OR REPLACE VIEW event_participants AS
SELECT participant.event_id, participant.role, participant.entity_id,
       entity.label AS entity_label, participant.mention_count
FROM participants AS participant
LEFT JOIN entity_summaries AS entity USING (entity_id);
