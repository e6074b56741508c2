CREATE OR REPLACE VIEW story_timeline AS
SELECT story_id, event_id, label, factuality, day, happened_on, first_reported_at, mention_count,
       source_count, is_reporting, date_precision
FROM event_summaries
UNION ALL
SELECT DISTINCT part.story_id, event_id, label, factuality, day, happened_on, event.first_reported_at,
       event.mention_count, source_count, is_reporting, date_precision
FROM linked_parts AS part
JOIN event_summaries AS event ON event.event_id = part.chain_id AND event.story_id <> part.story_id;

COMMENT ON VIEW story_timeline IS 'An event in a story. Order by day, first_reported_at, event_id.';
COMMENT ON COLUMN story_timeline.story_id IS 'The story.';
COMMENT ON COLUMN story_timeline.event_id IS 'The event.';
COMMENT ON COLUMN story_timeline.label IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.factuality IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.day IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.happened_on IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.first_reported_at IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.mention_count IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.source_count IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.is_reporting IS 'As in event_chains.';
COMMENT ON COLUMN story_timeline.date_precision IS 'As in event_chains.';

CREATE OR REPLACE VIEW entity_timeline AS
SELECT participant.entity_id, participant.entity_label, participant.role, event_id, story_id, label,
       action, factuality, day, happened_on, first_reported_at, event.mention_count, source_count,
       is_reporting, date_precision
FROM event_participants AS participant
JOIN event_summaries AS event USING (event_id);

COMMENT ON VIEW entity_timeline IS
  'An event that an entity has a role in. Order by day, first_reported_at, event_id.';
COMMENT ON COLUMN entity_timeline.entity_id IS 'The entity.';
COMMENT ON COLUMN entity_timeline.entity_label IS 'The entity''s label.';
COMMENT ON COLUMN entity_timeline.role IS 'As in event_participants.';
COMMENT ON COLUMN entity_timeline.event_id IS 'The event.';
COMMENT ON COLUMN entity_timeline.story_id IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.label IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.action IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.factuality IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.day IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.happened_on IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.first_reported_at IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.mention_count IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.source_count IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.is_reporting IS 'As in event_chains.';
COMMENT ON COLUMN entity_timeline.date_precision IS 'As in event_chains.';

CREATE OR REPLACE VIEW entity_actions AS
SELECT agent.entity_id AS agent_id, agent.entity_label AS agent_label, action,
       patient.entity_id AS patient_id, patient.entity_label AS patient_label,
       event_id, factuality, day, source_count, is_reporting
FROM event_participants AS agent
JOIN event_participants AS patient USING (event_id)
JOIN event_summaries USING (event_id)
WHERE agent.role = 'arg0' AND patient.role = 'arg1' AND agent.entity_id <> patient.entity_id;

COMMENT ON VIEW entity_actions IS 'Who does what to whom: an event with its arg0 and its arg1.';
COMMENT ON COLUMN entity_actions.agent_id IS 'The entity that acts.';
COMMENT ON COLUMN entity_actions.agent_label IS 'Its label.';
COMMENT ON COLUMN entity_actions.patient_id IS 'The entity that is acted on.';
COMMENT ON COLUMN entity_actions.patient_label IS 'Its label.';
COMMENT ON COLUMN entity_actions.event_id IS 'The event.';
COMMENT ON COLUMN entity_actions.action IS 'As in event_chains.';
COMMENT ON COLUMN entity_actions.factuality IS 'As in event_chains.';
COMMENT ON COLUMN entity_actions.day IS 'As in event_chains.';
COMMENT ON COLUMN entity_actions.source_count IS 'As in event_chains.';
COMMENT ON COLUMN entity_actions.is_reporting IS 'As in event_chains.';

CREATE OR REPLACE VIEW story_entities AS
SELECT story_id, entity_id, label, type, is_named, mention_count, article_count
FROM entity_summaries
WHERE story_count = 1
UNION ALL
SELECT part.story_id, entity_id, label, entity.type, is_named,
       CAST(sum(part.mention_count) FILTER (WHERE listed.place = 1) AS integer),
       CAST(count(DISTINCT listed.document_id) AS integer)
FROM linked_parts AS part
JOIN entity_summaries AS entity ON entity.entity_id = part.chain_id AND entity.story_count > 1
CROSS JOIN unnest(part.document_ids) WITH ORDINALITY AS listed (document_id, place)
GROUP BY part.story_id, entity_id, label, entity.type, is_named;

