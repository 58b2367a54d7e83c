"""A Mastodon account or hashtag."""

import re
from urllib.parse import SplitResult, urlsplit

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.identity import web_address
from sources.kinds import posts
from sources.values import Kind, Request

HANDLE = re.compile(r"@?([\w.-]+)@([\w-]+(?:\.[\w-]+)+)")
PROFILE = re.compile(r"/(@[\w.-]+?|tags/[^/.]+)(?:\.rss)?/?")


def clean(target: str) -> str:
    """The address of the profile on its own server."""
    typed = target.strip()
    if handle := HANDLE.fullmatch(typed.rpartition("/")[2]):
        return f"https://{handle[2].lower()}/@{handle[1]}"
    url = urlsplit(web_address(typed))
    if profile := PROFILE.fullmatch(url.path):
        return f"{url.scheme}://{url.netloc}/{profile[1]}"
    raise RadarError("Give a Mastodon account as @name@server, or the address of a profile or a hashtag.")


def recognise(url: SplitResult) -> str | None:
    """Other sites have /@name pages too, so a bare profile is left to discovery: its page names this feed."""
    last = url.path.rpartition("/")[2]
    is_feed = url.path.startswith("/@") and url.path.endswith(".rss") and PROFILE.fullmatch(url.path)
    return url.geturl() if is_feed or (last.startswith("@") and HANDLE.fullmatch(last)) else None


def explain(reply: Reply) -> str:
    if reply.status in (401, 403):
        return "This Mastodon server shows the account's posts only to those who are logged in."
    return "This Mastodon account doesn't exist, or has been closed." if reply.status in (404, 410) else ""


KIND = Kind(
    "Mastodon",
    lambda source: Request(f"{source.target}.rss"),
    posts.read,
    explain=explain,
    hint="An account as @name@server, or the address of a profile or a hashtag.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"{target}.rss",
)
