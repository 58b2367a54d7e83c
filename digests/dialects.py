"""Markdown written again as plain text, as Slack's markup, or as Markdown that is safe in anyone's renderer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from markdown_it.tree import SyntaxTreeNode

from radar_site.core import links, markup

INVISIBLE = "\N{ZERO WIDTH SPACE}"


@dataclass(frozen=True)
class Dialect:
    text: Callable[[str], str]
    code: Callable[[str], str]
    code_block: Callable[[str], str]
    link: Callable[[str, str], str]  # Its label is already in this dialect.
    heading: Callable[[str, int], str]
    strong: str = ""
    emphasis: str = ""
    bullet: str = "-"


def _ticks(code: str, fewest: int) -> str:
    return "`" * max(fewest, 1 + max(map(len, re.findall("`+", code)), default=0))


def _without_template_tags(code: str) -> str:
    # Site generators run {{ }} and {% %} even inside code, where no escape exists.
    return re.sub(r"\{(?=[{%])", "{ ", code)


def code_block(code: str) -> str:
    fence = _ticks(code, 3)
    return f"{fence}\n{_without_template_tags(code)}\n{fence}"


def code_span(code: str) -> str:
    ticks, pad = _ticks(code, 1), " " * ("`" in code)
    return f"{ticks}{pad}{_without_template_tags(code)}{pad}{ticks}"


def escape(text: str) -> str:
    """Braces are code to Jekyll, Hugo and MDX, and a "!" before a link would make it an image."""
    return re.sub(r"!\Z", "&#33;", markup.escape(text).replace("{", "&#123;"))


def _markdown_link(label: str, url: str) -> str:
    return f"[{label}]{markup.link('', url).removeprefix('[]')}"


def _slack_code(code: str) -> str:
    return code.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("`", "ˋ")


def slack_text(text: str) -> str:
    """Slack has no escape for its markers, but ignores one that touches an invisible space."""
    return re.sub(r"[*~]|(?<!\w)[_@]|_(?!\w)", lambda mark: f"{INVISIBLE}{mark[0]}{INVISIBLE}", _slack_code(text))


MARKDOWN = Dialect(
    text=escape,
    code=code_span,
    code_block=code_block,
    link=_markdown_link,
    heading=lambda text, level: f"{'#' * level} {text}",
    strong="**",
    emphasis="*",
)
PLAIN = Dialect(
    text=str,
    code=str,
    code_block=lambda code: "\n".join(f"    {line}" for line in code.split("\n")),
    link=lambda label, url: url if label == url else f"{label} <{url}>",
    heading=lambda text, level: text if level > 2 else f"{text}\n{'=-'[level - 1] * min(len(text), 60)}",
)
WORDS = Dialect(text=str, code=str, code_block=str, link=lambda label, url: label, heading=lambda text, level: text)
SLACK = Dialect(
    text=slack_text,
    code=lambda code: f"`{_slack_code(code)}`",
    code_block=lambda code: f"```\n{_slack_code(code)}\n```",
    link=lambda label, url: f"<{_slack_code(quote(url, safe='%/:=&?~#+!$,;@*'))}|{label}>",
    heading=lambda text, level: f"*{text}*" if level != 2 else f"*━━ {text} ━━*",
    strong="*",
    emphasis="_",
    bullet="•",
)


def _inline(node: SyntaxTreeNode, dialect: Dialect) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "code_inline":
        return dialect.code(node.content)
    if not node.children:
        return dialect.text(node.content) if node.type == "text" else ""
    inner = "".join(_inline(child, dialect) for child in node.children)
    if node.type == "link" and (url := links.if_web(str(node.attrs["href"]))):
        return dialect.link(inner, url)
    mark = {"strong": dialect.strong, "em": dialect.emphasis}.get(node.type, "")
    return f"{mark}{inner}{mark}"


def _list(node: SyntaxTreeNode, dialect: Dialect) -> Iterator[str]:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        marker = f"{dialect.bullet} " if node.type == "bullet_list" else f"{number}. "
        yield marker + "\n\n".join(_blocks(item, dialect)).replace("\n", "\n" + " " * len(marker))


def _blocks(parent: SyntaxTreeNode, dialect: Dialect) -> Iterator[str]:
    for node in parent.children:
        if node.type in ("fence", "code_block"):
            yield dialect.code_block(node.content.rstrip("\n"))
        elif node.type == "heading":
            yield dialect.heading(_inline(node, dialect), int(node.tag[1]))
        elif node.type in ("bullet_list", "ordered_list"):
            yield "\n".join(_list(node, dialect))
        elif node.type == "blockquote":
            yield "> " + "\n\n".join(_blocks(node, dialect)).replace("\n", "\n> ")
        elif node.type == "hr":
            yield "---"
        else:
            yield _inline(node, dialect)


def blocks(markdown: str, dialect: Dialect) -> list[str]:
    return list(_blocks(SyntaxTreeNode(markup.PARSER.parse(markdown)), dialect))


def convert(markdown: str, dialect: Dialect) -> str:
    return "\n\n".join(blocks(markdown, dialect))
