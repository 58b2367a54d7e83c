"""Parse XML from strangers, and mend the mistakes in it that have only one reading."""

import html
import re
from html.entities import html5

from lxml import etree

from sources.values import Unreadable

MOST_TAGS = 1_000_000  # A tree takes about 150 bytes for each.
LONGEST_ENTITY = 200
MOST_EXPANSIONS = 20_000

# A section that meets another's start was never closed.
CDATA = r"<!\[CDATA\[(?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+\]\]>"
COMMENT = r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->"
MENDABLE = re.compile(
    rf"{CDATA}|{COMMENT}|<!\[CDATA\[|\]\]>|&(?!(?:amp|lt|gt|quot|apos);)(?:#?[\w.-]{{1,32}};)?|<(?![^\W\d]|[/?!])"
)
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
STRAY_BYTE = re.compile("[\udc80-\udcff]")
ENTITY = re.compile(rf"""<!ENTITY\s+([\w.-]+)\s+(["'])([^"'<]{{0,{LONGEST_ENTITY}}})\2""")


def parse(data: bytes) -> etree._Element | None:
    """The root, if this is well-formed UTF-8 with no document type. It expands no entity and opens nothing."""
    if data.count(b"<") > MOST_TAGS:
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


def text_of(data: bytes, charset: str | None = None) -> str:
    """Decoded by XML's rules, with `charset` from the HTTP header."""
    # UTF-8 with a few stray bytes, as where a summary was cut mid-letter, is no reason to garble all the rest.
    text, strays = STRAY_BYTE.subn("", data.decode(errors="surrogateescape"))
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * strays and b"\0" not in data[:4]:
        return text
    from feedparser.encodings import convert_to_utf8

    headers = {"content-type": f"application/xml; charset={charset}" if charset else "application/xml"}
    converted: bytes = convert_to_utf8(headers, data, {})
    return converted.decode(errors="ignore")


def mend(text: str, prolog: str = "") -> str:
    """Without control characters, bare ampersands and HTML's entities. Those in `prolog` expand one level."""
    declared = {name: html.escape(html.unescape(value)) for name, _, value in ENTITY.findall(prolog)}
    expansions = 0

    def mended(match: re.Match[str]) -> str:
        nonlocal expansions
        found = match[0]
        if found in ("<![CDATA[", "]]>") or found.startswith("<!--"):
            return ""
        if found.startswith("<![CDATA["):
            return found
        if found[1:-1] in declared:
            expansions += 1
            return declared[found[1:-1]] if expansions <= MOST_EXPANSIONS else ""
        if found.startswith("&#") or found[1:] in html5:
            return html.escape(FORBIDDEN.sub("", html.unescape(found)))
        return html.escape(found)

    return MENDABLE.sub(mended, FORBIDDEN.sub("", text))
