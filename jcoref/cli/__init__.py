"""The command line: options in, one call to a job, results out."""
