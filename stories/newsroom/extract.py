"""A summary without Claude: the first sentences in which the source itself says what the thing is."""

import re
from collections.abc import Iterator

from radar_site.core import markup
from radar_site.core.text import one_line, shortened
from sources.models import Candidate
from stories.newsroom import prose

THIN_CHARS = 60
ENOUGH_CHARS = 180
MOST_CHARS = 420
READ_CHARS = 12_000
CHANGES_LISTED = 3
FEWEST_WORDS_WITHOUT_A_STOP = 15

PREAMBLE = re.compile(
    r"^(?:arXiv:\S+\s+Announce Type:\s*\S+\s*)?(?:(?:Abstract|Summary)\s*[:.]|TL;?DR\b[\s:.,–—-]*)\s*", re.IGNORECASE
)
FEED_FOOTER = re.compile(
    r"\s*(?:The post .{1,300} appeared first on|(?:Article|Comments) URL:|submitted by .{1,80} \[link\]|Tags: "
    r"|Discussion \| Link|(?:Continue reading|Read more|Read the full \w+)\b(?!\s+(?:than|of)\b)).*",
    re.DOTALL,
)
FURNITURE = re.compile(
    r"\b(?:we use cookies|cookie (?:policy|settings)|all rights reserved|enable javascript|skip to (?:main )?content"
    r"|subscribe (?:to (?:our|my|the)|now|here|for)|sign up (?:for|to|here)|click here|table of contents"
    r"|thanks? (?:you )?for reading|min(?:ute)?s? read|full changelog|first contribution|star this repo"
    r"|(?:photo|image) (?:by|credits?)|sponsored by|editor['’]s note|(?:authored|signed-off)-by)\b"
    r"|^\[!\w+\]|^(?:hi|hey|hello|welcome)\b.{0,30}$",
    re.IGNORECASE,
)
STRAY_MARKUP = re.compile(r"(?s:<!--.*?(?:-->|$))|\*\*|`|(?:\\n)+$|(?<!\S)\*(\w[^*\n]{0,80}(?<=\S))\*(?!\w)")
CUT_SHORT = re.compile(r"\s*(?:\[(?:…|\.\.\.)\]|…|\.\.\.)$")
COMPLETE = re.compile(r"[.!?。！？][\"”’)」]?$")
# An abstract opens with background. This is where it comes to what is new.
CONTRIBUTION = re.compile(
    r"\b(?:we|this (?:paper|work|study))(?: \w+)? (?:introduce|present|propose|release|develop|describe|show)s?\b", re.I
)
BACK_REFERENCE = re.compile(
    r"^(?:Here|Thus|Therefore|Hence|(?:To|In|Motivated) [^,]{0,30}\bth(?:is|ese)\b[^,]{0,30}),? we\b"
)
HOUSEKEEPING = re.compile(r"(?:chore|ci|docs?|tests?|build|style|refactor)(?:\(.*?\))?:|bump |merge ", re.IGNORECASE)
CREDIT = re.compile(r"\s+by @\S+.*|\s*\((?:#\d+|[0-9a-f]{7,40})(?:, #\d+)*\)")


def _words(text: str) -> list[str]:
    return re.findall(r"\b[^\W\d]\w*", text.casefold())


def _repeats(text: str, title: str) -> bool:
    return set(_words(text)) <= set(_words(title))


def _informs(sentence: str, title: str) -> bool:
    long_enough = len(_words(sentence)) >= 3 or (len(sentence) >= 10 and not sentence.isascii())
    noise = FURNITURE.search(sentence) or prose.BARE_URL.search(sentence) or sentence.count("|") > 1
    return long_enough and not _repeats(sentence, title) and not noise


def _is_sentence(text: str) -> bool:
    """People leave off the last stop of a post. Headlines and code are shorter, or have few plain words."""
    words = text.split()
    plain = sum(word.isalpha() and word.islower() for word in words)
    return bool(COMPLETE.search(text)) or plain >= max(FEWEST_WORDS_WITHOUT_A_STOP, len(words) * 2 / 3)


def _is_prose(paragraph: str) -> bool:
    """Not a heading, a byline, a caption or a menu."""
    is_heading = len(paragraph) < THIN_CHARS and paragraph.endswith("?")
    return not is_heading and (paragraph.endswith((":", "…", "…]")) or _is_sentence(paragraph))


