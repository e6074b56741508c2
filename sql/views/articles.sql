-- Articles and stories.

CREATE OR REPLACE VIEW reports AS
SELECT document.document_id, document.story_id, document.published_at,
       coalesce(lower(original.source), 'article ' || original.document_id) AS independent_source
FROM documents AS document
JOIN documents AS original ON original.document_id = coalesce(document.copy_of, document.document_id);

CREATE OR REPLACE VIEW articles AS
SELECT document_id, external_id, url, title, source, published_at, story_id, copy_of, text, metadata,
       (SELECT independent_source FROM reports WHERE reports.document_id = document.document_id),
       state, added_run_id
FROM documents AS document
WHERE state <> 'retracted';

CREATE OR REPLACE VIEW story_summaries AS
SELECT story.story_id,
       (SELECT coalesce(title, left(split_part(text, E'\n', 1), 120))
        FROM articles
        WHERE articles.story_id = story.story_id
        ORDER BY copy_of IS NOT NULL, title IS NULL, published_at, document_id
        LIMIT 1) AS title,
       total.*
FROM stories AS story
CROSS JOIN LATERAL (
  SELECT min(published_at) AS first_reported_at, max(published_at) AS last_reported_at,
         count(*) AS article_count,
         CASE WHEN count(*) = 1 THEN 1 ELSE count(DISTINCT independent_source) END AS source_count
  FROM articles
  WHERE articles.story_id = story.story_id
) AS total
WHERE total.article_count > 0;

CREATE OR REPLACE VIEW rejected_inputs AS
SELECT run_id, origin, reason FROM rejections;
