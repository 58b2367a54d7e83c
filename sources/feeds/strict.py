"""The fast reader. It sees only well-formed XML, since a parser that recovers drops text without a word."""

from html import escape

from lxml import etree

from sources.feeds import xml
from sources.feeds.raw import RawEntry, RawFeed, check_count

Element = etree._Element
Fields = dict[str, list[Element]]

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
TITLES = ("title", "atom:title", "dc:title", "media:title", "itunes:title")
SUMMARIES = ("description", "summary", "atom:summary", "dc:description", "media:description", "itunes:summary")
CONTENTS = ("content:encoded", "content", "atom:content")
DATES = (
    *("pubdate", "published", "atom:published", "issued", "dc:date", "dc:issued", "dc:created", "created", "date"),
    *("updated", "atom:updated", "modified", "dc:modified"),
)
PAGE_TYPES = ("text/html", "application/xhtml+xml")


def _name(tag: str) -> tuple[str, str]:
    namespace, _, name = tag.lower().rpartition("}")
    return namespace, name


class Names(dict[str, str]):
    """Each tag's short name: bare in the namespace of the feed's own elements, else with the usual prefix."""

    def __init__(self, own_tag: str) -> None:
        self.own = _name(own_tag)[0]

    def __missing__(self, tag: str) -> str:
        namespace, name = _name(tag)
        if namespace not in ("", self.own):
            name = next((prefix for part, prefix in PREFIXES.items() if part in namespace), "other:") + name
        self[tag] = name
        return name


def _fields(parent: Element, names: Names) -> Fields:
    fields: Fields = {}
    for child in parent:
        fields.setdefault(names[str(child.tag)], []).append(child)
    for group in fields.get("media:group", ()):
        fields = _fields(group, names) | fields
    return fields


def _text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def _first(fields: Fields, *names: str) -> Element | None:
    return next((one for name in names for one in fields.get(name, ()) if len(one) or (one.text or "").strip()), None)


def _first_text(fields: Fields, *names: str) -> str:
    return "" if (element := _first(fields, *names)) is None else _text(element).strip()


def _html(element: Element | None) -> str:
    if element is None:
        return ""
    if not len(element):
        return escape(element.text or "") if element.get("type") in ("text", "text/plain") else element.text or ""
    for inner in element.iterdescendants():
        inner.tag = _name(str(inner.tag))[1]
    return (element.text or "") + "".join(etree.tostring(child, encoding="unicode", method="html") for child in element)


def _links(fields: Fields, relation: str = "alternate") -> list[str]:
    found = [
        link
        for link in (*fields.get("link", ()), *fields.get("atom:link", ()))
        if link.get("rel", "alternate") == relation
    ]
    found.sort(key=lambda link: link.get("type", "text/html") not in PAGE_TYPES)
    return [address for link in found if (address := (link.get("href") or _text(link)).strip())]


def read_entry(element: Element, names: Names) -> RawEntry:
    fields = _fields(element, names)
    title, guid = _first(fields, *TITLES), _first(fields, "guid", "id")
    is_atom = names[str(element.tag)] == "entry"
    enclosures = [one.get("url", "") for one in fields.get("enclosure", ())] + _links(fields, "enclosure")
    return RawEntry(
        title="" if title is None else _text(title),
        title_is_text=title is not None and (len(title) > 0 or (is_atom and "html" not in title.get("type", ""))),
        links=_links(fields),
        enclosure=next(iter(enclosures), ""),
        original_link=_first_text(fields, "feedburner:origlink"),
        base=next((link.base for link in fields.get("link", ())), element.base) or "",
        guid=element.get(RDF_ABOUT, "") if guid is None else _text(guid).strip(),
        guid_is_link=guid is None or guid.get("isPermaLink", "").lower() != "false",
        summary=_html(_first(fields, *SUMMARIES)),
        content=_html(_first(fields, *CONTENTS)),
        dates=[date.text for name in DATES for date in fields.get(name, ()) if date.text],
        publisher="" if is_atom else _first_text(fields, "source"),
    )


def read(data: bytes) -> RawFeed | None:
    """None if this is not a well-formed feed."""
    root = xml.parse(data)
    if root is None or (format := _name(str(root.tag))[1]) not in ("rss", "feed", "rdf"):
        return None
    channel = root if format == "feed" else root.find("{*}channel")
    if channel is None:
        return None
    names = Names(str(channel.tag))
    entries = [one for one in root.iter("{*}entry", "{*}item") if names[str(one.tag)] in ("entry", "item")]
    check_count(len(entries))
    fields = _fields(channel, names)
    return RawFeed(
        _first_text(fields, *TITLES), next(iter(_links(fields)), ""), [read_entry(entry, names) for entry in entries]
    )
