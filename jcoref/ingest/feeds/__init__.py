"""Fetching feeds and their pages: politely, within limits, and only from where is safe."""
