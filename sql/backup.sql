-- name: keep_schema_still
-- No migration or restore may empty or change a table under a backup. Runs go on.
SELECT pg_advisory_xact_lock_shared(1784901490, 0);

-- name: stored_columns
-- Each table of the schema, with the columns that are not computed from others.
SELECT class.relname AS table_name, array_agg(CAST(attname AS text) ORDER BY attnum) AS columns
FROM pg_class AS class
JOIN pg_attribute ON attrelid = class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
WHERE class.relnamespace = CAST('jcoref' AS regnamespace)
  AND class.relkind = 'r'
  AND class.relname <> 'alembic_version'
GROUP BY class.relname
ORDER BY class.relname;

-- name: sequences
-- The last ID that each sequence gave out.
SELECT sequencename, last_value
FROM pg_sequences
WHERE schemaname = 'jcoref' AND last_value IS NOT NULL;

-- name: advance_sequence
-- Only ever forward, so that an ID given out after the backup is not given to something else.
SELECT setval(format('jcoref.%I', sequencename), greatest(last_value, :last_value))
FROM pg_sequences
WHERE schemaname = 'jcoref' AND sequencename = :name;

-- name: foreign_keys
-- Statements that drop and add again each key into these tables, which refer to each other in
-- circles. Checking a key once, after loading, is also much faster than row by row.
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', CAST(conrelid AS regclass), conname) AS drop_key,
       format(
           'ALTER TABLE %s ADD CONSTRAINT %I %s',
           CAST(conrelid AS regclass), conname, pg_get_constraintdef(key.oid)
       ) AS add_key
FROM pg_constraint AS key
JOIN pg_class AS target ON target.oid = key.confrelid
WHERE target.relnamespace = CAST('jcoref' AS regnamespace)
  AND target.relname = ANY(CAST(:tables AS name[]));
