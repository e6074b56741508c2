-- The merge log, judgements, and clusters over time.

CREATE OR REPLACE VIEW merge_history AS
SELECT merge.merge_id, merge.run_id, merge.round, merge.kind, merge.rule, merge.score,
       merge.kept_cluster_id, merge.absorbed_cluster_id,
       merge.left_mention_id, merge.right_mention_id,
       jsonb_build_object('rule', merge.rule) || coalesce(merge.evidence, '{}') || coalesce((
           SELECT jsonb_build_object(
               'model', min(model.name),
               'bias', min(CAST(regressor -> 'bias' AS numeric)),
               'features', jsonb_object_agg(feature.name, feature.value),
               'contributions', jsonb_object_agg(
                   feature.name,
                   round(CAST(feature.value AS numeric) * CAST(feature.weight AS numeric), 6)
               )
           )
           FROM models AS model,
                jsonb_extract_path(model.scorer, merge.scorer) AS regressor,
                ROWS FROM (
                    jsonb_array_elements_text(regressor -> 'features'),
                    jsonb_array_elements_text(regressor -> 'weights'),
                    unnest(merge.features)
                ) AS feature (name, weight, value)
           WHERE model.model_id = merge.model_id AND merge.scorer IS NOT NULL
           HAVING count(*) > 0
       ), '{}') AS evidence,
       merge.undone_by_run_id, merge.level
FROM merges AS merge;

COMMENT ON VIEW merge_history IS 'A merge of two clusters. Rows are marked as undone, never changed.';
COMMENT ON COLUMN merge_history.merge_id IS 'The merge, for `jcoref rollback merge`.';
COMMENT ON COLUMN merge_history.run_id IS 'The run that made it.';
COMMENT ON COLUMN merge_history.round IS 'Its round, from 1. A merge with no score has 0.';
COMMENT ON COLUMN merge_history.kind IS 'event or entity.';
COMMENT ON COLUMN merge_history.rule IS 'score, judgement, copy, or the name of a sieve or a link.';
COMMENT ON COLUMN merge_history.score IS 'Above 0.5. NULL for a sieve, a link or a judgement.';
COMMENT ON COLUMN merge_history.kept_cluster_id IS 'The lower ID, which lived on.';
COMMENT ON COLUMN merge_history.absorbed_cluster_id IS 'The higher ID. A rollback gives it back.';
COMMENT ON COLUMN merge_history.left_mention_id IS 'The strongest link''s end in the kept cluster.';
COMMENT ON COLUMN merge_history.right_mention_id IS 'Its end in the absorbed cluster.';
COMMENT ON COLUMN merge_history.evidence IS
    'rule; for a score model, bias, features, contributions and shared; or judgement_id.';
COMMENT ON COLUMN merge_history.undone_by_run_id IS 'The run that undid it. NULL while it stands.';
COMMENT ON COLUMN merge_history.level IS 'story within a story, link across stories.';

CREATE OR REPLACE VIEW cluster_changes AS
SELECT change_id, run_id, cluster_id, change
FROM changes
WHERE run_id NOT IN (SELECT run_id FROM run_history WHERE status = 'running');

COMMENT ON VIEW cluster_changes IS 'What a run that has ended did to a cluster.';
COMMENT ON COLUMN cluster_changes.change_id IS 'Rows only ever appear above the highest ID so far.';
COMMENT ON COLUMN cluster_changes.run_id IS 'The run.';
COMMENT ON COLUMN cluster_changes.cluster_id IS 'The cluster.';
COMMENT ON COLUMN cluster_changes.change IS 'made, grown, split, shrunk, edited, merged or removed.';

CREATE OR REPLACE VIEW judgement_history AS
SELECT judgement.judgement_id, judgement.verdict,
       ARRAY(SELECT mention_id FROM judged_mentions
             WHERE judgement_id = judgement.judgement_id AND side = 0 ORDER BY 1) AS left_mention_ids,
       ARRAY(SELECT mention_id FROM judged_mentions
             WHERE judgement_id = judgement.judgement_id AND side = 1 ORDER BY 1) AS right_mention_ids,
       judgement.merge_id, judgement.run_id, run.started_at AS judged_at,
       coalesce(judgement.actor, run.actor) AS actor, coalesce(judgement.reason, run.reason) AS reason,
       judgement.retired_by_run_id
FROM judgements AS judgement
JOIN runs AS run USING (run_id);

COMMENT ON VIEW judgement_history IS 'A person''s decision about mentions, which binds later runs.';
COMMENT ON COLUMN judgement_history.judgement_id IS 'The judgement.';
COMMENT ON COLUMN judgement_history.verdict IS 'same or different.';
COMMENT ON COLUMN judgement_history.left_mention_ids IS 'The mentions on one side.';
COMMENT ON COLUMN judgement_history.right_mention_ids IS 'The mentions on the other.';
COMMENT ON COLUMN judgement_history.merge_id IS 'The merge that it rolled back, if any.';
COMMENT ON COLUMN judgement_history.run_id IS 'The run that recorded it.';
COMMENT ON COLUMN judgement_history.judged_at IS 'When.';
COMMENT ON COLUMN judgement_history.actor IS 'Who: user@machine.';
COMMENT ON COLUMN judgement_history.reason IS 'Why, as given with --reason.';
COMMENT ON COLUMN judgement_history.retired_by_run_id IS 'The run that ended it. NULL while it binds.';

-- The functions run with their owner's rights, so that a reader of the views can call them.
CREATE OR REPLACE FUNCTION current_cluster(id bigint) RETURNS bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN coalesce(
    (SELECT chain_id FROM memberships WHERE mention_id = id),
    (SELECT member.chain_id
     FROM past_memberships AS past JOIN memberships AS member USING (mention_id)
     WHERE past.chain_id = id AND member.chain_id IS NOT NULL
     ORDER BY mention_id LIMIT 1)
);

COMMENT ON FUNCTION current_cluster IS
    'Where a cluster ID leads today: to its founding mention, else its earliest surviving one, else NULL.';

CREATE OR REPLACE FUNCTION clusters_as_of(run_id bigint) RETURNS TABLE (mention_id bigint, cluster_id bigint)
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    SELECT mention_id, chain_id FROM memberships WHERE since_run_id <= run_id
    UNION ALL
    SELECT mention_id, chain_id FROM past_memberships
    WHERE since_run_id <= run_id AND run_id < until_run_id;
END;

COMMENT ON FUNCTION clusters_as_of IS 'Each mention and its cluster, as a run left them.';
