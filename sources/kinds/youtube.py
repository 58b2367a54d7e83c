"""A YouTube channel or playlist."""

import re
from urllib.parse import SplitResult, urlsplit

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.kinds import feed, paging
from sources.values import Kind, Request

HOSTS = ("youtube.com", "www.youtube.com", "m.youtube.com")
CHANNEL = re.compile(r"UC[\w-]{22}")
PLAYLIST = re.compile(r"(PL|UU|OL|FL)[\w-]{10,}")
# A page names many channels. These say whose page or video it is.
OWNER = re.compile(rb'(?:videos\.xml\?channel_id=|"externalChannelId":")(UC[\w-]{22})')


def clean(target: str) -> str:
    if CHANNEL.fullmatch(target.strip()) or PLAYLIST.fullmatch(target.strip()):
        return target.strip()
    raise RadarError("Paste the address of a channel, a playlist or a video, or give a channel's id (UC…).")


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


def channel_on(reply: Reply) -> str | None:
    """The channel that a page belongs to, if that is one of YouTube's."""
    host = urlsplit(reply.url).hostname
    if host not in (*HOSTS, "consent.youtube.com"):
        return None
    if owner := OWNER.search(reply.body):
        return owner[1].decode()
    raise RadarError(
        "YouTube did not say whose page that is. On the channel's page, press “more”, “Share channel” and "
        "“Copy channel ID”. Then choose the kind “YouTube channel” and paste the id."
    )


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
    hint="A channel's or a playlist's address or id. In an id, write UULF in place of UC to leave out Shorts.",
    clean=clean,
    recognise=recognise,
    address=lambda target: _address("https://www.youtube.com", target),
)
