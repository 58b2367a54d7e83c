"""A YouTube channel or playlist."""

import re
from urllib.parse import SplitResult

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.kinds import feed, paging
from sources.values import Kind, Request

HOSTS = ("youtube.com", "www.youtube.com", "m.youtube.com")
CHANNEL = re.compile(r"UC[\w-]{22}")
PLAYLIST = re.compile(r"(PL|UU|OL|FL)[\w-]{10,}")


def clean(target: str) -> str:
    if CHANNEL.fullmatch(target.strip()) or PLAYLIST.fullmatch(target.strip()):
        return target.strip()
    raise RadarError("Give a channel's or a playlist's id. Or paste its address, and let Radar find the kind.")


def recognise(url: SplitResult) -> str | None:
    """An address with only a handle needs its page to be fetched, which names the feed."""
    if url.hostname not in HOSTS:
        return None
    match url.path.strip("/").split("/"):
        case ["channel", channel, *_]:
            return channel
        case ["playlist"] | ["feeds", "videos.xml"]:
            ids = (paging.parameter(url.geturl(), name) for name in ("channel_id", "playlist_id", "list"))
            return next(filter(None, ids), None)
    return None


def _address(base: str, target: str) -> str:
    return f"{base}/feeds/videos.xml?{'channel' if CHANNEL.fullmatch(target) else 'playlist'}_id={target}"


def explain(reply: Reply) -> str:
    if reply.status in (404, 410, 500):
        return "YouTube did not send the feed. That happens to good channels too, for days, so Radar keeps trying."
    return ""


KIND = Kind(
    "YouTube channel",
    lambda source: Request(_address(settings.RADAR_YOUTUBE_URL, source.target)),
    feed.read,
    explain=explain,
    gone_is_final=False,
    hint="A channel's id (UC…) or a playlist's. Write UULF in place of UC to leave out Shorts.",
    clean=clean,
    recognise=recognise,
    address=lambda target: _address("https://www.youtube.com", target),
)
