"""What users ask for, as plain functions. The command line and the explorer call these."""
