-- name: chains_of_clusters
-- The chain that each of these story-level clusters is in, if it still exists and is published.
SELECT cluster_id, chain_id
FROM memberships
WHERE mention_id = ANY(CAST(:ids AS bigint[])) AND cluster_id = mention_id AND chain_id IS NOT NULL;

-- name: drop_parts
DELETE FROM linked_parts WHERE cluster_id = ANY(CAST(:ids AS bigint[]));

-- name: drop_summaries
-- Remove these chains' rows, and say what each was called as a participant: an event is none.
WITH gone_events AS (
  DELETE FROM event_summaries WHERE event_id = ANY(CAST(:ids AS bigint[])) RETURNING event_id
), gone_participants AS (
  DELETE FROM participants WHERE event_id = ANY(CAST(:ids AS bigint[]))
), gone_entities AS (
  DELETE FROM entity_summaries WHERE entity_id = ANY(CAST(:ids AS bigint[]))
  RETURNING entity_id, label
)
SELECT entity_id, label FROM gone_entities
UNION ALL
SELECT event_id, NULL FROM gone_events;

-- name: cluster_members
-- The published mentions of story-level clusters, in order.
SELECT member.cluster_id, member.chain_id, mention.document_id, mention.kind, mention.form,
       mention.slot, mention.text, mention.name, mention.name_type, mention.number,
       mention.granularity
FROM memberships AS member
JOIN mentions AS mention USING (mention_id)
WHERE member.cluster_id = ANY(CAST(:ids AS bigint[])) AND member.chain_id IS NOT NULL
ORDER BY member.cluster_id, member.mention_id;

-- name: reports
-- Who published each document, and when.
SELECT document_id, story_id, published_at,
       CAST(published_at + coalesce(utc_offset_minutes, 0) * interval '1 minute' AS date),
       coalesce((SELECT independent_source FROM articles WHERE document_id = document.document_id), '')
FROM documents AS document
WHERE document_id = ANY(CAST(:ids AS bigint[]));

-- name: linked_chains
SELECT chain_id
FROM unnest(CAST(:ids AS bigint[])) AS chain (chain_id)
WHERE (SELECT true FROM linked_parts AS part WHERE part.chain_id = chain.chain_id LIMIT 1);

-- name: linked_totals
-- Add up the parts of linked chains. The parts vote on the kind, so that one story's wrong merge
-- does not turn a well-known name into an event. Plain nouns have no vote: they may be either.
WITH part AS MATERIALIZED (
  SELECT * FROM linked_parts WHERE chain_id = ANY(CAST(:ids AS bigint[]))
), totals AS (
  SELECT chain_id,
         count(*) FILTER (WHERE is_event)
           >= greatest(count(*) FILTER (WHERE NOT is_event AND names <> '{}'), 1) AS is_event,
         min(story_id) FILTER (WHERE cluster_id = chain_id) AS story_id,
         min(first_reported_at) AS first_reported_at, max(last_reported_at) AS last_reported_at,
         sum(mention_count) AS mention_count, count(DISTINCT story_id) AS story_count,
         mode() WITHIN GROUP (ORDER BY wording COLLATE "C") AS wording,
         mode() WITHIN GROUP (ORDER BY type COLLATE "C") AS type,
         mode() WITHIN GROUP (ORDER BY granularity COLLATE "C") AS granularity
  FROM part
  GROUP BY chain_id
), articles AS (
  SELECT chain_id, count(DISTINCT document_id) AS article_count
  FROM (SELECT chain_id, unnest(document_ids) AS document_id FROM part) AS listed
  GROUP BY chain_id
), sources AS (
  SELECT chain_id, count(*) AS source_count
  FROM (SELECT DISTINCT chain_id, unnest(sources) FROM part) AS listed
  GROUP BY chain_id
), name_totals AS (
  SELECT chain_id, name, sum(name_count) AS name_count
  FROM (SELECT chain_id, unnest(names) AS name, unnest(name_counts) AS name_count FROM part) AS listed
  GROUP BY chain_id, name
), names AS (
  SELECT chain_id, jsonb_object_agg(name, name_count) AS names FROM name_totals GROUP BY chain_id
)
SELECT *
FROM totals
JOIN articles USING (chain_id)
JOIN sources USING (chain_id)
LEFT JOIN names USING (chain_id);

-- name: dependent_events
-- The events with an argument that has just moved to another chain, or whose chain was renamed.
WITH member AS MATERIALIZED (
  SELECT mention_id, since_run_id FROM memberships WHERE cluster_id = ANY(CAST(:ids AS bigint[]))
), changed AS (
  SELECT mention_id FROM member WHERE since_run_id = (SELECT max(since_run_id) FROM member)
  UNION ALL
  SELECT mention_id FROM memberships WHERE chain_id = ANY(CAST(:renamed_ids AS bigint[]))
)
SELECT DISTINCT (SELECT chain_id FROM memberships WHERE mention_id = predicate_id)
FROM arguments
WHERE argument_id = ANY(ARRAY(SELECT mention_id FROM changed)) AND role NOT IN ('left', 'right');

-- name: drop_events
WITH gone_participants AS (
  DELETE FROM participants WHERE event_id = ANY(CAST(:ids AS bigint[]))
)
DELETE FROM event_summaries WHERE event_id = ANY(CAST(:ids AS bigint[])) RETURNING event_id;

-- name: event_members
-- The mentions of events, in order.
SELECT member.chain_id, mention.mention_id, mention.document_id, mention.kind, mention.form,
       mention.text, mention.head, mention.lemma, mention.name, mention.start_char,
       mention.end_char, mention.factuality, mention.date, mention.date_precision,
       mention.granularity, mention.sentence_start
FROM memberships AS member
JOIN mentions AS mention USING (mention_id)
WHERE member.chain_id = ANY(CAST(:ids AS bigint[]))
ORDER BY member.chain_id, member.mention_id;

-- name: event_arguments
-- The arguments of event mentions, each with its entity, unless it is an event itself.
SELECT argument.predicate_id, argument.role, mention.text, mention.form, mention.number,
       mention.name_type, mention.start_char, mention.end_char, entity.entity_id, entity.label,
       entity.is_named
FROM arguments AS argument
JOIN mentions AS mention ON mention.mention_id = argument.argument_id
JOIN memberships AS member ON member.mention_id = argument.argument_id
LEFT JOIN entity_summaries AS entity ON entity.entity_id = member.chain_id
WHERE argument.predicate_id = ANY(CAST(:ids AS bigint[])) AND argument.role NOT IN ('left', 'right')
ORDER BY argument.predicate_id, argument.argument_id, argument.role;

-- name: texts
-- The versions of these documents that their mentions were found in.
SELECT document.document_id, coalesce(earlier.text, document.text)
FROM documents AS document
LEFT JOIN document_versions AS earlier
  ON (earlier.document_id, earlier.version) = (document.document_id, document.analysed_version)
WHERE document.document_id = ANY(CAST(:ids AS bigint[]));
