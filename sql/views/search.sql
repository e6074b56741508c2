-- Postgres folds a function of one SELECT into the calling query, whose filters then use indexes.

CREATE OR REPLACE FUNCTION search_events(words text) RETURNS SETOF event_chains
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT * FROM jcoref.event_chains WHERE keywords @@ websearch_to_tsquery('english', words)
$$;

COMMENT ON FUNCTION search_events(text) IS
  'The events whose mentions and participants hold all these words, by their stems. OR and -word work.';

CREATE OR REPLACE FUNCTION search_entities(words text) RETURNS SETOF entities
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT * FROM jcoref.entities WHERE keywords @@ websearch_to_tsquery('english', words)
$$;

COMMENT ON FUNCTION search_entities(text) IS
  'The entities whose label and aliases hold all these words. OR and -word work.';
