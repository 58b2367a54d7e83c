"""The reader of ill-formed feeds.

It mends what has only one reading. If that is not enough it reads each entry alone, so that a broken one cannot take
its neighbours with it, and so that only broken ones pay for feedparser.
"""

import re
from contextlib import suppress
from html import escape
from io import BytesIO
from itertools import zip_longest
from typing import Any

from sources.feeds import strict, xml
from sources.feeds.plain import unescaped
from sources.feeds.raw import RawEntry, RawFeed, check_count, in_good_time
from sources.values import Unreadable

LONGEST_PIECE = 100_000
LONGEST_TEXT = 20_000
PROLOG = 100_000  # How far in the root may start, after a server's warnings and the like.

ROOT = re.compile(rf"{xml.COMMENT}|<(html|rss|(?:\w+:)?(?:feed|rdf))(?:\s[^<>]{{0,4000}})?>", re.IGNORECASE)
CHANNEL = re.compile(r"<((?:\w+:)?channel)(?:\s[^<>]{0,4000})?>", re.IGNORECASE)
ENTRY_START = re.compile(rf"{xml.CDATA}|<((?:\w{{1,20}}:)?(?i:entry|item))[\s>]")
TEXT = re.compile(rf"{xml.CDATA}|[^<]++")
BARE_TITLE = re.compile(r"(<title[^<>]*>)((?:(?!</?title|<!\[CDATA\[).){1,2000}+)(?=</title>)", re.DOTALL)


def _cut(match: re.Match[str]) -> str:
    text = match[0]
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "]]>" * text.startswith("<![CDATA[")


def _by_feedparser(document: str) -> Any:
    import feedparser

    if len(document) > LONGEST_PIECE:
        document = TEXT.sub(_cut, document[: 20 * LONGEST_PIECE])  # A date may follow a long article.
    # Given bytes or text, it would open them as a file's name.
    stream = BytesIO(document[:LONGEST_PIECE].encode())
    headers = {"content-type": "application/xml; charset=utf-8"}
    with suppress(Exception):  # It has a long tail of crashes, and this piece is broken already.
        return feedparser.parse(stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    return feedparser.FeedParserDict(feed={}, entries=[])


def _raw_entry(entry: Any) -> RawEntry:
    links = [link["href"] for link in entry.get("links", ()) if link.get("rel") == "alternate" and link.get("href")]
    return RawEntry(
        title=entry.get("title") or "",
        links=links,
        spare_link=next((one.get("href") or "" for one in entry.get("enclosures", ())), ""),
        original_link=entry.get("feedburner_origlink") or "",
        guid=unescaped(entry.get("id") or ""),
        summary=entry.get("summary") or "",
        content=next((one.get("value") or "" for one in entry.get("content", ())), ""),
        dates=[entry[name] or "" for name in ("published", "created", "updated") if name in entry],
        publisher=entry.get("source", {}).get("title") or "",
    )


def _read_alone(piece: str, opening: str, closing: str) -> list[RawEntry]:
    piece = BARE_TITLE.sub(lambda match: match[1] + match[2].replace("<", escape("<")), piece, count=1)
    if feed := strict.read(f"{opening}{piece}{closing}".encode()):
        return feed.entries
    return [_raw_entry(entry) for entry in _by_feedparser(f"{opening}{piece}{closing}").entries[:1]]


def _read_in_pieces(text: str, root: str) -> RawFeed:
    starts = [match for match in ENTRY_START.finditer(text) if match[1]]
    starts = [match for match in starts if match[1] == starts[0][1]]
    check_count(len(starts))
    opening, closing = text[: text.index(">") + 1], f"</{root}>"
    if not starts and closing not in text:
        raise Unreadable("The feed is cut short before its first entry.")
    if not root.lower().endswith("feed"):
        # Its own start tag may declare namespaces and a base.
        start_tag, name = channel.group(0, 1) if (channel := CHANNEL.search(text)) else ("<channel>", "channel")
        opening, closing = opening + start_tag, f"</{name}>{closing}"
    head = _by_feedparser(text[: starts[0].start()] if starts else text).feed
    feed = RawFeed(head.get("title") or "", head.get("link") or "")
    for start, following in in_good_time(zip_longest(starts, starts[1:])):
        piece, end = text[start.start() : following.start() if following else None], f"</{start[1]}>"
        # The last entry of a feed that was cut short may have only half of its link.
        if following or end in piece or f"</{root}>" in piece:
            feed.entries += _read_alone((piece.rpartition(end)[0] or piece) + end, opening, closing)
    return feed


def read(text: str) -> RawFeed:
    root = next((match for match in ROOT.finditer(text, 0, PROLOG) if match[1]), None)
    if root is None or root[1].lower() == "html":
        what = "a web page" if root else "something else" if text.strip() else "empty"
        raise Unreadable(f"The reply is {what}, not an RSS, Atom or JSON feed.")
    text = xml.mend(text[root.start() :], prolog=text[: root.start()])
    return strict.read(text.encode()) or _read_in_pieces(text, root[1])
