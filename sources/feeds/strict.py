"""The fast reader. It sees only well-formed XML, since a parser that recovers drops text without a word."""

import re
from html import escape
from typing import Any

from lxml import etree

from sources.feeds import xml
from sources.feeds.raw import RawEntry, RawFeed, check_count

Element = etree._Element

ENTRY_END = re.compile(rb"</(?:item|entry)>")
RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
# By a part of the namespace's name, since feeds spell the whole in many ways.
PREFIXES = {
    "w3.org/2005/atom": "atom:",
    "purl.org/atom/": "atom:",
    "purl.org/dc/": "dc:",
    "purl.org/rss/1.0/modules/content": "content:",
    "search.yahoo.com/mrss": "media:",
    "itunes.com/dtds/podcast": "itunes:",
    "feedburner/ext": "feedburner:",
}
# The elements that can fill each role, the best first.
ROLES = {
    "title": "title atom:title dc:title media:title itunes:title",
    "summary": "description summary atom:summary dc:description media:description itunes:summary",
    "content": "content:encoded content atom:content",
    "date": "pubdate published atom:published issued dc:date dc:issued dc:created created date",
    "update": "updated atom:updated modified dc:modified",
    "link": "link atom:link",
    "guid": "guid id",
    "enclosure": "enclosure",
    "original": "feedburner:origlink",
    "publisher": "source",
    "group": "media:group",
    "entry": "entry item",
}
RANKED = {name: (role, rank) for role, names in ROLES.items() for rank, name in enumerate(names.split())}
NO_ROLE = ("", 0)
PAGE_TYPES = ("text/html", "application/xhtml+xml")


def _name(tag: str) -> tuple[str, str]:
    namespace, _, name = tag.lower().rpartition("}")
    return namespace, name


class Roles(dict[Any, tuple[str, int]]):
    """The role and rank of each tag, worked out once for a feed."""

    def __init__(self, own_tag: str) -> None:
        self.own = _name(own_tag)[0]

    def __missing__(self, tag: str) -> tuple[str, int]:
        namespace, name = _name(tag)
        if namespace not in ("", self.own):
            name = next((prefix for part, prefix in PREFIXES.items() if part in namespace), "other:") + name
        return self.setdefault(tag, RANKED.get(name, NO_ROLE))


def _fields(parent: Element, roles: Roles) -> tuple[dict[str, Element], list[Element]]:
    """The best child that is not empty for each role, and all the links."""
    best: dict[str, Element] = {}
    links, ranks = [], dict[str, int]()
    children = list(parent)
    for child in children:
        role, rank = roles[child.tag]
        if not role:
            continue
        if role == "link":
            links.append(child)
        elif role == "group":
            children += child
        elif role not in best or (rank < ranks[role] and _text(child)) or not _text(best[role]):
            best[role], ranks[role] = child, rank
    return best, links


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def _html(element: Element | None) -> str:
    if element is None:
        return ""
    if not len(element):
        return escape(element.text or "") if element.get("type") in ("text", "text/plain") else element.text or ""
    for inner in element.iterdescendants():
        inner.tag = _name(str(inner.tag))[1]
    return (element.text or "") + "".join(etree.tostring(child, encoding="unicode", method="html") for child in element)


def _addresses(links: list[Element], relation: str = "alternate") -> list[str]:
    if len(links) > 1:
        links = sorted(links, key=lambda link: link.get("type", "text/html") not in PAGE_TYPES)
    found = [link.get("href") or _text(link) for link in links if link.get("rel", "alternate") == relation]
    return list(filter(None, found))


def _entry(element: Element, roles: Roles) -> RawEntry:
    fields, links = _fields(element, roles)
    title, is_atom = fields.get("title"), roles[element.tag] == RANKED["entry"]
    entry = RawEntry(
        title=_text(title),
        title_is_text=title is not None and (len(title) > 0 or (is_atom and "html" not in title.get("type", ""))),
        links=_addresses(links),
        original_link=_text(fields.get("original")),
        base=(links[0] if links else element).base or "",
        guid=_text(fields.get("guid")) or element.get(RDF_ABOUT, ""),
        summary=_html(fields.get("summary")),
        content=_html(fields.get("content")),
        dates=[_text(fields.get("date")), _text(fields.get("update"))],
        publisher="" if is_atom else _text(fields.get("publisher")),
    )
    if not entry.links:
        enclosure = fields["enclosure"].get("url") if "enclosure" in fields else None
        entry.enclosure = enclosure or next(iter(_addresses(links, "enclosure")), "")
    return entry


def _has_open_section(data: bytes, entries: int) -> bool:
    """A CDATA section left open ends with a later entry's. That is well-formed, and the entries between are gone."""
    return len(ENTRY_END.findall(data)) > entries and data.count(b"<![CDATA[") > data.count(b"]]>")


def read(data: bytes) -> RawFeed | None:
    """None if this is not a well-formed feed."""
    root = xml.parse(data)
    if root is None or (format := _name(str(root.tag))[1]) not in ("rss", "feed", "rdf"):
        return None
    channel = root if format == "feed" else root.find("{*}channel")
    if channel is None:
        return None
    roles = Roles(str(channel.tag))
    entries = [one for one in root.iter("{*}entry", "{*}item") if roles[one.tag][0] == "entry"]
    # An element of that name inside an entry is part of its content.
    homes = {root, *root.iterchildren("{*}channel"), *(first.getparent() for first in entries[:1])}
    entries = [one for one in entries if one.getparent() in homes]
    check_count(len(entries))
    if _has_open_section(data, len(entries)):
        return None
    fields, links = _fields(channel, roles)
    site = next(iter(_addresses(links)), "")
    return RawFeed(_text(fields.get("title")), site, [_entry(entry, roles) for entry in entries])
