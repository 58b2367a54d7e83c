"""What GitHub's two kinds have in common."""

from contextlib import suppress

from django.conf import settings

from radar_site.core.fetch import FetchError, Reply, github_headers
from sources.kinds import paging
from sources.values import Request

HOSTS = ("github.com", "www.github.com")


def next_page(reply: Reply) -> Request | None:
    url = paging.next_link(reply, settings.RADAR_GITHUB_API_URL)
    return Request(url, github_headers()) if url else None


def explain(reply: Reply) -> str:
    if reply.status == 401:
        return "GitHub refused RADAR_GITHUB_TOKEN. It may have expired: make a new one, or remove the setting."
    if reply.status == 404:
        return "GitHub has no such repository, or it is private."
    if reply.status == 422:
        with suppress(FetchError, LookupError, TypeError):
            return f"GitHub refused the search: {reply.json()['errors'][0]['message']:.200}"
        return "GitHub refused the search. Check its spelling and qualifiers."
    if reply.status == 429 or (reply.status == 403 and b"rate limit" in reply.body.lower()):
        advice = "" if settings.RADAR_GITHUB_TOKEN else " Setting RADAR_GITHUB_TOKEN raises the limit."
        return f"GitHub's rate limit was reached. Radar will try again by itself.{advice}"
    return ""
