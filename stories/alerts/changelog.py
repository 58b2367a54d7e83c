"""Release notes as a list of changes, each with the headings that it stands under."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from radar_site.core.text import one_line

# Only blocks are wanted. Indented text in a changelog is more often a sloppy list than code.
BLOCKS = MarkdownIt("commonmark", {"html": False}).disable(["code", "inline"])
LONGEST_NOTES = 250_000
LONGEST_PARAGRAPH = 1500
LABEL = 7  # The level of a heading that is only a short line of its own.
MOST_LABEL_WORDS = 6

AS_MARKDOWN = [
    (re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL), ""),
    (re.compile(r"<h([1-6])\b[^<>]*>"), lambda found: f"\n\n{'#' * int(found[1])} "),
    (re.compile(r"<summary\b[^<>]*>"), "\n\n#### "),
    (re.compile(r"<li\b[^<>]*>\s*(?:<p>)?"), "\n- "),
    (re.compile(r"</(?:h[1-6]|summary|p)>|<br ?/?>"), "\n\n"),
    (re.compile(r"</?code>"), "`"),
    (re.compile(r"</?(?:a|b|i|em|strong|p|ul|ol|li|div|span|details|img|samp|sub|sup)\b[^<>]*>"), ""),
    (re.compile(r"(?<=\S\n)[~^+*]{5,}$", re.MULTILINE), "---"),  # A heading in reStructuredText.
    (re.compile(r"^( *)[•–] *", re.MULTILINE), r"\1- "),
]
AS_WORDS = [
    (re.compile(r"!?\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\([^()\s]*\)"), r"\1"),
    (re.compile(r"`([^`<>]+) <[^`<>]+>`__?"), r"\1"),
    (re.compile(r"((?<!`)(`+)[^`]+\2)|\\(?=[^\w\s]|_)|\*\*|\[![A-Z]+\]"), r"\1"),  # Code keeps its `**kwargs`.
    (re.compile(r"(?<![\w`*])([_*])([A-Za-z][\w :.,-]{0,200}?)\1(?![\w`*])"), r"\2"),
    (re.compile(r"(?::\w+:)?``?([^`]+)``?"), r"`\1`"),
    # Who made the change and where: a changeset's opening, a commit's hash, a pull request's number.
    (re.compile(r"^(?:(?:#\d+|\[?`?\b[0-9a-f]{7,40}\b`?\]?|Thanks [^!]{1,80}!)[ :-]*)+"), ""),
    (re.compile(r" \((?:#\d+|[0-9a-f]{7,40})(?:, #\d+)*\)| (?:PR #\d+ )?by @[\w\[\]-]+(?: in \S+)?\.?$"), ""),
]
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`(])")
NEW_LINE = re.compile(r"\n\s*(?=[A-Z|])")


@dataclass
class Change:
    """A list item or a paragraph. Its first sentence says what changed; the others explain."""

    headings: tuple[str, ...]
    sentences: list[str] = field(default_factory=list)
    is_heading: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def _words(markdown: str) -> str:
    text = one_line(html.unescape(markdown[:LONGEST_PARAGRAPH]))
    for pattern, replacement in AS_WORDS:
        text = pattern.sub(replacement, text)
    return text.strip()


def _is_label(markdown: str, before_list: bool) -> bool:
    if len(markdown.split()) > MOST_LABEL_WORDS or markdown.rstrip("*_").endswith("."):
        return False
    return (
        before_list
        or markdown.endswith(":")
        or markdown.isupper()
        or bool(re.fullmatch(r"\W*\*\*[^*]+\*\*\W*", markdown))
    )


def _blocks(notes: str) -> Iterator[tuple[int, int, bool, str]]:
    """Each piece of text: its heading level or 0, its depth in lists, whether it starts a change, and its Markdown."""
    text = notes[:LONGEST_NOTES].replace("\r\n", "\n")
    for pattern, replacement in AS_MARKDOWN:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    tokens, depth = BLOCKS.parse(text), 0
    for place, token in enumerate(tokens):
        depth += (token.type == "list_item_open") - (token.type == "list_item_close")
        if token.type != "inline":
            continue
        if tokens[place - 1].type == "heading_open":
            yield int(tokens[place - 1].tag[1]), depth, True, token.content
            continue
        before_list = any(after.type.endswith("list_open") for after in tokens[place + 2 : place + 3])
        lines = [token.content] if depth else NEW_LINE.split(token.content)
        starts = not depth or tokens[place - 2].type == "list_item_open"
        for number, line in enumerate(lines, 1):
            is_label = starts and (before_list or not depth) and _is_label(line, before_list and number == len(lines))
            yield LABEL + depth if is_label else 0, depth, starts, line


def changes(notes: str) -> list[Change]:
    found: list[Change] = []
    headings: dict[int, str] = {}
    for level, depth, starts, markdown in _blocks(notes):
        text = _words(markdown)
        # A heading ends those of its rank and below. A list item that is a label ends with its own sub-list.
        ended = level or (LABEL + max(depth, 1))
        headings = {rank: heading for rank, heading in headings.items() if rank < ended}
        if text and (starts or not found or found[-1].is_heading):
            found.append(Change(tuple(headings.values()), is_heading=bool(level)))
        if text:
            found[-1].sentences.extend(SENTENCE_END.split(text))
        if level:
            headings[level] = text
    return found
