"""Why something was not fetched."""

from datetime import timedelta

from jcoref.errors import JcorefError

LONGEST_PAUSE_SECONDS = 7 * 24 * 3600  # A mistaken Retry-After must not silence a feed for ever.


class FetchError(JcorefError):
    """A URL gave nothing usable. The message is the cause, without the URL."""


class Refused(FetchError):
    """A rule or a limit forbids it, so trying again is of no use."""


class Unavailable(FetchError):
    """The server or the network is in trouble, which may pass."""

    def __init__(self, cause: str, *, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after

    @property
    def pause(self) -> timedelta | None:
        """For how long the server has asked to be left alone."""
        seconds = self.retry_after
        return timedelta(seconds=min(seconds, LONGEST_PAUSE_SECONDS)) if seconds else None


class TimedOut(Unavailable):
    """The server is too slow. To try again at once would only double the wait."""


class Postponed(Unavailable):
    """It was not tried, to spare a server that is in trouble or to finish in time."""
