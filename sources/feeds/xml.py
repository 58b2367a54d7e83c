"""Parse XML from strangers, and mend the mistakes in it that have only one reading."""

import html
import re

from lxml import etree

from radar_site.core.text import NOT_XML
from sources.feeds.plain import unescaped
from sources.feeds.raw import check_parts
from sources.values import Unreadable

LONGEST_ENTITY = 100
MOST_MENDS = 200_000

# A section that meets another's start was never closed.
CDATA = r"<!\[CDATA\[(?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+\]\]>"
COMMENT = r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->"
MENDABLE = re.compile(
    rf"{CDATA}|{COMMENT}|<!\[CDATA\[|\]\]>|&(?!(?:amp|lt|gt|quot|apos);)(?:#\w{{1,8}};(?:&#\w{{1,8}};)*+|[\w.-]{{1,32}};)?|<(?![^\W\d]|[/?!])"
)
ENTITY = re.compile(rf"""<!ENTITY\s+([\w.-]+)\s+(["'])([^"'<]{{0,{LONGEST_ENTITY}}})\2""")


def parse(data: bytes) -> etree._Element | None:
    """The root, if this is well-formed UTF-8 with no document type. It expands no entity and opens nothing."""
    check_parts(data, b"<=")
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


def mend(text: str, prolog: str = "") -> str:
    """Without control characters, bare ampersands and HTML's entities. Those in `prolog` expand one level."""
    declared = {name: html.escape(html.unescape(value)) for name, _, value in ENTITY.findall(prolog)}
    mends = 0

    def mended(match: re.Match[str]) -> str:
        nonlocal mends
        found = match[0]
        expansion = declared.get(found[1:-1], "")
        if (mends := mends + 1 + len(expansion) // 10) > MOST_MENDS:
            raise Unreadable("The document has too many mistakes to read.")
        if found in ("<![CDATA[", "]]>") or found.startswith("<!--"):
            return ""
        if found.startswith("<![CDATA["):
            return found
        return expansion or html.escape(NOT_XML.sub("", unescaped(found)))

    return MENDABLE.sub(mended, NOT_XML.sub("", text))
