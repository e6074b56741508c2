"""Documents are grouped into stories."""
