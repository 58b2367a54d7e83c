"""The one way out over HTTP: guarded, limited in size and time, and subject to the kill switch."""

from radar_site.core.fetch.body import unpacked
from radar_site.core.fetch.client import fetch, github_headers
from radar_site.core.fetch.errors import FetchError, Refused, Unreachable
from radar_site.core.fetch.guard import permitted_address
from radar_site.core.fetch.reply import Reply, as_text, retry_after

__all__ = [
    "FetchError",
    "Refused",
    "Reply",
    "Unreachable",
    "as_text",
    "fetch",
    "github_headers",
    "permitted_address",
    "retry_after",
    "unpacked",
]
