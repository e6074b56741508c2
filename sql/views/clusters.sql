CREATE OR REPLACE VIEW chain_mentions AS
SELECT mention.mention_id, member.chain_id AS cluster_id,
       CASE WHEN event.event_id IS NULL THEN 'entity' ELSE 'event' END AS kind,
       mention.document_id, mention.start_char, mention.end_char, mention.head_char, mention.text,
       substr(document.text, sentence_start + 1, sentence_end - sentence_start) AS sentence,
       mention.sentence_start, mention.form, mention.factuality
FROM memberships AS member
JOIN mentions AS mention USING (mention_id)
JOIN documents AS document USING (document_id)
LEFT JOIN event_summaries AS event ON event.event_id = member.chain_id
WHERE member.chain_id IS NOT NULL
  AND document.analysed_version = document.version
  AND document.state <> 'retracted';

COMMENT ON VIEW chain_mentions IS
  'A mention of an event or an entity, also one that is alone in its cluster.';
COMMENT ON COLUMN chain_mentions.mention_id IS 'The mention.';
COMMENT ON COLUMN chain_mentions.cluster_id IS
  'Its event_id or entity_id. current_cluster(id) says where an old ID leads.';
COMMENT ON COLUMN chain_mentions.kind IS 'The cluster''s kind: event or entity.';
COMMENT ON COLUMN chain_mentions.document_id IS 'Its article.';
COMMENT ON COLUMN chain_mentions.start_char IS
  'Where it starts in articles.text, in code points from 0.';
COMMENT ON COLUMN chain_mentions.end_char IS 'Where it ends, excluded.';
COMMENT ON COLUMN chain_mentions.head_char IS 'Where its head word starts.';
COMMENT ON COLUMN chain_mentions.text IS 'Its words.';
COMMENT ON COLUMN chain_mentions.sentence IS 'The sentence that it stands in.';
COMMENT ON COLUMN chain_mentions.sentence_start IS 'Where that sentence starts in articles.text.';
COMMENT ON COLUMN chain_mentions.form IS 'verbal, proper, common or pronoun.';
COMMENT ON COLUMN chain_mentions.factuality IS
  'What this one mention says of an event: asserted, denied or possible.';

CREATE OR REPLACE VIEW event_chains AS
SELECT event_id, story_id, label, factuality, happened_on, first_reported_at, last_reported_at,
       mention_count, article_count, source_count, date_precision, day, action, place, granularity,
       is_reporting, to_tsvector('english', label || ' ' || other_words) AS keywords
FROM event_summaries;

COMMENT ON VIEW event_chains IS
  'An event: all the mentions of one thing that happened, is denied or may happen.';
COMMENT ON COLUMN event_chains.event_id IS 'The event''s cluster ID.';
COMMENT ON COLUMN event_chains.story_id IS
  'Its story; for an event linked across stories, that of its first mention.';
COMMENT ON COLUMN event_chains.label IS
  'A headline for it, such as "AMD acquires ATI" or "Smith does not resign".';
COMMENT ON COLUMN event_chains.factuality IS
  'asserted, denied or possible. Later reports weigh more than earlier ones.';
COMMENT ON COLUMN event_chains.happened_on IS
  'When the articles say that it happened. NULL if they do not say.';
COMMENT ON COLUMN event_chains.first_reported_at IS
  'When its earliest article was published. NULL if none has a date.';
COMMENT ON COLUMN event_chains.last_reported_at IS 'When its latest article was published.';
COMMENT ON COLUMN event_chains.mention_count IS 'How many mentions it has.';
COMMENT ON COLUMN event_chains.article_count IS 'How many articles mention it, copies included.';
COMMENT ON COLUMN event_chains.source_count IS
  'How many independent sources mention it. A copy counts as its original.';
COMMENT ON COLUMN event_chains.date_precision IS
  'How exact happened_on is: day, week, month, season or year.';
COMMENT ON COLUMN event_chains.day IS
  'Its place on a timeline: happened_on, or else the day it was first reported.';
COMMENT ON COLUMN event_chains.action IS 'The verb or noun that names it, in its dictionary form.';
COMMENT ON COLUMN event_chains.place IS 'Where it happened. NULL if the articles name no place.';
COMMENT ON COLUMN event_chains.granularity IS
  'How long such an event lasts, from seconds to decades.';
COMMENT ON COLUMN event_chains.is_reporting IS
  'Whether it only attributes words or thoughts to someone, as "said" does.';
COMMENT ON COLUMN event_chains.keywords IS
  'Its words, for indexed search: keywords @@ websearch_to_tsquery(''english'', ...).';

CREATE OR REPLACE VIEW entities AS
SELECT entity_id, label, type, granularity, mention_count, article_count, story_count, source_count,
       first_reported_at, last_reported_at, is_named, coalesce(aliases, '{}') AS aliases,
       to_tsvector('english', label || ' ' || other_words) AS keywords
FROM entity_summaries;

COMMENT ON VIEW entities IS
  'An entity: all the mentions of one person, organisation, place or thing.';
COMMENT ON COLUMN entities.entity_id IS 'The entity''s cluster ID.';
COMMENT ON COLUMN entities.label IS 'Its best name, or else the words most used for it.';
COMMENT ON COLUMN entities.type IS
  'person, organisation, group (a nationality, a party, "the crew"), place, time or other.';
COMMENT ON COLUMN entities.granularity IS 'Its class in the granularity ontology.';
COMMENT ON COLUMN entities.mention_count IS 'How many mentions it has.';
COMMENT ON COLUMN entities.article_count IS 'How many articles mention it, copies included.';
COMMENT ON COLUMN entities.story_count IS 'How many stories mention it.';
COMMENT ON COLUMN entities.source_count IS
  'How many independent sources mention it. A copy counts as its original.';
COMMENT ON COLUMN entities.first_reported_at IS
  'When its earliest article was published. NULL if none has a date.';
COMMENT ON COLUMN entities.last_reported_at IS 'When its latest article was published.';
COMMENT ON COLUMN entities.is_named IS 'Whether label is a proper name.';
COMMENT ON COLUMN entities.aliases IS 'Its other names, the most frequent first; at most 20.';
COMMENT ON COLUMN entities.keywords IS
  'Its words, for indexed search: keywords @@ websearch_to_tsquery(''english'', ...).';

CREATE OR REPLACE VIEW event_participants AS
SELECT participant.event_id, participant.role, participant.entity_id,
       entity.label AS entity_label, participant.mention_count
FROM participants AS participant
LEFT JOIN entity_summaries AS entity USING (entity_id);

COMMENT ON VIEW event_participants IS 'An entity''s role in an event.';
COMMENT ON COLUMN event_participants.event_id IS 'The event.';
COMMENT ON COLUMN event_participants.role IS
  'arg0 (who does it), arg1 (to whom or what), arg2 (a third party), time or location.';
COMMENT ON COLUMN event_participants.entity_id IS 'The entity.';
COMMENT ON COLUMN event_participants.entity_label IS 'The entity''s label.';
COMMENT ON COLUMN event_participants.mention_count IS
  'How many of the event''s mentions give it this role.';
