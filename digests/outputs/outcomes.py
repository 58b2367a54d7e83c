"""How a send can go wrong. Any other `RadarError` is a failure that waiting won't mend."""

from typing import Any

from radar_site.core.errors import RadarError
from radar_site.core.fetch import FetchError, Refused, Reply, Unreachable, fetch, retry_after


class Later(RadarError):
    """It was not delivered, and may be at another try."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds or 0


class Uncertain(RadarError):
    """It may have been delivered."""


def request(service: str, url: str, **options: Any) -> Reply:
    """A reply that is not worth a retry, though it may be a refusal."""
    try:
        reply = fetch(url, configured=True, **options)
    except Refused:
        raise
    except Unreachable as error:
        raise Later(str(error)) from error
    except FetchError as error:
        raise Uncertain(f"{error} It may have arrived.") from error
    if reply.status in (408, 429) or reply.status >= 500 or (reply.status == 403 and retry_after(reply) is not None):
        raise Later(f"{service} answered {reply.status}.", retry_after(reply))
    return reply


def require_ok(service: str, reply: Reply) -> Reply:
    if not reply.ok:
        raise RadarError(f"{service} answered {reply.status}: {reply.body[:200].decode(errors='replace')}")
    return reply
