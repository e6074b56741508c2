"""WordNet, the thesaurus, granularity classes and durations."""
