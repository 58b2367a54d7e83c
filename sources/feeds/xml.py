"""Parse XML from strangers, and mend the mistakes in it that have only one reading."""

import html
import re
from contextlib import suppress
from itertools import count

from lxml import etree

from radar_site.core.errors import RadarError
from radar_site.core.text import decode
from sources.feeds.plain import unescaped
from sources.values import Unreadable

MOST_TAGS = 1_000_000  # A tree takes about 150 bytes for each.
LONGEST_ENTITY = 100
MOST_MENDS = 200_000

# A section that meets another's start was never closed.
CDATA = r"<!\[CDATA\[(?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+\]\]>"
COMMENT = r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->"
MENDABLE = re.compile(
    rf"{CDATA}|{COMMENT}|<!\[CDATA\[|\]\]>|&(?!(?:amp|lt|gt|quot|apos);)(?:#\w{{1,8}};(?:&#\w{{1,8}};)*+|[\w.-]{{1,32}};)?|<(?![^\W\d]|[/?!])"
)
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
STRAY_BYTES = re.compile("[\udc80-\udcff]+")
OTHER_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w-]+)""", re.IGNORECASE)
ENTITY = re.compile(rf"""<!ENTITY\s+([\w.-]+)\s+(["'])([^"'<]{{0,{LONGEST_ENTITY}}})\2""")


def parse(data: bytes) -> etree._Element | None:
    """The root, if this is well-formed UTF-8 with no document type. It expands no entity and opens nothing."""
    if len(data) > MOST_TAGS and data.count(b"<") > MOST_TAGS:
        raise Unreadable(f"The document has more than {MOST_TAGS:,} tags.")
    # A document that declares another encoding and yet passes as UTF-8 is UTF-8.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        return None
    # With a document type, an unknown entity is no error, and the text around it would be cut short.
    return None if root.getroottree().docinfo.doctype else root


def _stray(match: re.Match[str]) -> str:
    # One byte alone was pasted in from Windows-1252. Several are the remains of a letter that was cut.
    return match[0].encode(errors="surrogateescape").decode("cp1252", "ignore") if len(match[0]) == 1 else ""


def text_of(data: bytes, charset: str | None = None) -> str:
    """Decoded as UTF-8 if it is that, else as it is labelled: by itself, or failing that by `charset` from HTTP."""
    if b"\0" in data[:4]:
        with suppress(RadarError):
            return decode(data)
    text, label = data.decode(errors="surrogateescape"), OTHER_ENCODING.search(data, 0, 300)
    # A few stray bytes in UTF-8 are no reason to garble all the rest.
    whole = text.encode(errors="ignore")
    strays, letters = len(data) - len(whole), len(whole.decode()) - len(whole.decode("ascii", "ignore"))
    if not strays or (letters >= strays and not label):
        return STRAY_BYTES.sub(_stray, text)
    from feedparser.encodings import convert_to_utf8

    content_type = f"application/xml; charset={label[1].decode() if label else charset or 'utf-8'}"
    converted: bytes = convert_to_utf8({"content-type": content_type}, data, {})
    return converted.decode(errors="ignore")


def mend(text: str, prolog: str = "") -> str:
    """Without control characters, bare ampersands and HTML's entities. Those in `prolog` expand one level."""
    declared = {name: html.escape(html.unescape(value)) for name, _, value in ENTITY.findall(prolog)}
    mends = count(1)

    def mended(match: re.Match[str]) -> str:
        if next(mends) > MOST_MENDS:
            raise Unreadable("The document has too many mistakes to read.")
        found = match[0]
        if found in ("<![CDATA[", "]]>") or found.startswith("<!--"):
            return ""
        if found.startswith("<![CDATA["):
            return found
        if found[1:-1] in declared:
            return declared[found[1:-1]]
        return html.escape(FORBIDDEN.sub("", unescaped(found)))

    return MENDABLE.sub(mended, FORBIDDEN.sub("", text))
