CREATE OR REPLACE VIEW run_history AS
SELECT run.run_id,
       run.command,
       -- A live run holds an advisory lock, which Postgres releases when its process dies.
       CASE
           WHEN run.status <> 'running' THEN run.status
           WHEN EXISTS (
               SELECT FROM pg_locks
               WHERE (locktype, classid, objsubid) = ('advisory', 1784901491, 2)
                 AND CAST(objid AS bigint) = run.run_id
                 AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
           ) THEN 'running'
           ELSE 'interrupted'
       END AS status,
       run.started_at,
       run.finished_at,
       run.actor,
       run.reason,
       run.arguments,
       run.counts,
       run.error,
       model.name AS model,
       model.fingerprint AS model_version,
       run.version AS jcoref_version,
       run.undone_by_run_id
FROM runs AS run
LEFT JOIN models AS model USING (model_id);

COMMENT ON VIEW run_history IS 'A run: one command that changed the database.';
COMMENT ON COLUMN run_history.run_id IS 'The run. Later runs have higher IDs.';
COMMENT ON COLUMN run_history.command IS 'What was run, such as run, ingest or rollback merge.';
COMMENT ON COLUMN run_history.status IS 'running, finished, failed or interrupted.';
COMMENT ON COLUMN run_history.started_at IS 'When it began.';
COMMENT ON COLUMN run_history.finished_at IS 'When it ended. NULL while it runs, or if it was killed.';
COMMENT ON COLUMN run_history.actor IS 'Who ran it: user@machine.';
COMMENT ON COLUMN run_history.reason IS 'Why, as given with --reason.';
COMMENT ON COLUMN run_history.arguments IS 'What it was called with. Credentials are hidden.';
COMMENT ON COLUMN run_history.counts IS 'What it did, such as documents added and merges made.';
COMMENT ON COLUMN run_history.error IS 'Why it failed.';
COMMENT ON COLUMN run_history.model IS 'The name of the model that it resolved with, if any.';
COMMENT ON COLUMN run_history.model_version IS 'The fingerprint of that model''s files.';
COMMENT ON COLUMN run_history.jcoref_version IS 'The version of jcoref that ran it.';
COMMENT ON COLUMN run_history.undone_by_run_id IS 'The run that rolled this one back, if any.';