COMMENT ON VIEW story_entities IS 'An entity in a story. Filter it by story_id or entity_id.';
COMMENT ON COLUMN story_entities.story_id IS 'The story.';
COMMENT ON COLUMN story_entities.entity_id IS 'The entity.';
COMMENT ON COLUMN story_entities.label IS 'As in entities.';
COMMENT ON COLUMN story_entities.type IS 'As in entities.';
COMMENT ON COLUMN story_entities.is_named IS 'As in entities.';
COMMENT ON COLUMN story_entities.mention_count IS 'How many mentions it has in this story.';
COMMENT ON COLUMN story_entities.article_count IS 'How many of this story''s articles mention it.';

CREATE OR REPLACE VIEW event_reports AS
SELECT event.event_id, document_id, source, published_at, title, url, copy_of, report.mention_count,
       report.first_mention_id
FROM event_summaries AS event
CROSS JOIN LATERAL (
  SELECT mention_id / 1000000 AS document_id, count(*) AS mention_count,
         min(mention_id) AS first_mention_id
  FROM memberships
  WHERE chain_id = event.event_id
  GROUP BY 1
) AS report
JOIN articles USING (document_id);

COMMENT ON VIEW event_reports IS 'An article that reports an event. Filter it by event_id.';
COMMENT ON COLUMN event_reports.event_id IS 'The event.';
COMMENT ON COLUMN event_reports.document_id IS 'The article.';
COMMENT ON COLUMN event_reports.source IS 'As in articles.';
COMMENT ON COLUMN event_reports.published_at IS 'As in articles.';
COMMENT ON COLUMN event_reports.title IS 'As in articles.';
COMMENT ON COLUMN event_reports.url IS 'As in articles.';
COMMENT ON COLUMN event_reports.copy_of IS 'As in articles.';
COMMENT ON COLUMN event_reports.mention_count IS 'How often this article mentions the event.';
COMMENT ON COLUMN event_reports.first_mention_id IS 'The lowest ID among those mentions.';

CREATE OR REPLACE VIEW entity_reports AS
SELECT entity.entity_id, entity.label AS entity_label, document_id, source, published_at, title, url,
       copy_of, article.story_id
FROM entity_summaries AS entity
CROSS JOIN LATERAL (
  -- The parts of a linked entity list its articles, which saves reading its mentions.
  SELECT unnest(document_ids) AS document_id FROM linked_parts WHERE chain_id = entity.entity_id
  UNION
  SELECT mention_id / 1000000 FROM memberships
  WHERE chain_id = entity.entity_id
    AND NOT EXISTS (SELECT FROM linked_parts WHERE chain_id = entity.entity_id)
) AS report
JOIN articles AS article USING (document_id);

COMMENT ON VIEW entity_reports IS
  'An article that mentions an entity. Filter it by entity_id or entity_label.';
COMMENT ON COLUMN entity_reports.entity_id IS 'The entity.';
COMMENT ON COLUMN entity_reports.entity_label IS 'The entity''s label.';
COMMENT ON COLUMN entity_reports.document_id IS 'The article.';
COMMENT ON COLUMN entity_reports.source IS 'As in articles.';
COMMENT ON COLUMN entity_reports.published_at IS 'As in articles.';
COMMENT ON COLUMN entity_reports.title IS 'As in articles.';
COMMENT ON COLUMN entity_reports.url IS 'As in articles.';
COMMENT ON COLUMN entity_reports.copy_of IS 'As in articles.';
COMMENT ON COLUMN entity_reports.story_id IS 'As in articles.';

CREATE OR REPLACE VIEW event_changes AS
SELECT change.run_id, change.change, event_id, story_id, label, factuality, day, mention_count,
       source_count, is_reporting
FROM changes AS change
JOIN event_summaries AS event ON event.event_id = change.cluster_id;

COMMENT ON VIEW event_changes IS
  'What a run did to an event that still exists, with the event as it is now. Filter it by run_id.';
COMMENT ON COLUMN event_changes.run_id IS 'The run.';
COMMENT ON COLUMN event_changes.change IS 'made, grown, split, shrunk or edited, as in cluster_changes.';
COMMENT ON COLUMN event_changes.event_id IS 'The event.';
COMMENT ON COLUMN event_changes.story_id IS 'As in event_chains.';
COMMENT ON COLUMN event_changes.label IS 'As in event_chains.';
COMMENT ON COLUMN event_changes.factuality IS 'As in event_chains.';
COMMENT ON COLUMN event_changes.day IS 'As in event_chains.';
COMMENT ON COLUMN event_changes.mention_count IS 'As in event_chains.';
COMMENT ON COLUMN event_changes.source_count IS 'As in event_chains.';
COMMENT ON COLUMN event_changes.is_reporting IS 'As in event_chains.';
