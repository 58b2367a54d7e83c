"""A summary without Claude: the first sentences in which the source itself says what the thing is."""

import re
from collections.abc import Iterable, Iterator
from textwrap import shorten

from radar_site.core import markup
from radar_site.core.text import one_line
from sources.models import Candidate
from stories.newsroom import prose

ENOUGH_CHARS = 180
MOST_CHARS = 420
READ_CHARS = 12_000
CHANGES_LISTED = 3

PREAMBLE = re.compile(r"^(?:arXiv:\S+\s+Announce Type:\s*\S+\s*)?(?:Abstract|TL;?DR|Summary)\s*[:.]\s*", re.IGNORECASE)
FEED_FOOTER = re.compile(
    r"\s*(?:The post .{1,300} appeared first on|(?:Article|Comments) URL:|submitted by .{1,80} \[link\]|Tags: "
    r"|Discussion \| Link|(?:Continue reading|Read more|Read the full \w+)\b(?!\s+(?:than|of)\b)).*"
)
FURNITURE = re.compile(
    r"\b(?:we use cookies|cookie (?:policy|settings)|all rights reserved|enable javascript|skip to (?:main )?content"
    r"|subscribe (?:to (?:our|my|the)|now|here|for)|sign up (?:for|to|here)|click here|table of contents"
    r"|thanks? (?:you )?for reading|min(?:ute)?s? read|full changelog|first contribution|star this repo"
    r"|(?:photo|image) (?:by|credits?)|sponsored by)\b|^\[!\w+\]|^(?:hi|hey|hello|welcome)\b.{0,30}$",
    re.IGNORECASE,
)
STRAY_MARKUP = re.compile(r"\*\*|(?:\\n)+$")
CUT_SHORT = re.compile(r"\s*(?:\[(?:…|\.\.\.)\]|…|\.\.\.)$")
COMPLETE = re.compile(r"[.!?。！？][\"”’)]?$")
HOUSEKEEPING = re.compile(r"(?:chore|ci|docs?|tests?|build|style|refactor)(?:\(.*?\))?:|bump |merge ", re.IGNORECASE)
CREDIT = re.compile(r"\s+by @\S+.*|\s*\((?:#\d+|[0-9a-f]{7,40})(?:, #\d+)*\)")


def _words(text: str) -> list[str]:
    return re.findall(r"\b[^\W\d]\w*", text.casefold())


def _informs(sentence: str, title: str) -> bool:
    long_enough = len(_words(sentence)) >= 3 or (len(sentence) >= 10 and not sentence.isascii())
    repeats_title = set(_words(sentence)) <= set(_words(title))
    noise = FURNITURE.search(sentence) or prose.BARE_URL.search(sentence) or sentence.count("|") > 1
    return long_enough and not repeats_title and not noise


def _lead(sentences: Iterable[str], title: str) -> str:
    lead = ""
    for sentence in (sentence for sentence in sentences if _informs(sentence, title)):
        if not lead:
            lead = shorten(sentence, MOST_CHARS, placeholder="…") if " " in sentence else sentence[:MOST_CHARS]
            continue
        whole = COMPLETE.search(sentence) and not CUT_SHORT.search(sentence)
        if len(lead) >= ENOUGH_CHARS or len(lead) + len(sentence) > MOST_CHARS or not whole:
            break
        lead += f" {sentence}"
    return CUT_SHORT.sub("…", lead)


def _body_sentences(blocks: list[tuple[str, str]]) -> Iterator[str]:
    # Bylines, captions and menus end without a stop.
    for paragraph in (text for kind, text in blocks if kind == "paragraph"):
        yield from filter(COMPLETE.search, prose.sentences(PREAMBLE.sub("", paragraph)))


def _changes(blocks: list[tuple[str, str]], title: str) -> str:
    items = (CREDIT.sub("", text) for kind, text in blocks if kind == "item" and not HOUSEKEEPING.match(text))
    firsts = (sentence for item in items for sentence in prose.sentences(item)[:1] if _informs(sentence, title))
    listed = [shorten(first, MOST_CHARS // CHANGES_LISTED, placeholder="…") for first in firsts][:CHANGES_LISTED]
    return " ".join(change if COMPLETE.search(change) else f"{change.rstrip(':')}." for change in listed)


def summary_of(candidate: Candidate) -> str:
    """Plain text; empty where the source says no more than its title."""
    title, blocks = candidate.title, list(prose.blocks(candidate.body[:READ_CHARS]))
    from_body = _lead(_body_sentences(blocks), title)
    if candidate.kind == Candidate.Kind.RELEASE:
        opens_in_prose = next((kind for kind, _ in blocks if kind != "heading"), "") == "paragraph"
        if notes := (opens_in_prose and from_body) or _changes(blocks, title) or from_body:
            return notes
    blurb = FEED_FOOTER.sub("", PREAMBLE.sub("", one_line(STRAY_MARKUP.sub("", candidate.summary[:READ_CHARS]))))
    # A blurb that is only the post again has its headings and captions run into the sentences.
    opens_alike = _words(blurb)[:8] == _words(" ".join(text for _, text in blocks))[:8]
    if from_body and (opens_alike or len(blurb) > MOST_CHARS):
        return from_body
    from_feed = _lead(prose.sentences(blurb), title)
    is_thin = len(from_feed) < ENOUGH_CHARS / 3 or from_feed.endswith("…")
    return from_body if is_thin and len(from_body) > len(from_feed) else from_feed


def as_markdown(candidate: Candidate) -> str:
    return markup.escape(summary_of(candidate))
