CREATE OR REPLACE FUNCTION grant_reading(reader regrole) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  public_view name;
BEGIN
  EXECUTE format('GRANT USAGE ON SCHEMA jcoref TO %s', reader);
  FOR public_view IN SELECT viewname FROM pg_views WHERE schemaname = 'jcoref' LOOP
    EXECUTE format('GRANT SELECT ON jcoref.%I TO %s', public_view, reader);
  END LOOP;
END
$$;

COMMENT ON FUNCTION grant_reading(regrole) IS
  'Let a role read the views, but not the tables, which hold the feeds'' credentials.';
