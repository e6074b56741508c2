"""Joint entity and event coreference across news articles, kept in Postgres.

The Python API is `jcoref.api`.
"""
