-- name: judgements
-- The judgements in force, with each live mention by its place in its text.
WITH side AS (
    SELECT judgement_id, side,
           jsonb_agg(jsonb_build_object(
               'sha256', encode(sha256(convert_to(document.text, 'UTF8')), 'hex'),
               'id', external_id, 'url', url, 'head', head_char, 'end', end_char,
               'text', mention.text
           ) ORDER BY mention_id) AS places
    FROM judged_mentions
    JOIN mentions AS mention USING (mention_id)
    JOIN documents AS document USING (document_id)
    WHERE mention.retired_run_id IS NULL AND analysed_version = version
    GROUP BY judgement_id, side
)
SELECT verdict, actor, reason, jsonb_build_array(one.places, other.places) AS sides
FROM judgement_history AS judgement
LEFT JOIN side AS one ON (one.judgement_id, one.side) = (judgement.judgement_id, 0)
LEFT JOIN side AS other ON (other.judgement_id, other.side) = (judgement.judgement_id, 1)
WHERE retired_by_run_id IS NULL
ORDER BY judgement.judgement_id;

-- name: pinned_stories
-- The articles that people put into each story, one that was there anyway, and one from each story
-- that they were taken out of.
WITH pin AS (
    SELECT * FROM story_assignments WHERE pinned AND retired_run_id IS NULL
), article AS NOT MATERIALIZED (
    SELECT document_id, story_id, jsonb_build_object(
        'sha256', encode(sha256(convert_to(text, 'UTF8')), 'hex'), 'id', external_id, 'url', url
    ) AS anchor
    FROM documents
), story AS (
    SELECT story_id, array_agg(document_id) AS document_ids, max(added_run_id) AS run_id
    FROM pin GROUP BY story_id
)
SELECT 'story' AS verdict, actor, reason,
       ARRAY(SELECT anchor FROM article WHERE document_id = ANY(document_ids) ORDER BY document_id)
           AS articles,
       (SELECT anchor FROM article
        WHERE article.story_id = story.story_id AND document_id <> ALL(document_ids)
        ORDER BY document_id LIMIT 1) AS beside,
       ARRAY(SELECT anchor FROM article WHERE document_id IN (
           SELECT min(document_id) FROM documents
           WHERE documents.story_id <> story.story_id AND documents.story_id IN (
               SELECT unnest(apart_from) FROM pin WHERE pin.story_id = story.story_id
           )
           GROUP BY documents.story_id
       )) AS apart_from
FROM story JOIN runs USING (run_id)
ORDER BY run_id, story_id;

-- name: labelled
-- The judged articles with their judged mentions. The labels are today's clusters.
WITH judged AS (
    SELECT document_id, jsonb_agg(jsonb_build_object(
        'start', start_char, 'end', end_char, 'kind', kind, 'cluster', CAST(cluster_id AS text)
    ) ORDER BY start_char, end_char) AS mentions
    FROM chain_mentions
    WHERE mention_id IN (
        SELECT mention_id FROM judgements JOIN judged_mentions USING (judgement_id)
        WHERE retired_by_run_id IS NULL
    )
    GROUP BY document_id
)
SELECT coalesce(external_id, CAST(document_id AS text)) AS id, url, title, source,
       published_at AS published, text, CAST(story_id AS text) AS story, mentions
FROM judged JOIN documents USING (document_id)
ORDER BY document_id;

-- name: documents_by_text
-- The resolved documents with these texts.
SELECT * FROM (
    SELECT document_id, external_id, url, encode(sha256(convert_to(text, 'UTF8')), 'hex') AS sha256
    FROM documents WHERE state = 'resolved'
) AS document
WHERE sha256 = ANY(CAST(:hashes AS text[]))
ORDER BY document_id;

-- name: mention_at
-- The live mention with this head; of two, the one that ends here.
SELECT mention_id FROM mentions
WHERE document_id = :id AND head_char = :head AND retired_run_id IS NULL
ORDER BY end_char <> :end, mention_id
LIMIT 1;

-- name: is_in_force
-- Whether this very judgement is here already.
SELECT EXISTS (
    SELECT FROM judgement_history
    WHERE judgement_id = ANY(ARRAY(
          SELECT judgement_id FROM judged_mentions WHERE mention_id = (CAST(:right AS bigint[]))[1]
      ))
      AND retired_by_run_id IS NULL AND verdict = :verdict
      AND left_mention_ids @> CAST(:left AS bigint[]) AND right_mention_ids @> CAST(:right AS bigint[])
);

-- name: target_story
-- Where some documents belong, which is NULL for a new story, and whether they are pinned there.
WITH target AS (
    SELECT (
        SELECT story_id FROM documents
        WHERE document_id = (CAST(:beside_ids AS bigint[]) || CAST(:document_ids AS bigint[]))[1]
          AND story_id NOT IN (
              SELECT story_id FROM documents WHERE document_id = ANY(CAST(:apart_ids AS bigint[]))
          )
    ) AS story_id
)
SELECT story_id, cardinality(CAST(:document_ids AS bigint[])) = (
    SELECT count(*) FROM story_assignments AS live
    WHERE document_id = ANY(CAST(:document_ids AS bigint[]))
      AND retired_run_id IS NULL AND pinned AND live.story_id = target.story_id
) AS holds
FROM target;
