CREATE OR REPLACE VIEW listed_entities AS
SELECT entry.list_id, entry.name, entry.type, borne.chain_id AS entity_id
FROM listed_names AS entry
LEFT JOIN LATERAL (
    SELECT DISTINCT member.chain_id
    FROM name_anchors AS anchor
    JOIN memberships AS member USING (mention_id)
    WHERE anchor.name_key = entry.name_key
) AS borne ON true
WHERE entry.retired_run_id IS NULL AND NOT entry.is_alias;

COMMENT ON VIEW listed_entities IS 'An entry of your own list of names, with its entity. An entry has several rows only if a judgement split its entity.';
COMMENT ON COLUMN listed_entities.list_id IS 'Your ID, as in the file given to jcoref names import.';
COMMENT ON COLUMN listed_entities.name IS 'The entry''s first name in that file.';
COMMENT ON COLUMN listed_entities.type IS 'person, organisation or place. NULL if the file gives none.';
COMMENT ON COLUMN listed_entities.entity_id IS 'The entity. NULL while no article mentions it.';
