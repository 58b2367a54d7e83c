"""A site's sitemap, or its index of sitemaps. The addresses that appear in it are the items."""

import re
import time
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from lxml.etree import _Element as Element

from radar_site.core.fetch import Reply, as_text, unpacked
from sources.feeds import xml
from sources.feeds.raw import in_good_time
from sources.identity import web_address, web_link
from sources.kinds import novelty
from sources.kinds.replies import moment
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Unreadable

MOST_LINKS = 100_000
MOST_SITEMAPS = 2_000
LIKELY_NEWS = re.compile(r"news|post|blog|article|changelog")


def recognise(url: SplitResult) -> str | None:
    return url.geturl() if re.search(r"/(wp-)?sitemap[\w-]*\.xml(\.gz)?$", url.path) else None


def _root(body: bytes) -> Element:
    root = xml.parse(body)
    if root is None:
        root = xml.parse(xml.mend(as_text(body, None)).encode())
    if root is None or not str(root.tag).endswith(("urlset", "sitemapindex")):
        raise Unreadable("The reply is not a sitemap, or it is damaged.")
    return root


def _item(entry: Element, url: str) -> Item:
    title = (entry.findtext("{*}news/{*}title") or "").strip()
    slug = re.sub(r"\.\w{3,4}$", "", PurePosixPath(unquote(urlsplit(url).path)).name)
    return Item(
        url=url,
        title=title or re.sub(r"[-_+\s]+", " ", slug).strip().capitalize() or url,
        # `lastmod` is not a date of publication: many sites renew it on every build.
        published=moment(entry.findtext("{*}news/{*}publication_date")),
        facts={} if title else {"guessed_title": True},
    )


def _entries(root: Element, base: str) -> list[tuple[str, str, Element]]:
    """Each entry with its `lastmod` and address, newest first."""
    found = [
        ((entry.findtext("{*}lastmod") or "").strip(), url, entry)
        for entry in in_good_time(root.iterchildren("{*}url", "{*}sitemap"))
        if (url := web_link(entry.findtext("{*}loc") or "", base))
    ]
    return sorted(found, key=lambda row: row[0], reverse=True)


def _plan(cursor: dict[str, Any], listed: dict[str, str], learning: bool) -> None:
    """Queue the sitemaps that may have changed. The longest unread go first, so a broken one can't block the rest."""
    done, asked = cursor["done"], cursor["asked"]
    queue = {
        **dict(cursor["queue"]),
        **{url: stamp for url, stamp in listed.items() if not stamp or done.get(url) != stamp},
    }
    cursor["queue"] = sorted(queue.items(), key=lambda row: (asked.get(row[0], 0), not LIKELY_NEWS.search(row[0])))
    if learning:
        cursor["unlearned"] = sorted({*cursor["unlearned"], *listed.keys() - done.keys()})


def read(source: Source, reply: Reply) -> Page:
    """The cursor holds the links `seen`, and for an index: its `queue`, the sitemap it is `reading`, when each was
    `asked` for, the `lastmod` at which each was `done`, and those still `unlearned` since the first poll."""
    root, first = _root(unpacked(reply.body)), source.cursor.get("selector") != source.selector
    blank: dict[str, Any] = {"seen": "", "queue": [], "reading": None, "asked": {}, "done": {}, "unlearned": []}
    cursor: dict[str, Any] = {**(blank if first else source.cursor), "selector": source.selector}
    reading, stamp = cursor["reading"] or ("", "")
    learning, entries = first or reading in cursor["unlearned"], _entries(root, reply.url)
    items = []
    if str(root.tag).endswith("sitemapindex"):
        _plan(cursor, {url: stamp for stamp, url, _ in entries[:MOST_SITEMAPS]}, learning)
    else:
        items = [_item(entry, url) for _, url, entry in in_good_time(entries) if source.selector in urlsplit(url).path]
        seen = set(cursor["seen"].split())
        if len(remembered := seen.union(map(novelty.mark, items))) > MOST_LINKS:
            raise Unreadable(f"The site has over {MOST_LINKS:,} pages. Narrow it to a path, such as /blog/.")
        items = novelty.news(source, items, seen, learning=learning)
        cursor["seen"] = " ".join(sorted(remembered))
        cursor["done"] = {**cursor["done"], reading: stamp}
        cursor["unlearned"] = [url for url in cursor["unlearned"] if url != reading]
    if not cursor["queue"]:
        return Page(items, cursor={**cursor, "reading": None})
    following, *queue = cursor["queue"]
    asked = {**cursor["asked"], following[0]: time.time()}
    return Page(
        items, next=Request(following[0]), cursor={**cursor, "queue": queue, "reading": following, "asked": asked}
    )


KIND = Kind(
    "Sitemap",
    lambda source: Request(source.target),
    read,
    follows_moves=True,
    every=3600,
    hint="The address of a sitemap.xml. Pages that appear in it from now on become items.",
    clean=web_address,
    recognise=recognise,
)
