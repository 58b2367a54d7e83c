"""A Bluesky profile's own posts."""

import re
from urllib.parse import SplitResult, unquote

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.kinds import posts
from sources.values import Kind, Request


def clean(target: str) -> str:
    handle = target.strip().removeprefix("@").lower()
    if not re.fullmatch(r"[a-z\d-]+(\.[a-z\d-]+)+|did:[a-z]+:[\w.:-]+", handle):
        raise RadarError("Give a Bluesky handle in full, such as name.bsky.social.")
    return handle


def recognise(url: SplitResult) -> str | None:
    profile = re.fullmatch(r"/profile/([^/]+)(/rss|/post/\w+)?/?", url.path)
    return unquote(profile[1]) if profile and url.hostname == "bsky.app" else None


def explain(reply: Reply) -> str:
    if reply.status == 403:
        return "This Bluesky profile is hidden from those who are not logged in."
    return "Bluesky has no such profile. Its handle may have changed." if reply.status in (400, 404) else ""


KIND = Kind(
    "Bluesky",
    lambda source: Request(f"{settings.RADAR_BLUESKY_URL}/profile/{source.target}/rss"),
    posts.read,
    explain=explain,
    hint="A handle, such as name.bsky.social.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"https://bsky.app/profile/{target}/rss",
)
