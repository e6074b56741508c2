"""The errors that jcoref reports to its users."""


class JcorefError(Exception):
    """Something failed for a cause that the message names. The command line exits with 1."""


class UsageError(JcorefError):
    """The call itself is wrong. The command line exits with 2."""


class BusyError(JcorefError):
    """Another command is changing the database."""


class NotFoundError(JcorefError):
    """An ID names nothing, or nothing any more."""
