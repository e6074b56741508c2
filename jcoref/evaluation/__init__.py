"""Labelled corpora, coreference metrics and the scoring of models."""
