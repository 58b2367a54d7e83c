"""The fast reader. It sees only well-formed XML, since a parser that recovers drops text without a word."""

import re
from html import escape
from typing import Any

from lxml import etree

from sources.feeds import xml
from sources.feeds.raw import RawEntry, RawFeed, check_count

Element = etree._Element

MOST_CHILDREN = 6_000  # A channel's title may follow all its entries.
MOST_DATES = 4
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
    "date": "pubdate published atom:published issued dc:date dc:issued dc:created created date "
    "updated atom:updated modified dc:modified",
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
SPARE_RELATIONS = ("canonical", "related", "via", "enclosure")
SPARE_ATTRIBUTES = {"content": "src", "enclosure": "url"}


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


def _fields(parent: Element, roles: Roles) -> tuple[dict[str, Element], list[Element], list[Element]]:
    """The best child that is not empty for each role; then all the links, and all the dates."""
    best: dict[str, Element] = {}
    links, dates, ranks = [], [], dict[str, int]()
    children = parent[:MOST_CHILDREN]
    for child in children:
        role, rank = roles[child.tag]
        if not role:
            continue
        if role == "link":
            links.append(child)
        elif role == "date":
            dates.append(child)
        elif role == "group":
            children += child[: MOST_CHILDREN - len(children)]
        elif role not in best or (rank < ranks[role] and _text(child)) or not _text(best[role]):
            best[role], ranks[role] = child, rank
    if len(links) > 1:
        links.sort(key=lambda link: ("html" not in link.get("type", "html"), roles[link.tag]))
    if len(dates) > 1:
        dates.sort(key=lambda date: roles[date.tag])
    return best, links, dates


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


def _address(link: Element) -> str:
    inner = link[0].get("href") if len(link) else None  # Some generators put an HTML link in it.
    return link.get("href") or inner or _text(link)


def _relation(link: Element) -> str:
    # A relation may also be written as its address at IANA.
    return link.get("rel", "").strip().lower().rpartition("/")[2] or "alternate"


def _entry(element: Element, roles: Roles) -> RawEntry:
    fields, links, dates = _fields(element, roles)
    title, is_atom = fields.get("title"), roles[element.tag] == RANKED["entry"]
    pages = [link for link in links if _relation(link) == "alternate"]
    entry = RawEntry(
        title=_text(title),
        title_is_text=title is not None and (len(title) > 0 or (is_atom and "html" not in title.get("type", ""))),
        links=list(filter(None, map(_address, pages))),
        original_link=_text(fields.get("original")),
        base=(pages[0] if pages else element).base or "",
        guid=_text(fields.get("guid")) or element.get(RDF_ABOUT, ""),
        summary=_html(fields.get("summary")),
        content=_html(fields.get("content")),
        dates=list(map(_text, dates[:MOST_DATES])),
        publisher="" if is_atom else _text(fields.get("publisher")),
    )
    if not entry.links:
        spares = [_address(link) for name in SPARE_RELATIONS for link in links if _relation(link) == name]
        spares += [fields[role].get(name, "") for role, name in SPARE_ATTRIBUTES.items() if role in fields]
        entry.spare_link = next(filter(None, spares), "")
    return entry


def _entries(root: Element, channels: list[Element], roles: Roles) -> list[Element]:
    """Those beside the first, in a channel or in the root. An element of that name in an entry is its content."""
    first = next((one for one in root.iterdescendants() if roles[one.tag][0] == "entry"), None)
    homes = dict.fromkeys([root, *channels, None if first is None else first.getparent()])
    return [one for home in homes if home is not None for one in home if roles[one.tag][0] == "entry"]


def _has_open_section(data: bytes, entries: int) -> bool:
    """A CDATA section left open ends with a later entry's. That is well-formed, and the entries between are gone."""
    return len(ENTRY_END.findall(data)) > entries and data.count(b"<![CDATA[") > data.count(b"]]>")


def read(data: bytes) -> RawFeed | None:
    """None if this is not a well-formed feed."""
    root = xml.parse(data)
    if root is None or (format := _name(str(root.tag))[1]) not in ("rss", "feed", "rdf"):
        return None
    channels = [root] if format == "feed" else [one for one in root if _name(str(one.tag))[1] == "channel"]
    if not channels:
        return None
    roles = Roles(str(channels[0].tag))
    entries = _entries(root, channels, roles)
    check_count(len(entries))
    if _has_open_section(data, len(entries)):
        return None
    fields, links, _ = _fields(channels[0], roles)
    site = next((_address(link) for link in links if _relation(link) == "alternate"), "")
    return RawFeed(_text(fields.get("title")), site, [_entry(entry, roles) for entry in entries])
