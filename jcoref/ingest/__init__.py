"""Feeds and files become documents."""
