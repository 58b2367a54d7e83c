"""Turn the fields that a reader found into items."""

import re
from urllib.parse import urlsplit

from radar_site.core.text import one_line, shortened
from sources.feeds.dates import read_date
from sources.feeds.plain import summary_text, title_text
from sources.feeds.raw import RawEntry, RawFeed, in_good_time
from sources.identity import as_given, digest, web_link
from sources.values import Item, Page

UNTITLED_LENGTH = 100
# Inside CDATA, a link that was escaped for XML stays escaped.
AMPERSAND = re.compile(r"&(?:amp;|#0*38;|#x26;)+")


def _absolute(link: str, base: str) -> str:
    if not link.startswith("http") and link.startswith(f"{urlsplit(base).netloc}/"):
        link = f"//{link}"  # The site's own address, set up without its scheme.
    return as_given(AMPERSAND.sub("&", link) if ";" in link else link, base)


def _link(entry: RawEntry, base: str, home: str, words: str) -> str:
    own_base = entry.base and web_link(entry.base, base)
    for link in entry.links:
        # Against the feed's address these would lead to the feed.
        if url := _absolute(link, own_base or (home if link.startswith(("#", "?")) else base)):
            return url
    base = own_base or base
    if url := as_given(entry.guid, base if entry.guid.startswith("/") else "") or as_given(entry.spare_link, base):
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
    home = web_link(_absolute(feed.site, base)) or web_link("/", base)
    if urlsplit(home).hostname != parts.hostname:
        base = home  # A mirror serves the feed, and its relative links mean the site.
    items = [item for entry in in_good_time(feed.entries) if (item := _item(entry, base, home))]
    return Page(items, title_text(feed.title))
