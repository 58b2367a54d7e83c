"""The one way from Markdown to HTML, and from plain text into Markdown."""

import re
from functools import lru_cache
from urllib.parse import quote

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

# Raw HTML stays text, and images are off because a remote one tracks its reader.
PARSER = MarkdownIt("commonmark", {"html": False}).disable("image")
TAGS = {"a", "blockquote", "br", "code", "em", "h2", "h3", "h4", "hr", "li", "ol", "p", "pre", "strong", "ul"}
SYNTAX = re.compile(r"[\\`*\[\]<>|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[ \t]*[#+=-]|^[ \t]*\d+[.)](?=\s|$)", re.MULTILINE)


@lru_cache(maxsize=512)  # The digest builder shows every summary twice, on each click.
def to_html(markdown: str) -> SafeString:
    html = PARSER.render(markdown)
    return mark_safe(nh3.clean(html, tags=TAGS, url_schemes={"http", "https"}, url_relative="deny"))


def escape(text: str) -> str:
    """Markdown that reads as exactly this text."""
    return SYNTAX.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def link(label: str, url: str) -> str:
    return f"[{escape(label)}]({quote(url, safe='%/:=&?~#+!$,;@*')})"
