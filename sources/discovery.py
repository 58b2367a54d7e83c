"""Find what can be followed at an address: a known service, a feed, or failing those a page's links or a sitemap."""

import copy
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from radar_site.core import killswitch
from radar_site.core.errors import RadarError
from radar_site.core.fetch import FetchError, Reply, fetch
from radar_site.core.links import site_name
from sources import polling
from sources.drafts import named, recognise
from sources.kinds import KINDS, bridge, html, private, youtube
from sources.models import Source
from sources.values import Item, Page, Skipped, Unreadable

MOST_SECONDS = 25
MOST_NAMED = 4
LEAST_STORIES = 3
FEED_TYPES = ("application/atom+xml", "application/rss+xml", "application/feed+json", "application/rdf+xml")
FEED_LINK = re.compile(r"(/|\.)(rss|atom|feed)(\.xml|\.json|/)?$|/index\.xml$|//feeds\.feedburner\.com/")
FEED_START = re.compile(rb"<(rss|feed|rdf:RDF)[\s>]")
USUAL_PLACES = ("feed", "rss.xml", "feed.xml", "atom.xml", "index.xml", "rss")


@dataclass(frozen=True)
class Found:
    source: Source  # Unsaved.
    items: list[Item] = field(default_factory=list)
    note: str = ""  # Why there is nothing to show yet.


def _first_items(source: Source) -> Page:
    trial = copy.copy(source)
    trial.pk, trial.cursor = None, {}
    page = polling.preview(trial)
    # An index of sitemaps has no items of its own.
    for _ in range(2):
        if page.items or not page.next:
            break
        trial.cursor, reply = page.cursor or {}, fetch(page.next.url, headers=page.next.headers)
        page = KINDS[trial.kind].read(trial, reply) if reply.ok else Page([])
    return page


def preview(source: Source) -> Found:
    """Its first items, with nothing saved. Raises `RadarError` if it doesn't work and is not likely to later."""
    try:
        page = _first_items(source)
    except (Skipped, Unreadable) as error:
        if isinstance(error, Unreadable) and KINDS[source.kind].gone_is_final:
            raise
        return Found(named(source, source.name), note=str(error))
    return Found(named(source, source.name or page.title), page.items)


def _read_as(kind: str, url: str, reply: Reply) -> Found | None:
    source = Source(kind=kind, target=url)
    try:
        page = KINDS[kind].read(source, reply)
    except RadarError:
        if kind == "feed" and FEED_START.search(reply.body, 0, 1000):
            raise  # It is a feed, and the reason that it can't be read is the answer.
        return None
    return preview(source) if page.next else Found(named(source, page.title), page.items)


def _named_feeds(page: LexborHTMLParser, base: str) -> list[str]:
    declared = [
        link
        for link in page.css("link[rel~=alternate i][href]")
        if (link.attributes.get("type") or "").lower().partition(";")[0].strip() in FEED_TYPES
    ]
    urls = [html.href(link, base) for link in declared]
    own = site_name(base)
    for url in (html.href(anchor, base) for anchor in page.css("a[href]")):
        # A link to another site's feed is a recommendation.
        if FEED_LINK.search(url) and (urlsplit(url).hostname or "").endswith((own, "feedburner.com")):
            urls.append(url)
    return [url for url in dict.fromkeys(urls) if url and "comments" not in url.lower()][:MOST_NAMED]


def _guessed_feeds(url: str) -> list[str]:
    path = urlsplit(url).path
    folder = path if path.endswith("/") or "." in path.rpartition("/")[2] else f"{path}/"
    return [urljoin(urljoin(url, start), place) for start in (folder, "/") for place in USUAL_PLACES]


def _sitemaps(url: str) -> Iterator[str]:
    robots = fetch(urljoin(url, "/robots.txt"))
    for listed in re.findall(rb"(?im)^sitemap:\s*(https?://[!-~]+)", robots.body if robots.ok else b"")[:2]:
        yield listed.decode()
    yield urljoin(url, "/sitemap.xml")


def _attempt(url: str, kind: str, deadline: float) -> Found | None:
    if time.monotonic() > deadline:
        return None
    try:
        source = recognise(url)
        return preview(source if kind == "feed" or source.kind == "bridge" else Source(kind=kind, target=url))
    except killswitch.Stopped:
        raise
    except RadarError:
        return None


def _behind_page(url: str, reply: Reply) -> Found | None:
    page, deadline = html.document(reply), time.monotonic() + MOST_SECONDS
    feeds = [*_named_feeds(page, html.base_of(page, reply.url)), *_guessed_feeds(reply.url)]
    empty = None
    for feed in dict.fromkeys(feeds):
        found = _attempt(feed, "feed", deadline)
        if found and (found.items or found.source.kind != "feed"):
            return found
        empty = empty or found
    listing = _read_as("page", url, reply)
    if listing and len(listing.items) >= LEAST_STORIES:
        return listing
    try:
        mapped = (_attempt(sitemap, "sitemap", deadline) for sitemap in _sitemaps(reply.url))
        return empty or next((found for found in mapped if found and found.items), listing)
    except FetchError:
        return listing


def explore(source: Source) -> Found:
    """What was taken for a feed may be any page. Raises `RadarError`, saying what was tried, if nothing is found."""
    if source.kind == "private" and source.secret_url:
        with suppress(Unreadable):
            return preview(source)
        source = Source(kind="feed", target=private.without_keys(source.secret_url))
    if source.kind != "feed":
        return preview(source)
    request = KINDS["feed"].request(source)
    reply = fetch(request.url, headers=request.headers)
    if not reply.ok:
        raise Unreadable(polling.complaint(KINDS["feed"], reply))
    # A login in the address would be lost with a move.
    address = source.target if "@" in urlsplit(source.target).netloc else reply.moved_to or source.target
    if bridge.signs(reply):
        return preview(bridge.at(address))
    if channel := youtube.channel_on(reply):
        return preview(Source(kind="youtube", target=channel))
    if address != source.target and (moved := recognise(address)).kind != "feed":
        return preview(moved)
    found = _read_as("feed", address, reply) or _read_as("sitemap", address, reply) or _behind_page(address, reply)
    if found is None:
        raise RadarError(
            "No feed, sitemap or list of posts was found at that address. "
            "Try the site's blog or news page, or choose the kind “Web page” and give a CSS selector."
        )
    return found


def discover(url: str) -> Found:
    return explore(recognise(url))
