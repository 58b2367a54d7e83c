"""Plain paragraphs and sentences out of Markdown."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from radar_site.core import markup
from radar_site.core.text import one_line

# READMEs mix in HTML, badges and tables. This parser knows them for what they are, so that they can be left out.
SOURCE_PARSER = MarkdownIt("commonmark").enable("table")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z(])|(?<=[.!?][\"”’)])\s+(?=[A-Z])|(?<=[。！？])")
ABBREVIATION = re.compile(r"(?:^|[\s(])(?:e\.g|i\.e|vs|et al|approx|Mr|Ms|Mrs|Dr|St|Inc|No|Fig|(?:[A-Z]\.)*[A-Z])\.$")
BARE_URL = re.compile(r"(?:https?://|\bwww\.)[^\s<>\"]*[^\s<>\".,;:!?)\]'”’]", re.IGNORECASE)
CITATION = re.compile(r" ?\[\d{1,2}\]")


def _text(inline: Token) -> str:
    words = {"text", "code_inline"}
    breaks = {"softbreak", "hardbreak"}
    return one_line("".join(t.content if t.type in words else " " * (t.type in breaks) for t in inline.children or []))


def blocks(markdown: str, parser: MarkdownIt = SOURCE_PARSER) -> Iterator[tuple[str, str]]:
    """Each block as (kind, plain text). The kinds are heading, paragraph, item, code and cell."""
    tokens = parser.parse(markdown)
    for n, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            yield "code", one_line(token.content)
        elif token.type == "inline" and (text := _text(token)):
            kind = {"heading_open": "heading", "paragraph_open": "paragraph"}.get(tokens[n - 1].type, "cell")
            yield "item" if kind == "paragraph" and tokens[n - 2].type == "list_item_open" else kind, text


def sentences(text: str) -> list[str]:
    found: list[str] = []
    for part in filter(None, SENTENCE_END.split(one_line(text))):
        if found and ABBREVIATION.search(found[-1][-12:]):
            found[-1] += f" {part}"
        else:
            found.append(part)
    return found


def statements(markdown: str) -> list[str]:
    """The sentences of a story's text as its readers see them, without the citation marks."""
    paragraphs = (CITATION.sub("", text) for kind, text in blocks(markdown, markup.PARSER) if kind != "heading")
    return [sentence for paragraph in paragraphs for sentence in sentences(paragraph)]


def links(markdown: str) -> list[str]:
    """Every address that a reader could follow or copy."""
    found = []
    for token in (child for block in markup.PARSER.parse(markdown) for child in block.children or []):
        if token.type == "link_open":
            found.append(str(token.attrs["href"]))
        elif token.type == "text":
            found += BARE_URL.findall(token.content)
    return list(dict.fromkeys(f"https://{url}" if url.lower().startswith("www.") else url for url in found))
