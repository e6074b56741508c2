"""Sieves, candidates, merge rounds, pronouns and links across stories."""
