-- name: register
-- Keep a model unless it is here already, and give its ID.
WITH added AS (
    INSERT INTO models (name, fingerprint, settings, scorer)
    SELECT :name, :fingerprint, CAST(:settings AS jsonb), CAST(:scorer AS jsonb)
    WHERE NOT EXISTS (SELECT FROM models WHERE fingerprint = :fingerprint)
    RETURNING model_id
)
SELECT model_id FROM added
UNION ALL
SELECT model_id FROM models WHERE fingerprint = :fingerprint;

-- name: rules
-- What the rounds need of a model.
SELECT settings, scorer FROM models WHERE model_id = :model_id;
