-- name: cluster_names
-- How the entity clusters that hold a name are worded: their names, and their nouns for people.
WITH named AS (
    SELECT member.cluster_id
    FROM memberships AS member
    JOIN mentions AS mention USING (mention_id)
    WHERE member.cluster_id = ANY(CAST(:cluster_ids AS bigint[]))
    GROUP BY member.cluster_id
    HAVING bool_or(mention.form = 'proper' AND mention.name IS NOT NULL)
       AND bool_and(mention.kind = 'entity')
)
SELECT member.cluster_id, mention.mention_id, member.chain_id,
       CASE WHEN mention.form = 'proper' THEN mention.name END AS name,
       mention.name_type, mention.lemma, mention.words
FROM named
JOIN memberships AS member USING (cluster_id)
JOIN mentions AS mention USING (mention_id)
WHERE mention.form = 'proper' OR mention.slot = 'human'
ORDER BY member.cluster_id, mention.mention_id;

-- name: link_ends
-- The mentions of these clusters at which a live automatic link ends.
SELECT member.cluster_id, member.mention_id, member.chain_id
FROM memberships AS member
WHERE member.cluster_id = ANY(CAST(:cluster_ids AS bigint[]))
  AND member.chain_id IS NOT NULL
  AND coalesce(
      (SELECT true FROM merges
       WHERE right_mention_id = member.mention_id AND level = 'link'
         AND undone_by_run_id IS NULL AND rule IN ('same_name', 'listed_name') LIMIT 1),
      (SELECT true FROM merges
       WHERE left_mention_id = member.mention_id AND level = 'link'
         AND undone_by_run_id IS NULL AND rule IN ('same_name', 'listed_name') LIMIT 1)
  )
ORDER BY member.mention_id DESC;

-- name: listed_clusters
-- Those of these clusters that bear a name of the user's list.
SELECT member.cluster_id, anchor.name_key
FROM memberships AS member
JOIN name_anchors AS anchor USING (mention_id)
WHERE member.cluster_id = ANY(CAST(:cluster_ids AS bigint[])) AND anchor.listed;

-- name: names_to_look_up
-- The named mentions of these clusters, if the user has a list.
SELECT member.cluster_id, mention.mention_id, mention.name, mention.name_type
FROM memberships AS member
JOIN mentions AS mention USING (mention_id)
WHERE member.cluster_id = ANY(CAST(:cluster_ids AS bigint[]))
  AND mention.form = 'proper' AND mention.name IS NOT NULL
  AND EXISTS (SELECT FROM listed_names WHERE retired_run_id IS NULL)
ORDER BY mention.mention_id;

-- name: drop_anchors
-- Forget the anchors of these clusters, which are about to be chosen again.
DELETE FROM name_anchors AS anchor
USING memberships AS member
WHERE member.mention_id = anchor.mention_id
  AND member.cluster_id = ANY(CAST(:cluster_ids AS bigint[]));

-- name: known_anchors
-- A bounded sample of each name's live anchors: those that define its bearers, and the latest.
SELECT sample.*, mention.name, mention.name_type
FROM unnest(CAST(:name_keys AS bigint[])) AS wanted (name_key)
CROSS JOIN LATERAL (
    (SELECT anchor.*, member.chain_id
     FROM name_anchors AS anchor JOIN memberships AS member USING (mention_id)
     WHERE anchor.name_key = wanted.name_key AND anchor.defining
     ORDER BY anchor.mention_id LIMIT :defining)
    UNION
    (SELECT anchor.*, member.chain_id
     FROM name_anchors AS anchor JOIN memberships AS member USING (mention_id)
     WHERE anchor.name_key = wanted.name_key
     ORDER BY anchor.mention_id DESC LIMIT :latest)
) AS sample
JOIN mentions AS mention USING (mention_id)
ORDER BY sample.mention_id;

-- name: document_names
-- The names in these documents, the most frequent first.
SELECT document_id, name
FROM mentions
WHERE document_id = ANY(CAST(:document_ids AS bigint[])) AND retired_run_id IS NULL
  AND form = 'proper' AND name IS NOT NULL AND name_type IN ('PERSON', 'ORG', 'GPE', 'LOC', 'FAC')
