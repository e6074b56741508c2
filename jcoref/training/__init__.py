"""Fitting models, through the same features and the same loop as resolution."""
