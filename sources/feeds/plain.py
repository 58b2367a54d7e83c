"""Plain text, from what may or may not be HTML."""

import html.entities
import re
import sys

from selectolax.lexbor import LexborHTMLParser

from radar_site.core.text import one_line, shortened

LONGEST_SUMMARY = 1500
DEEPEST_FORMATTING = 3
# A summary is nearly always in the first of these many characters, and parsing no further saves most of a scan's time.
HTML_PREFIXES = (3_000, 40_000)

INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|q|s|samp|small|span|strike|strong|sub|sup|tt|u|var"
BLOCK = "article|blockquote|br|dd|details|div|dl|dt|figcaption|figure|h[1-6]|hr|li|ol|p|pre|section|summary|t[dhr]|ul"
MARKUP = re.compile(rf"</\w+>|<(?:{BLOCK}|a|img|style|script|svg|table|iframe|video)[\s/>]|<!--", re.IGNORECASE)
BLOCK_EDGE = re.compile(rf"<(?=/?(?:{BLOCK})[\s/>])", re.IGNORECASE)
# In a title only a formatting tag with its end is markup. "Vec<T>" and "the <table> element" are what it says.
FORMATTING = re.compile(
    rf"<({INLINE}|p|div|h[1-6])(?:\s[^<>]*)?>(.*?)</\1>|<br ?/>|(?<=[\w.:!?])<br>|<img\s[^<>]*src=[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
BLANK_LINE = re.compile(r"\n\s*\n")
WRAPPED = re.compile(r"\s*<!\[CDATA\[(.*)\]\]>\s*", re.DOTALL)
# The semicolon is required, or "?a=1&copy=2" would gain a copyright sign.
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});")
ESCAPED_AGAIN = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|amp|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip);")
# Text in Windows-1252 that was labelled Latin-1 has its quotes and dashes among the control characters.
C1_CONTROL = re.compile("[\x80-\x9f]")


def _character(match: re.Match[str]) -> str:
    name = match[0][1:]
    if name[0] != "#":
        return html.entities.html5.get(name, match[0])
    code = int(name[2:-1], 16) if name[1] in "xX" else int(name[1:-1])
    return chr(code) if code <= sys.maxunicode else ""


def unescaped(text: str, entities: re.Pattern[str] = ENTITY) -> str:
    if "&" not in text:
        return text
    text, count = entities.subn(_character, text)
    # Programs that think in UTF-16 write an emoji as two numbers.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore") if count else text


def _tidy(text: str) -> str:
    text = unescaped(text, ESCAPED_AGAIN)
    if not text.isprintable():
        text = C1_CONTROL.sub(lambda match: match[0].encode("latin-1").decode("cp1252", "ignore"), text)
        text = text.replace("\ufeff", "").replace("\u200b", "")
    return one_line(text)


def title_text(title: str, *, is_text: bool = False) -> str:
    title = title.strip()[:LONGEST_SUMMARY]
    if wrapped := WRAPPED.fullmatch(title):
        title = wrapped[1]
    if not is_text and "<" in title:
        title = title.replace("</p><", "</p> <")
        for _ in range(DEEPEST_FORMATTING):
            title = FORMATTING.sub(lambda match: " " if match[2] is None else match[2], title)
    return _tidy(unescaped(title))


def _visible_text(markup: str) -> str:
    tree = LexborHTMLParser(BLOCK_EDGE.sub("\n\n<", markup).encode(errors="ignore"))
    tree.strip_tags(["script", "style", "svg", "iframe", "noscript", "template"])
    return tree.body.text() if tree.body else ""


def summary_text(markup: str, length: int = LONGEST_SUMMARY) -> str:
    """The start of what a reader would see, with a line for each paragraph."""
    for prefix in HTML_PREFIXES:
        start = markup[:prefix]
        text = _visible_text(start) if MARKUP.search(start) else unescaped(start)
        text = "\n".join(filter(None, map(_tidy, BLANK_LINE.split(text.lstrip()[: 3 * length]))))
        if len(markup) <= prefix:
            break
        if len(text) > length // 5:
            return shortened(text, min(length, len(text) - 1))
    return shortened(text, length)
