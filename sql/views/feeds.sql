CREATE OR REPLACE VIEW feed_health AS
SELECT feed.feed_id,
       feed.shown_url AS url,
       feed.title,
       CASE
           WHEN feed.failures > 0 THEN 'failing'
           WHEN feed.last_success_at IS NULL THEN 'new'
           WHEN feed.last_success_at - coalesce(feed.last_new_item_at, feed.added_at)
                > interval '30 days' THEN 'quiet'
           ELSE 'ok'
       END AS health,
       feed.failures,
       feed.last_error,
       feed.last_attempt_at,
       feed.last_success_at,
       feed.last_new_item_at,
       feed.retry_after,
       pages.pending AS pages_pending,
       pages.missing AS pages_missing,
       pages.last_error AS last_page_error
FROM feeds AS feed
CROSS JOIN LATERAL (
    SELECT count(*) FILTER (WHERE page_due_at IS NOT NULL) AS pending,
           count(*) FILTER (WHERE page_due_at IS NULL) AS missing,
           (array_agg(page_error ORDER BY document_id DESC))[1] AS last_error
    FROM feed_items AS item
    JOIN documents AS document USING (document_id)
    WHERE item.feed_id = feed.feed_id AND page_error IS NOT NULL AND document.state <> 'retracted'
) AS pages;

COMMENT ON VIEW feed_health IS 'A feed that jcoref follows, and how it is doing.';
COMMENT ON COLUMN feed_health.feed_id IS 'The feed.';
COMMENT ON COLUMN feed_health.url IS 'Its URL, with credentials hidden.';
COMMENT ON COLUMN feed_health.title IS 'What it calls itself.';
COMMENT ON COLUMN feed_health.health IS 'new (never fetched), ok, quiet (no new item in 30 days) or failing.';
COMMENT ON COLUMN feed_health.failures IS 'How many fetches in a row have failed.';
COMMENT ON COLUMN feed_health.last_error IS 'Why the last fetch failed. NULL if it did not.';
COMMENT ON COLUMN feed_health.last_attempt_at IS 'When it was last fetched, well or not.';
COMMENT ON COLUMN feed_health.last_success_at IS 'When it last answered as it should.';
COMMENT ON COLUMN feed_health.last_new_item_at IS 'When it last had a new or changed item.';
COMMENT ON COLUMN feed_health.retry_after IS 'Until when its server has asked to be left alone.';
COMMENT ON COLUMN feed_health.pages_pending IS 'Teasers whose page will be tried again.';
COMMENT ON COLUMN feed_health.pages_missing IS 'Teasers in the feed whose page will not be tried again.';
COMMENT ON COLUMN feed_health.last_page_error IS 'Why the newest of those pages was not had.';
