"""A web page with no feed. The links that appear on it are the items."""

import re
from collections.abc import Iterator
from urllib.parse import urldefrag

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.feeds.raw import in_good_time
from sources.identity import web_address
from sources.kinds import html, novelty
from sources.kinds.replies import moment
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Unreadable

REMEMBERED = 20_000
HEADINGS = "h1, h2, h3, h4, h5, h6"
FURNITURE = "nav, [role=navigation], [role=contentinfo], :is(header, footer, aside):not(:is(article, main, li, a) *)"
LISTING = re.compile(r"/(tags?|categor(y|ies)|authors?|page|share|intent)/|[?&](page|paged|tag)=")
CARD_DEPTH = 4
CARD_PARTS = 80


def check_selector(selector: str) -> None:
    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError:
        raise RadarError(f"“{selector}” is not a CSS selector. One looks like this: article h2 a") from None


def _card(anchor: LexborNode) -> LexborNode:
    """The largest element around a link that holds no other story: its heading, date and blurb are in there."""
    card, href = anchor, anchor.attributes.get("href")
    for _ in range(CARD_DEPTH):
        parent = card.parent
        # Counting stops early, or a list of n links would be searched n times.
        if parent is None or parent.tag == "body" or any(n >= CARD_PARTS for n, _ in enumerate(parent.traverse())):
            break
        others = {a.attributes["href"] or "" for a in parent.css("a[href]")} - {href}
        if len(parent.css(HEADINGS)) > 1 or any(not LISTING.search(other) for other in others):
            break
        card = parent
    return card


def _item(anchor: LexborNode, url: str) -> tuple[Item, bool]:
    """The link as an item, and whether it looks like a story."""
    card = _card(anchor)
    label, heading = html.text_of(anchor), card.css_first(HEADINGS)
    if not anchor.css_first(HEADINGS) and html.is_headline(label):
        heading = None
    title = html.text_of(heading) if heading else label
    time, blurbs = card.css_first("time[datetime]"), map(html.text_of, card.css("p"))
    item = Item(
        url=url,
        title=title,
        summary=max((blurb for blurb in blurbs if blurb != title), key=len, default=""),
        published=moment(time.attributes["datetime"]) if time else None,
    )
    in_heading = anchor.parent is not None and (anchor.parent.tag or "") in HEADINGS.split(", ")
    return item, (bool(heading) or in_heading or html.is_headline(title)) and not LISTING.search(url)


def _anchors(document: LexborHTMLParser, selector: str) -> Iterator[LexborNode]:
    if selector:
        check_selector(selector)
        for node in document.css(selector):
            around = node.parent if node.parent is not None and node.parent.tag == "a" else node
            yield from around.css("a[href]")
        return
    furniture = {a.mem_id for a in document.css(f":is({FURNITURE}) a[href]")}
    yield from (a for a in document.css("a[href]") if a.mem_id not in furniture)


def links(document: LexborHTMLParser, page_url: str, selector: str = "") -> list[Item]:
    base, found = html.base_of(document, page_url), dict[str, Item]()
    for anchor in in_good_time(_anchors(document, selector)):
        url = html.href(anchor, base)
        # A changelog's entries are places on one page, which count only when a selector picks them.
        if not url or url in found or (urldefrag(url).url == urldefrag(page_url).url and not (selector and "#" in url)):
            continue
        item, is_story = _item(anchor, url)
        if item.title and (selector or is_story):
            found[url] = item
    return list(found.values())


def read(source: Source, reply: Reply) -> Page:
    document = html.document(reply)
    items = links(document, reply.url, source.selector)
    if not items and source.selector:
        raise Unreadable(f"No link on the page matches “{source.selector}”. The site's layout may have changed.")
    if not items:
        raise Unreadable("The page has no links that look like stories. It may need a CSS selector, or JavaScript.")
    seen = source.cursor.get("seen", "").split()
    learning = source.cursor.get("selector") != source.selector
    remembered = list(dict.fromkeys([*map(novelty.mark, items), *seen]))[: max(REMEMBERED, len(items))]
    return Page(
        novelty.news(source, items, set(seen), learning=learning),
        title=html.title_of(document),
        cursor={"selector": source.selector, "seen": " ".join(remembered)},
    )


KIND = Kind(
    "Web page",
    lambda source: Request(source.target),
    read,
    follows_moves=True,
    hint="The address of a page that lists posts. Links that appear on it from now on become items.",
    clean=web_address,
)
