"""The merge log read back: explanations, judgements and rollback."""
