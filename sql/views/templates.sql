-- The sentence templates of Cybulska and Vossen 2015.

CREATE OR REPLACE VIEW template_slots AS
SELECT event.mention_id AS event_mention_id, filler.slot, filler.mention_id, filler.start_char,
       filler.text, filler.lemma, filler.granularity, filler.number_clue
FROM mentions AS event
JOIN documents AS document USING (document_id)
JOIN mentions AS filler USING (document_id, sentence_start)
WHERE event.kind = 'event'
  AND event.retired_run_id IS NULL
  AND filler.retired_run_id IS NULL
  AND document.analysed_version = document.version
  AND document.state <> 'retracted';

COMMENT ON VIEW template_slots IS
  'A mention in a slot of an event mention''s template. A slot holds all of its kind in the sentence.';
COMMENT ON COLUMN template_slots.event_mention_id IS 'The event mention whose template it is.';
COMMENT ON COLUMN template_slots.slot IS 'action, time, location, human or nonhuman.';
COMMENT ON COLUMN template_slots.mention_id IS
  'The mention in the slot. The action slot holds the event itself too.';
COMMENT ON COLUMN template_slots.start_char IS 'Where it starts in the article''s text.';
COMMENT ON COLUMN template_slots.text IS 'Its words.';
COMMENT ON COLUMN template_slots.lemma IS 'The lemma of its head.';
COMMENT ON COLUMN template_slots.granularity IS
  'Its class, such as gran_city, or for an action its usual duration. NULL if unknown.';
COMMENT ON COLUMN template_slots.number_clue IS 'single or multiple. NULL if unknown.';

CREATE OR REPLACE VIEW event_templates AS
SELECT event_mention_id AS mention_id,
       min(text) FILTER (WHERE mention_id = event_mention_id) AS action,
       array_agg(text ORDER BY start_char)
         FILTER (WHERE slot = 'action' AND mention_id <> event_mention_id) AS other_actions,
       array_agg(text ORDER BY start_char) FILTER (WHERE slot = 'time') AS times,
       array_agg(text ORDER BY start_char) FILTER (WHERE slot = 'location') AS locations,
       array_agg(text ORDER BY start_char) FILTER (WHERE slot = 'human') AS humans,
       array_agg(text ORDER BY start_char) FILTER (WHERE slot = 'nonhuman') AS nonhumans
FROM template_slots
GROUP BY event_mention_id;

COMMENT ON VIEW event_templates IS
  'An event mention with the five slots of its sentence. An empty slot is NULL.';
COMMENT ON COLUMN event_templates.mention_id IS 'The event mention, as in chain_mentions.';
COMMENT ON COLUMN event_templates.action IS 'Its words.';
COMMENT ON COLUMN event_templates.other_actions IS 'The other event mentions of its sentence.';
COMMENT ON COLUMN event_templates.times IS 'The sentence''s times.';
COMMENT ON COLUMN event_templates.locations IS 'The sentence''s places.';
COMMENT ON COLUMN event_templates.humans IS 'The sentence''s people and organisations.';
COMMENT ON COLUMN event_templates.nonhumans IS 'The sentence''s other participants.';