GROUP BY document_id, name
ORDER BY document_id, count(*) DESC, min(mention_id);

-- name: words_after
-- The text that follows each of these mentions' heads, as ", Ore." follows "Portland".
SELECT mention.mention_id,
       substr(document.text, mention.head_char + length(mention.head) + 1, 24) AS words
FROM mentions AS mention
JOIN documents AS document USING (document_id)
WHERE mention.mention_id = ANY(CAST(:mention_ids AS bigint[]));

-- name: listed_matches
-- The live rows of the user's list that may spell one of these names.
SELECT name, type, name_key, person_key, usual_key
FROM listed_names
WHERE retired_run_id IS NULL
  AND (person_key = ANY(CAST(:keys AS bigint[])) OR usual_key = ANY(CAST(:keys AS bigint[])));

-- name: list_entries
-- The user's list, one row for each entry, with the entity that bears it.
SELECT entry.list_id AS id, entry.name, entry.type,
       ARRAY(SELECT alias.name FROM listed_names AS alias
             WHERE alias.name_key = entry.name_key AND alias.is_alias
               AND alias.retired_run_id IS NULL
             ORDER BY alias.listed_name_id) AS aliases,
       (SELECT member.chain_id
        FROM name_anchors AS anchor JOIN memberships AS member USING (mention_id)
        WHERE anchor.name_key = entry.name_key
        ORDER BY anchor.mention_id LIMIT 1) AS entity_id
FROM listed_names AS entry
WHERE entry.retired_run_id IS NULL AND NOT entry.is_alias
ORDER BY entry.list_id COLLATE "C";

-- name: retire_entries
-- Take entries off the list.
UPDATE listed_names SET retired_run_id = :run_id
WHERE retired_run_id IS NULL AND name_key = ANY(CAST(:name_keys AS bigint[]))
RETURNING person_key, usual_key;

-- name: entries_before
-- The entries that a run changed last, each with the rows that it had before that run, if any.
WITH touched AS (
    SELECT list_id FROM listed_names
    GROUP BY list_id
    HAVING max(greatest(added_run_id, retired_run_id)) = :run_id
)
SELECT touched.list_id, former.name, former.type
FROM touched
LEFT JOIN listed_names AS former
  ON former.list_id = touched.list_id AND former.retired_run_id = :run_id
ORDER BY touched.list_id, former.listed_name_id;

-- name: archive_names
-- Every name that a live mention has. Only a change to the user's list reads the whole archive.
SELECT DISTINCT name FROM mentions
WHERE form = 'proper' AND name IS NOT NULL AND retired_run_id IS NULL;

-- name: clusters_named
-- The published clusters that hold one of these names.
SELECT DISTINCT member.cluster_id
FROM mentions AS mention
JOIN memberships AS member USING (mention_id)
WHERE mention.form = 'proper' AND mention.name = ANY(CAST(:names AS text[]))
  AND member.chain_id IS NOT NULL;

-- name: automatic_links
-- The live automatic links that end in these clusters, with the name and cluster at each end.
WITH links AS (
    SELECT merge_id, rule, left_mention_id, right_mention_id FROM merges
    WHERE level = 'link' AND undone_by_run_id IS NULL AND rule IN ('same_name', 'listed_name')
)
SELECT links.merge_id, links.rule,
       left_member.cluster_id AS left_id, left_end.name AS left_name, left_end.name_type AS left_type,
       right_member.cluster_id AS right_id, right_end.name AS right_name, right_end.name_type AS right_type
FROM links
JOIN memberships AS left_member ON left_member.mention_id = links.left_mention_id
JOIN memberships AS right_member ON right_member.mention_id = links.right_mention_id
JOIN mentions AS left_end ON left_end.mention_id = links.left_mention_id
JOIN mentions AS right_end ON right_end.mention_id = links.right_mention_id
WHERE left_member.cluster_id = ANY(CAST(:cluster_ids AS bigint[]))
   OR right_member.cluster_id = ANY(CAST(:cluster_ids AS bigint[]))
ORDER BY links.merge_id;
