"""OPML in and out. Neither makes a request."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from lxml import etree

from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import NOT_XML, counted, decode, one_line
from sources import adding
from sources.drafts import LONGEST_NAME, draft, public_address, recognise
from sources.feeds import xml
from sources.feeds.plain import title_text
from sources.identity import web_link
from sources.kinds import KINDS
from sources.models import Source

MOST_OUTLINES = 5 * limits.OPML_FEEDS  # Folders and notes are outlines too.
LONGEST_OUTLINE = 200_000

# Exports are often not XML: they hold bare quotes, ampersands and brackets. So a value runs to the quote that is
# followed by another attribute or by the tag's end. Looking past only so many quotes keeps the search linear.
OUTLINE = re.compile(r"<(/?)outline\b", re.IGNORECASE)
QUOTED = "|".join(rf"[{marks}]((?:[^{marks}]*+[{marks}]){{0,40}}?[^{marks}]*+)[{marks}]" for marks in ('"', "'", "“”"))
ATTRIBUTE = re.compile(
    rf"""(?<=[\s"'“”]) ([\w:.-]++) \s*+=\s*+ (?: {QUOTED} | ([^\s"'“”>]+?) )
    (?= (?<=["'“”\s])\s*+[\w:.-]++\s*+=\s*+["'“”] | \s++[\w:.-]++\s*+= | \s*+/?\s*+> )""",
    re.VERBOSE,
)


@dataclass
class Imported:
    added: int = 0
    known: int = 0  # Followed already, or listed twice.
    notes: list[str] = field(default_factory=list)  # What could not be imported, and why.

    def __str__(self) -> str:
        return f"Added {counted(self.added, 'source')}; {self.known:,} already there."


def _outlines(text: str) -> Iterator[tuple[dict[str, str], str]]:
    """Each outline's attributes, by lower-case name, and the folders that it is in."""
    _, *pieces = OUTLINE.split(text, maxsplit=MOST_OUTLINES)
    if len(pieces) == 2 * MOST_OUTLINES:
        raise RadarError(f"The file has too many outlines. The limit is {limits.OPML_FEEDS:,} feeds.")
    folders: list[str] = []
    for is_end, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if is_end:
            del folders[-1:]
            continue
        attributes, end = {}, 0
        while match := ATTRIBUTE.search(piece, end, LONGEST_OUTLINE):
            attributes[match[1].lower()] = html.unescape("".join(match.groups("")[1:])).strip()
            end = match.end()
        if "xmlurl" in piece[end:].lower():
            attributes.setdefault("xmlurl", "")  # Unreadable, which must be told of.
        yield attributes, " / ".join(filter(None, folders[:10]))
        if not piece[end:].lstrip().startswith("/"):
            folders.append("" if "xmlurl" in attributes else _name(attributes))


def _name(attributes: dict[str, str]) -> str:
    return title_text(attributes.get("text") or attributes.get("title", ""), is_text=True)[:LONGEST_NAME]


def _address(attributes: dict[str, str]) -> str:
    is_feed = attributes.get("type", "").lower() in ("rss", "atom", "feed")
    address = attributes.get("xmlurl") or (attributes.get("url", "") if is_feed else "")
    return address.partition('" ')[0].replace("&amp;", "&")


def _source(attributes: dict[str, str], folder: str) -> Source:
    if (kind := attributes.get("radarkind", "")) in KINDS:
        source = draft(kind, attributes.get("radartarget", ""))
        source.selector = attributes.get("radarselector", "")[:LONGEST_NAME]
    else:
        address = re.sub(r"^(?:feed|itpc|pcast):(?://)?|^//", "", _address(attributes), flags=re.IGNORECASE)
        has_scheme = re.match(r"[a-z][a-z+-]*:(?!\d)", address, re.IGNORECASE)
        if not (url := web_link(address if has_scheme else f"https://{address}")):
            raise RadarError("It has no http:// or https:// address.")
        source = recognise(url)
    # A name that only repeats the address would show a bridge's secret.
    if "://" not in (name := _name(attributes)):
        source.name = name or source.name
    source.folder = (folder or one_line(attributes.get("category", "")).strip("/"))[:LONGEST_NAME]
    source.tier = Source.Tier.A if attributes.get("radartier") == Source.Tier.A else Source.Tier.B
    source.enabled = attributes.get("radarenabled") != "false"
    return source


def _read(data: bytes) -> tuple[list[Source], list[str]]:
    if len(data) > limits.OPML_BYTES:
        raise RadarError(f"The file is larger than the limit of {limits.OPML_BYTES // limits.MB} MB.")
    text = decode(data)
    if not (root := re.search(r"<(opml|outline)\b", text, re.IGNORECASE)):
        raise RadarError("This is not an OPML file. Export your subscriptions from your feed reader as OPML.")
    text = xml.mend(text[root.start() :], prolog=text[: root.start()])
    feeds = [
        (attributes, folder)
        for attributes, folder in _outlines(text)
        if _address(attributes) or {"xmlurl", "radarkind"} & attributes.keys() or attributes.get("type") == "rss"
    ]
    if len(feeds) > limits.OPML_FEEDS:
        raise RadarError(f"The file lists {len(feeds):,} feeds, and the limit is {limits.OPML_FEEDS:,}.")
    if not feeds:
        raise RadarError("The file lists no feeds: none of its outlines has an xmlUrl.")
    sources, notes = [], []
    for attributes, folder in feeds:
        try:
            sources.append(_source(attributes, folder))
        except RadarError as error:
            notes.append(f"Left out “{_name(attributes) or 'an outline with no name'}”. {error}")
    if root[1].lower() == "opml" and not re.search(r"</(?:opml|body)\s*>", text, re.IGNORECASE):
        notes.append("The file is cut short, so feeds may be missing. Export it again and import it once more.")
    return sources, notes


def import_file(data: bytes) -> Imported:
    """Sources that are there already stay as they are, but no longer depend on the stack."""
    sources, notes = _read(data)
    with transaction.atomic():
        known = set(Source.objects.values_list("kind", "target"))
        new: dict[tuple[str, str], Source] = {}
        for source in sources:
            if (source.kind, source.target) not in known:
                new.setdefault((source.kind, source.target), source)
        listed = {(source.kind, source.target) for source in sources}
        for source in Source.objects.filter(origin__in=adding.FOR_THE_STACK):
            if (source.kind, source.target) in listed:
                Source.objects.filter(pk=source.pk).update(origin=Source.Origin.USER)
        Source.objects.bulk_create(new.values(), ignore_conflicts=True)
    return Imported(len(new), len(sources) - len(new), notes)


def _attributes(source: Source) -> dict[str, str]:
    attributes = {"type": "rss", "text": str(source), "title": str(source), "xmlUrl": public_address(source)}
    if source.kind != "feed":
        target = attributes["xmlUrl"] if "://" in source.target else source.target  # Without any login.
        attributes |= {"radarKind": source.kind, "radarTarget": target}
    if source.selector:
        attributes["radarSelector"] = source.selector
    if source.tier == Source.Tier.A:
        attributes["radarTier"] = source.tier
    if not source.enabled:
        attributes["radarEnabled"] = "false"
    return {name: NOT_XML.sub("", value) for name, value in attributes.items()}


def export(sources: QuerySet[Source]) -> bytes:
    """Leaves out the sources that the stack keeps up: such a file gets shared, and the stack is private."""
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "Radar's sources"
    folders = {"": etree.SubElement(root, "body")}
    own = sources.filter(origin__in=[Source.Origin.USER, Source.Origin.STARTER])
    for source in own.order_by("pk"):
        if (folder := NOT_XML.sub("", source.folder)) not in folders:
            folders[folder] = etree.SubElement(folders[""], "outline", text=folder, title=folder)
        etree.SubElement(folders[folder], "outline", _attributes(source))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
