-- name: find_feed
-- The feed with this URL, whatever its user and password.
SELECT feed_id, url FROM feed_secrets WHERE key = :key;

-- name: add_feed
-- Follow a feed.
WITH feed AS (
    INSERT INTO feeds (shown_url, title) VALUES (:shown_url, :title) RETURNING feed_id
)
INSERT INTO feed_secrets (feed_id, key, url)
SELECT feed_id, :key, :url FROM feed
RETURNING feed_id;

-- name: change_credentials
-- Give a feed another user and password, and try them at the next fetch.
WITH secret AS (
    UPDATE feed_secrets SET url = :url WHERE feed_id = :feed_id
)
UPDATE feeds SET shown_url = :shown_url, retry_after = NULL WHERE feed_id = :feed_id;

-- name: named_feeds
-- The feeds that a user means by an ID, by the URL as it was typed, or by the URL as it is shown.
SELECT feed_id, shown_url
FROM feeds
JOIN feed_secrets USING (feed_id)
WHERE :name IN (CAST(feed_id AS text), shown_url) OR key = :key;

-- name: remove_feed
-- Stop following a feed. Its documents stay.
DELETE FROM feeds WHERE feed_id = :feed_id;

-- name: log_removal
-- The history names a removed feed by its URL, since its ID leads nowhere any more.
UPDATE runs SET arguments = CAST(:arguments AS jsonb) WHERE run_id = :run_id;

-- name: health
-- Every feed and how it is doing.
SELECT * FROM feed_health ORDER BY feed_id;

-- name: subscriptions
-- What it takes to fetch each feed. The one that has waited longest comes first.
SELECT feed_id, url, shown_url, etag, last_modified,
       CASE WHEN retry_after > now() THEN retry_after END AS retry_after
FROM feeds
JOIN feed_secrets USING (feed_id)
ORDER BY last_attempt_at NULLS FIRST, feed_id;

-- name: known_items
-- What the feed listed last time.
SELECT digest, document_id FROM feed_items WHERE feed_id = :feed_id;

-- name: due_pages
-- The documents whose page is to be tried again.
SELECT item.digest, item.page_attempts, document.external_id, document.url, document.title,
       document.source, document.published_at, document.utc_offset_minutes, document.metadata,
       CASE WHEN document.is_teaser THEN document.text ELSE '' END AS teaser
FROM feed_items AS item
JOIN documents AS document USING (document_id)
WHERE item.feed_id = :feed_id AND item.page_due_at <= now() AND document.state <> 'retracted'
ORDER BY item.page_due_at, item.digest;

-- name: remember_item
-- Note an item, and when to try its page again, if ever.
INSERT INTO feed_items (feed_id, digest, document_id, page_attempts, page_error, page_due_at)
VALUES (
    :feed_id, :digest, :document_id, :page_attempts, :page_error,
    now() + CAST(:page_wait AS interval)
)
ON CONFLICT (feed_id, digest) DO UPDATE
SET document_id = coalesce(excluded.document_id, feed_items.document_id),
    page_attempts = excluded.page_attempts,
    page_error = excluded.page_error,
    page_due_at = excluded.page_due_at;

-- name: forget_items
-- Items that have left the feed, unless their page is still wanted and no later item stands for it.
DELETE FROM feed_items AS item
WHERE item.feed_id = :feed_id
  AND item.digest <> ALL(CAST(:listed AS bigint[]))
  AND (
      item.page_due_at IS NULL
      OR NOT EXISTS (
          SELECT FROM documents WHERE document_id = item.document_id AND state <> 'retracted'
      )
      OR EXISTS (
          SELECT FROM feed_items AS later
          WHERE (later.feed_id, later.document_id) = (item.feed_id, item.document_id)
            AND later.digest = ANY(CAST(:listed AS bigint[]))
      )
  );

-- name: note_items
-- Saved in the transaction that stores the items, so that an ETag never hides one that was lost.
UPDATE feeds
SET etag = :etag, last_modified = :last_modified, title = coalesce(:title, title),
    last_new_item_at = CASE WHEN :has_new_items THEN now() ELSE last_new_item_at END
WHERE feed_id = :feed_id;

-- name: note_success
-- The feed answered as it should.
UPDATE feeds
SET last_attempt_at = now(), last_success_at = now(), failures = 0, last_error = NULL,
    retry_after = NULL
WHERE feed_id = :feed_id;

-- name: note_failure
-- The feed is tried again at every fetch, unless its server asked for a pause.
UPDATE feeds
SET last_attempt_at = now(), failures = failures + 1, last_error = :error,
    retry_after = now() + CAST(:pause AS interval)
WHERE feed_id = :feed_id;
