-- Advisory locks, all for one transaction. 1784901490 spells "jcor".
--   (1784901490, 0)       migrations
--   (1784901490, 1)       the writer: held for as long as a run lasts
--   (1784901490, 2)       the fence: shared by each transaction of a run
--   (1784901491, run_id)  shows that this run is alive

-- name: try_lock_writer
-- Become the one writer, if there is none.
SELECT pg_try_advisory_xact_lock(1784901490, 1);

-- name: lock_writer
-- Become the one writer, waiting in line for it.
SELECT pg_advisory_xact_lock(1784901490, 1);

-- name: limit_waiting
-- How long this transaction waits for a lock.
SELECT set_config('lock_timeout', :timeout, true);

-- name: prefer_indexes
-- A run touches few, recent rows, which are in memory. Left to itself, the planner would rather
-- scan the archive than look up a night's mentions.
SELECT set_config('seq_page_cost', '10', true), set_config('random_page_cost', '1', true);

-- name: lock_stories
-- One attempt at a time at the batch of stories that starts with this one.
SELECT pg_advisory_xact_lock(1784901492, CAST(CAST(:story_id AS bigint) % 2147483647 AS integer));

-- name: keep_open
-- The lock's transaction is idle for hours, and must end soon if its client's machine vanishes.
SELECT set_config(name, wanted.value, true)
FROM pg_settings
JOIN (
    VALUES ('idle_in_transaction_session_timeout', '0'), ('transaction_timeout', '0'),
           ('statement_timeout', '0'), ('tcp_keepalives_idle', '60'),
           ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '6')
) AS wanted (name, value) USING (name);

-- name: writer
-- The run that others are waiting for. A run in one transaction has no row to be seen yet.
SELECT run_id, command, started_at FROM run_history WHERE status = 'running';

-- name: end_orphans
-- With the writer's lock in hand, any transaction inside the fence belongs to a dead run.
SELECT pg_terminate_backend(pid)
FROM pg_locks
JOIN pg_stat_activity AS session USING (pid)
WHERE (locktype, classid, objid, objsubid) = ('advisory', 1784901490, 2, 2)
  AND session.datname = current_database()
  AND session.usename = current_user
  AND pg_locks.mode = 'ShareLock'
  AND pg_locks.granted;

-- name: close_fence
-- Wait until no transaction of an earlier run is open, and keep new ones out until the commit.
SELECT pg_advisory_xact_lock(1784901490, 2);

-- name: mark_interrupted
-- With the writer's lock in hand, a run that is still marked as running is dead.
UPDATE runs SET status = 'interrupted' WHERE status = 'running';

-- name: begin_run
-- Log a run.
INSERT INTO runs (command, arguments, actor, reason, version)
VALUES (:command, CAST(:arguments AS jsonb), :actor, :reason, :version)
RETURNING run_id;

-- name: show_alive
-- The lock that run_history looks for.
SELECT pg_advisory_xact_lock(1784901491, CAST(:run_id AS integer));

-- name: enter_fence
-- Keep the next run from starting while this transaction is open.
SELECT pg_advisory_xact_lock_shared(1784901490, 2);

-- name: is_running
-- Asked after entering the fence, in a statement of its own, so that it sees the latest commit.
SELECT EXISTS (SELECT FROM run_history WHERE run_id = :run_id AND status = 'running');

-- name: end_run
-- Close a run, unless a later one has already found it dead.
UPDATE runs
SET status = :status, finished_at = clock_timestamp(), error = :error,
    counts = counts || CAST(:counts AS jsonb)
WHERE run_id = :run_id AND status = 'running';
