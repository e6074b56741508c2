-- name: prepare_transaction
-- Settings last one transaction, because session state does not survive a connection pooler.
SELECT set_config('search_path', 'jcoref', true),
       set_config('jit', 'off', true),
       set_config('TimeZone', 'UTC', true),
       -- The driver reads dates and intervals only in these styles.
       set_config('DateStyle', 'ISO, MDY', true),
       set_config('IntervalStyle', 'postgres', true);

-- name: has_revision
-- Whether a migration was ever run here. The catalog is read as a table, so that it is fresh.
SELECT EXISTS (
    SELECT FROM pg_tables WHERE (schemaname, tablename) = ('jcoref', 'alembic_version')
);

-- name: revision
-- The last migration that was run.
SELECT version_num FROM jcoref.alembic_version;

-- name: lock_migrations
-- Commands that meet an empty database at the same time set it up one after the other.
SELECT pg_advisory_xact_lock(1784901490, 0);

-- name: describe_server
-- What decides whether jcoref can live here.
SELECT CAST(current_setting('server_version_num') AS integer) / 10000 AS version,
       current_setting('server_encoding') AS encoding,
       current_database() AS name,
       quote_ident(current_user) AS role,
       own.oid IS NOT NULL AS has_schema,
       coalesce(
           has_schema_privilege(own.oid, 'CREATE'),
           has_database_privilege(current_database(), 'CREATE')
       ) AS may_create
FROM (SELECT) AS one_row
LEFT JOIN pg_namespace AS own ON own.nspname = 'jcoref';

-- name: create_schema
-- Only run when it is missing: IF NOT EXISTS would ask for the right to create it all the same.
CREATE SCHEMA jcoref;
