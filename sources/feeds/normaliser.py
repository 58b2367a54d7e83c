"""Turn the fields that a reader found into items."""

from urllib.parse import urlsplit

from radar_site.core.text import one_line
from sources.feeds.dates import read_date
from sources.feeds.plain import shortened, summary_text, title_text
from sources.feeds.raw import RawEntry, RawFeed, in_good_time
from sources.identity import as_given, digest, web_link
from sources.values import Item, Page

UNTITLED_LENGTH = 100


def _link(entry: RawEntry, base: str, home: str, words: str) -> str:
    if entry.base:
        base = web_link(entry.base, base) or base
    for link in entry.links:
        # Inside CDATA, a link that was escaped for XML stays escaped.
        if url := as_given(link.replace("&amp;", "&").replace("&#038;", "&"), base):
            return url
    if url := as_given(entry.guid, base if entry.guid.startswith("/") else "") or as_given(entry.enclosure, base):
        return url
    if entry.links or not words:
        return ""
    # A post with no page of its own is told from its neighbours by a fragment on the site's address.
    return f"{home.partition('#')[0]}#post-{digest(words)[:12]}"


def _item(entry: RawEntry, base: str, home: str) -> Item | None:
    summary = summary_text(entry.summary) or summary_text(entry.content)
    title = title_text(entry.title, is_text=entry.title_is_text) or shortened(one_line(summary), UNTITLED_LENGTH)
    if not (url := _link(entry, base, home, f"{title} {summary[:UNTITLED_LENGTH]}".strip())):
        return None
    return Item(
        url,
        title,
        summary,
        published=next(filter(None, map(read_date, entry.dates)), None),
        facts={"publisher": title_text(entry.publisher)} if entry.publisher else {},
        html=entry.content or entry.summary,
        guid=entry.guid,
        original_url=web_link(entry.original_link),
    )


def normalise(feed: RawFeed, url: str) -> Page:
    # The feed's login and query may be private, and must not pass into its entries' links.
    parts = urlsplit(url)
    base = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()
    home = web_link(feed.site, base) or web_link("/", base)
    if urlsplit(home).hostname != parts.hostname:
        base = home  # A mirror serves the feed, and its relative links mean the site.
    items = [item for entry in in_good_time(feed.entries) if (item := _item(entry, base, home))]
    return Page(items, title_text(feed.title))
