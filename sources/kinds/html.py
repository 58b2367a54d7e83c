"""Web pages and fragments of HTML, as the kinds that have no feed need them."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from radar_site.core.fetch import Reply
from radar_site.core.text import one_line, printable
from sources.feeds.plain import summary_text
from sources.identity import web_link

LONGEST_PAGE = 3_000_000
MOST_TAGS = 50_000  # Parsing takes time by the square of their depth.
LONGEST_FRAGMENT = 200_000
READ_MORE = re.compile(
    r"\W*(read( (more|on|now|it|the (full |whole )?\w+))?( here)?|(continue|keep) reading|learn more|full story)\W*",
    re.IGNORECASE,
)
UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")


def parsed(markup: str) -> LexborHTMLParser:
    """The start of a page, which is all of any ordinary one."""
    return LexborHTMLParser("<".join(markup[:LONGEST_PAGE].split("<", MOST_TAGS)[:MOST_TAGS]))


def document(reply: Reply) -> LexborHTMLParser:
    return parsed(reply.text)


def base_of(page: LexborHTMLParser, url: str) -> str:
    base = page.css_first("base[href]")
    return (base and href(base, url)) or url


def href(node: LexborNode, base: str) -> str:
    return web_link(node.attributes.get("href") or "", base)


def text_of(node: LexborNode) -> str:
    return one_line(summary_text(node.inner_html or ""))


def title_of(page: LexborHTMLParser) -> str:
    title = page.css_first("head title")
    return one_line(title.text()) if title else ""


def is_headline(label: str) -> bool:
    long_enough = len(label.split()) >= 3 or len(UNSPACED_SCRIPT.findall(label)) >= 6
    return long_enough and not READ_MORE.fullmatch(label)


def as_markdown(fragment: str) -> str:
    """With its headings, lists and code kept, since a changelog is read line by line."""
    from html_to_markdown import ConversionOptions, convert

    options = ConversionOptions(
        bullets="-", skip_images=True, extract_metadata=False, compact_tables=True, max_depth=100
    )
    return (convert(printable(fragment[:LONGEST_FRAGMENT]), options).content or "").strip()
