CREATE OR REPLACE FUNCTION jcoref.current_story(id bigint) RETURNS bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE SECURITY DEFINER SET search_path = jcoref, pg_temp
AS $$
    SELECT coalesce(
        (SELECT member.story_id FROM documents AS member WHERE member.story_id = $1 LIMIT 1),
        (
            SELECT former.story_id
            FROM story_assignments AS past
            JOIN documents AS former USING (document_id)
            WHERE past.story_id = $1 AND former.story_id IS NOT NULL
            GROUP BY former.story_id
            ORDER BY max(past.retired_run_id) DESC, count(*) DESC, former.story_id
            LIMIT 1
        )
    )
$$;

COMMENT ON FUNCTION jcoref.current_story(bigint) IS
    'Where a story ID leads today: to itself while it has articles, else to the story that holds most of the articles that left it last, else to NULL.';
