-- name: last_good_run
-- The latest run that resolved all that waited, and was not rolled back.
SELECT run_id, finished_at, now() - finished_at AS age
FROM runs
WHERE command IN ('run', 'resolve') AND status = 'finished' AND undone_by_run_id IS NULL
ORDER BY run_id DESC
LIMIT 1;

-- name: last_run
-- The latest attempt at the main job, however it ended.
SELECT run_id, status, error
FROM run_history
WHERE command IN ('run', 'resolve')
ORDER BY run_id DESC
LIMIT 1;

-- name: states
-- How many documents are in each state.
SELECT state, count(*) FROM documents GROUP BY state;

-- name: size
-- What the archive holds, and the disk that its schema takes.
SELECT (SELECT count(DISTINCT story_id) FROM documents) AS stories,
       (SELECT CAST(sum(pg_total_relation_size(oid)) AS bigint) FROM pg_class
        WHERE relnamespace = CAST('jcoref' AS regnamespace) AND relkind = 'r') AS size_bytes;

-- name: feeds
-- How many feeds there are, and how long it is since any of them answered.
SELECT count(*) AS feeds, now() - coalesce(max(last_success_at), min(added_at)) AS silence
FROM feeds;

-- name: failing_feeds
-- The feeds whose last fetch failed, the longest failing first.
SELECT feed_id, url, failures, last_success_at, last_error
FROM feed_health
WHERE health = 'failing'
ORDER BY failures DESC, feed_id;
