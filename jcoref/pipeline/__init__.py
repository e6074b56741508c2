"""The way from stored documents to published clusters, a wave at a time, on several cores."""
