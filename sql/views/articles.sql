CREATE OR REPLACE VIEW articles AS
SELECT document_id, external_id, url, title, source, published_at, story_id, copy_of, text, metadata,
       CASE
         WHEN copy_of IS NULL THEN coalesce(regexp_replace(lower(source), '^www\.', ''), 'article ' || document_id)
         ELSE (SELECT coalesce(regexp_replace(lower(original.source), '^www\.', ''), 'article ' || original.document_id)
               FROM documents AS original
               WHERE original.document_id = document.copy_of)
       END AS independent_source,
       state, added_run_id
FROM documents AS document
WHERE state <> 'retracted';

COMMENT ON VIEW articles IS 'The current version of a document, resolved yet or not, copies too.';
COMMENT ON COLUMN articles.document_id IS 'The article. It keeps this ID when it is edited.';
COMMENT ON COLUMN articles.external_id IS 'The id that it came with.';
COMMENT ON COLUMN articles.url IS 'Its address.';
COMMENT ON COLUMN articles.title IS 'Its headline.';
COMMENT ON COLUMN articles.source IS 'Who published it: as given, or else the host of its URL.';
COMMENT ON COLUMN articles.published_at IS 'When it was published. NULL if that is unknown.';
COMMENT ON COLUMN articles.story_id IS 'Its story. NULL until it has one.';
COMMENT ON COLUMN articles.copy_of IS
  'The article that it repeats, as with wire copy. NULL for an original.';
COMMENT ON COLUMN articles.text IS
  'The headline and the body. Offsets count its code points from 0.';
COMMENT ON COLUMN articles.metadata IS 'The other fields that it came with.';
COMMENT ON COLUMN articles.independent_source IS
  'What source counts count: the original''s source in lower case, less "www.", or "article ID" if it has none.';
COMMENT ON COLUMN articles.state IS
  'resolved; waiting (new, admitted, analysed, paired, settled); or set aside (held, foreign, failed).';
COMMENT ON COLUMN articles.added_run_id IS 'The run that stored it.';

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
         count(*) AS article_count, count(DISTINCT independent_source) AS source_count
  FROM articles
  WHERE articles.story_id = story.story_id
) AS total
WHERE total.article_count > 0;

COMMENT ON VIEW story_summaries IS
  'A story: the articles about one happening and what follows from it.';
COMMENT ON COLUMN story_summaries.story_id IS
  'The story. current_story(id) says where an old ID leads.';
COMMENT ON COLUMN story_summaries.title IS 'The headline of its earliest original article.';
COMMENT ON COLUMN story_summaries.first_reported_at IS
  'When its earliest article was published. NULL if none has a date.';
COMMENT ON COLUMN story_summaries.last_reported_at IS 'When its latest article was published.';
COMMENT ON COLUMN story_summaries.article_count IS 'How many articles it has, copies included.';
COMMENT ON COLUMN story_summaries.source_count IS
  'How many independent sources report it. A copy counts as its original.';

CREATE OR REPLACE VIEW rejected_inputs AS
SELECT run_id, origin, reason FROM rejections;

COMMENT ON VIEW rejected_inputs IS 'An input that was not taken.';
COMMENT ON COLUMN rejected_inputs.run_id IS 'The run that met it.';
COMMENT ON COLUMN rejected_inputs.origin IS 'The file and line, or the URL.';
COMMENT ON COLUMN rejected_inputs.reason IS 'What was wrong with it.';