def _sentences(blocks: list[tuple[str, str]]) -> Iterator[str]:
    """The whole sentences of the running text, with "" wherever something else interrupts it."""
    lead_in = ""  # Such as “Ann Lee writes:”, which belongs with what it introduces.
    for kind, text in blocks:
        is_prose = kind == "paragraph" and _is_prose(text)
        for sentence in prose.sentences(PREAMBLE.sub("", text)) if is_prose else [""]:
            if sentence.endswith(":"):
                lead_in = f"{sentence} "
            else:
                yield lead_in + sentence if _is_sentence(sentence) else ""
                lead_in = ""


def _from_contribution(sentences: list[str]) -> list[str]:
    for n, sentence in enumerate(sentences):
        if CONTRIBUTION.search(sentence):
            return [BACK_REFERENCE.sub("We", sentence), *sentences[n + 1 :]]
    return sentences


def _lead(sentences: list[str], title: str) -> str:
    """The first sentence that informs, and those that follow on from it."""
    lead = ""
    for sentence in sentences:
        is_whole = COMPLETE.search(sentence) and not CUT_SHORT.search(sentence)
        if not _informs(sentence, title) or (lead and not is_whole):
            if len(lead) >= THIN_CHARS:
                break  # What comes after a gap would read as if it followed on.
        elif not lead:
            lead = CUT_SHORT.sub("…", shortened(sentence, MOST_CHARS))
            if not is_whole:
                break
        elif len(lead) < ENOUGH_CHARS and len(lead) + len(sentence) < MOST_CHARS:
            lead += f" {sentence}"
        else:
            break
    return lead


def _blurb(candidate: Candidate) -> list[str]:
    """The paragraphs of what the feed says, without its title and its footer."""
    text = FEED_FOOTER.sub("", STRAY_MARKUP.sub(r"\1", candidate.summary[:READ_CHARS]))
    lines = (PREAMBLE.sub("", one_line(line)) for line in text.splitlines())
    return [line for line in lines if not _repeats(line, candidate.title)]


def _from_feed(candidate: Candidate) -> str:
    match _blurb(candidate):
        case [tagline]:  # Alone it is no heading, and needs no stop.
            sentences = prose.sentences(tagline)
        case paragraphs:
            sentences = list(_sentences([("paragraph", text) for text in paragraphs]))
    return _lead(
        _from_contribution(sentences) if candidate.kind == Candidate.Kind.PAPER else sentences, candidate.title
    )


def _changes(blocks: list[tuple[str, str]], title: str) -> str:
    items = (CREDIT.sub("", text) for kind, text in blocks if kind == "item" and not HOUSEKEEPING.match(text))
    firsts = (sentence for item in items for sentence in prose.sentences(item)[:1] if _informs(sentence, title))
    listed = [shortened(first, MOST_CHARS // CHANGES_LISTED) for first in firsts][:CHANGES_LISTED]
    return " ".join(
        change if COMPLETE.search(change) or change.endswith("…") else f"{change.rstrip(':')}." for change in listed
    )


def summary_of(candidate: Candidate) -> str:
    """Plain text; empty where the source says no more than its title."""
    title, blocks = candidate.title, list(prose.blocks(candidate.body[:READ_CHARS]))
    from_body = _lead(list(_sentences(blocks)), title)
    if candidate.kind == Candidate.Kind.RELEASE:
        opens_in_prose = next((kind for kind, _ in blocks if kind != "heading"), "") == "paragraph"
        if notes := (opens_in_prose and from_body) or _changes(blocks, title) or from_body:
            return notes
    # Where the blurb is only the post again, the post shows better what is a heading, a list or code.
    opens_alike = _words(candidate.summary)[:8] == _words(" ".join(text for _, text in blocks))[:8]
    if from_body and opens_alike:
        return from_body
    from_feed = _from_feed(candidate)
    is_thin = len(from_feed) < THIN_CHARS or from_feed.endswith("…")
    return from_body if is_thin and len(from_body) > len(from_feed) else from_feed


def as_markdown(candidate: Candidate) -> str:
    return markup.escape(summary_of(candidate))
