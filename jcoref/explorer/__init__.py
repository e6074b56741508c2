"""The browser interface. Like the command line, it only calls jobs and shows their results."""
