"""A subreddit's feed, where Reddit still sends one."""

import re
from urllib.parse import SplitResult, urlsplit

from django.conf import settings
from selectolax.lexbor import LexborHTMLParser

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.feeds.plain import summary_text
from sources.identity import thing_at
from sources.kinds import feed, html
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Unreadable

LISTING = re.compile(r"/?(?:r/)?([\w+]{2,})(/(?:new|hot|top|rising))?/?(?:\.rss)?(?:\?.*)?")
OWN_HOST = re.compile(r"(^|\.)(reddit\.com|redd\.it)$")
CLOSED = "Reddit did not send the feed. It has closed its feeds to most readers; a bridge may still reach this one."


def clean(target: str) -> str:
    if not (listing := LISTING.fullmatch(target.strip())):
        raise RadarError("Give a subreddit, such as r/LocalLLaMA or r/LocalLLaMA/top?t=day.")
    period = re.search(r"[?&](t=[a-z]+)", target)
    return f"r/{listing[1].lower()}{listing[2] or ''}" + (f"?{period[1]}" if period else "")


def recognise(url: SplitResult) -> str | None:
    is_listing = url.path.startswith("/r/") and LISTING.fullmatch(url.path)
    return f"{url.path}?{url.query}" if is_listing and OWN_HOST.search(url.hostname or "") else None


def _address(base: str, target: str) -> str:
    path, mark, query = target.partition("?")
    return f"{base}/{path}/.rss{mark}{query}"


def _item(entry: Item) -> Item:
    """A link post stands for what it links to, so that it meets other reports of the same thing."""
    content = LexborHTMLParser(entry.html)
    link = next((html.href(anchor, entry.url) for anchor in content.css("a") if anchor.text() == "[link]"), "")
    words = content.css_first("div.md")
    entry.html = (words.html or "") if words else ""
    entry.summary = summary_text(entry.html)
    entry.original_url = "" if OWN_HOST.search(urlsplit(link).hostname or "") else link
    return entry


def read(source: Source, reply: Reply) -> Page:
    try:
        page = feed.read(source, reply)
    except Unreadable:
        raise Unreadable(CLOSED) from None
    # One link that was posted twice is one thing.
    items: dict[str, Item] = {}
    for item in map(_item, page.items):
        items.setdefault(thing_at(item.original_url or item.url).name, item)
    return Page(list(items.values()))


KIND = Kind(
    "Reddit",
    lambda source: Request(_address(settings.RADAR_REDDIT_URL, source.target)),
    read,
    pause=60,
    explain=lambda reply: CLOSED if reply.status in (401, 403, 404, 410) else "",
    hint="A subreddit, such as r/LocalLLaMA. Reddit has closed its feeds to most readers.",
    clean=clean,
    recognise=recognise,
    address=lambda target: _address("https://www.reddit.com", target),
)
