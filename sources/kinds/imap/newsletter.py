"""Split a newsletter into its stories' links, leaving out every link that could act on the subscription."""

import email
import email.policy
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from email.message import EmailMessage
from html import escape
from itertools import islice

from selectolax.lexbor import LexborNode

from radar_site.core.text import one_line
from sources.kinds import html
from sources.kinds.replies import headline, moment

MOST_LINKS = 100
BLOCKS = {"blockquote", "body", "center", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "p", "td", "th"}
# Said anywhere in a paragraph, these make all of its links suspect.
FOOTER = re.compile(
    r"un-?subscri|opt[ -]?out|no longer (want|wish)|(stop|rather not|n.t (want|wish) to) (receiv|get|hear)"
    r"|(receive|received|receiving|got|sent) th(is|ese) (e-?mail|message|newsletter)"
    r"|th(is|ese) (e-?mail|message) was sent"
    r"|(these|our|fewer|future) e-?mails|(e-?mail|your|subscription) (preferences|settings|subscription)"
    r"|(remove|take) (me|yourself)|(leave|off|from) (this|the|our) (mailing )?list"
    r"|abmeld|abbestell|austragen|désabonn|désinscri|de baja|cancelar (la |a )?(suscrip|inscri|assinatura)|descadastr"
    r"|disiscri|annulla l.iscrizione|uitschrijv|afmeld|avregistrera|wypisz"
    r"|отпис|退订|取消订阅|取消訂閱|配信停止|購読解除|수신\s?거부",
    re.IGNORECASE,
)
# Said by a link itself. A headline that happens to match is lost, which is the lesser harm.
HOUSEKEEPING = re.compile(
    r"^(please |yes,? |no,? )?(confirm|verify|activate|claim|cancel|pause|upgrade|subscribe|sign[ -]?(up|in)|log[ -]?in"
    r"|rsvp|register|share|forward|refer|advertise|vote|click|tap|keep me|start writing|get the app|powered by)\b"
    r"|\b(your|my) (\w+ )?(account|profile|password|plan|referrals?|address|e-?mail|details)\b|\bpreferences\b"
    r"|\b(view|read|open)\b.{0,20}\b(browser|online|web|app)$|web version|privacy (policy|notice)|terms of|\(sponsor",
    re.IGNORECASE,
)
READING_TIME = re.compile(r"\s*\((\d+ min(ute)? \w+|github repo|website)\)$", re.IGNORECASE)
ADDRESS = re.compile(
    r"<?https?://[^\s<>]+>?|\bwww\.\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+|(?<![\w.-])[\w.-]+\.[a-z]{2,}/\S+"
)
PLAIN_LINK = re.compile(r"https?://[^\s<>\])]+")


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # As the newsletter gave it: personal.
    title: str
    summary: str
    may_ask: bool  # Only a link that is plainly a story's may be asked where it leads.
    plain_url: str = ""  # What the message's plain-text edition has after the same title.


@dataclass(slots=True)
class Letter:
    links: list[Link] = field(default_factory=list)
    sent: datetime | None = None
    forbidden: set[str] = field(default_factory=set)  # The addresses of its List-Unsubscribe header.
    headers: str = ""  # In lower case. Empty if they don't tell who sent it, as when it was forwarded.

    def is_from(self, site: str) -> bool:
        """Whether the site may have had a hand in sending it, and so know who the reader is."""
        return not self.headers or site in self.headers


@dataclass(slots=True)
class Paragraph:
    is_heading: bool
    pieces: list[str] = field(default_factory=list)
    labels: dict[str, list[str]] = field(default_factory=dict)
    text: str = ""


def _public(text: str) -> str:
    """Without spelled-out addresses, which are as personal as the links."""
    return one_line(ADDRESS.sub("", text).replace("\u200c", "").replace("\u034f", ""))


def _paragraphs(markup: str) -> list[Paragraph]:
    document = html.parsed(markup)
    document.strip_tags(["head", "script", "style"], recursive=True)
    found: list[Paragraph] = []
    around: dict[int, tuple[LexborNode | None, str]] = {}  # Each element's block and link.
    current = None
    for node in document.body.traverse(include_text=True) if document.body else ():
        block, href = around.get(node.parent.mem_id if node.parent else 0, (None, ""))
        if node.is_element_node:
            link = (node.attributes.get("href") or "").strip() if node.tag == "a" else href
            around[node.mem_id] = (node if node.tag in BLOCKS else block, link)
        piece = " " if node.tag == "br" else (node.text_content or "") if node.is_text_node else ""
        if not piece or block is None or (piece.isspace() and block.mem_id != current):
            continue
        if block.mem_id != current:
            current = block.mem_id
            found.append(Paragraph(is_heading=bool(re.fullmatch(r"h\d", block.tag or ""))))
        found[-1].pieces.append(piece)
        if href:
            found[-1].labels.setdefault(href, []).append(piece)
    for paragraph in found:
        paragraph.text = _public("".join(paragraph.pieces))
    return found


def _as_html(plain: str) -> str:
    """In plain text, a link's label is the rest of its line, or else the first line of its paragraph."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", plain):
        first, lines = _public(paragraph.strip().partition("\n")[0]), []
        for line in paragraph.splitlines():
            if found := PLAIN_LINK.search(line):
                label = (_public(line) or first).strip(" *#-:[]()")
                lines.append(f'<a href="{escape(found[0].rstrip(".,"))}">{escape(label)}</a>')
            else:
                lines.append(escape(line))
        paragraphs.append(f"<p>{' '.join(lines)}</p>")
    return "".join(paragraphs)


def _edition(message: EmailMessage, subtype: str) -> str:
    # The email package raises all of these on damaged headers and unknown character sets.
    with suppress(LookupError, ValueError, AttributeError, TypeError):
        if body := message.get_body((subtype,)):
            return str(body.get_content())
    return ""


def _with_plain_url(link: Link, plain: str) -> Link:
    found = set(re.findall(rf"{re.escape(link.title)}\W{{1,4}}?({PLAIN_LINK.pattern})", plain))
    return replace(link, plain_url=found.pop().rstrip(".,")) if len(found) == 1 else link


def _sent(message: EmailMessage) -> datetime | None:
    with suppress(ValueError, AttributeError, TypeError, OverflowError):
        return moment(message["Date"].datetime.isoformat())
    return None


def _editorial(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Without the small print, the bare link after it, and everything below it near the end."""
    kept, left, suspect = [], sum(len(paragraph.text) for paragraph in paragraphs), False
    tail = left / 4
    for paragraph in paragraphs:
        left -= len(paragraph.text)
        if FOOTER.search(paragraph.text):
            if left < tail:
                break
            suspect = not paragraph.labels
        elif suspect and paragraph.labels and not paragraph.is_heading:
            suspect = False
        else:
            kept.append(paragraph)
            suspect = False
    return kept


def _links(paragraphs: list[Paragraph]) -> list[Link]:
    links: list[Link] = []
    heading, blurb = "", ""
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], Paragraph(True)], strict=False):
        # A row of links is a menu.
        is_prose = len(paragraph.text) > 2 * sum(len(piece) for pieces in paragraph.labels.values() for piece in pieces)
        for url, pieces in islice(paragraph.labels.items(), MOST_LINKS):
            label = _public("".join(pieces))
            if HOUSEKEEPING.search(label) or not url.startswith(("https://", "http://")):
                continue
            title, rest = READING_TIME.sub("", label), paragraph.text.replace(label, "").strip(" -–—:|")
            if html.READ_MORE.fullmatch(label):
                if heading and not HOUSEKEEPING.search(heading):
                    links.append(Link(url, heading, rest or blurb, may_ask=True))
            elif html.is_headline(title) or paragraph.is_heading:
                summary = rest if paragraph.text.startswith(label) else paragraph.text
                links.append(
                    Link(url, title, summary or ("" if following.is_heading else following.text), may_ask=True)
                )
            elif is_prose:
                sentences = re.split(r"(?<=[.!?])\s+", paragraph.text)
                sentence = next((sentence for sentence in sentences if label in sentence), label)
                links.append(Link(url, headline(sentence), paragraph.text, may_ask=False))
            if len(links) >= MOST_LINKS:
                return links
        heading, blurb = (paragraph.text, "") if paragraph.is_heading else (heading, blurb or paragraph.text)
    return links


def split(raw: bytes) -> Letter:
    """Mail that is not a newsletter gives nothing: the links in a password reset or a friend's note are private."""
    message = email.message_from_bytes(raw, EmailMessage, policy=email.policy.default)
    listed = {name.lower(): str(value) for name, value in message.raw_items() if name.lower().startswith("list-")}
    plain = _edition(message, "plain")
    paragraphs = _paragraphs(_edition(message, "html") or _as_html(plain))
    if not listed and not any(FOOTER.search(paragraph.text) for paragraph in paragraphs):
        return Letter()
    forbidden = set(re.findall(r"<([^<>]+)>", "".join(listed.get("list-unsubscribe", "").split())))
    for paragraph in paragraphs:
        forbidden.update(url for url, pieces in paragraph.labels.items() if FOOTER.search("".join(pieces)))
    plain = one_line(plain)
    links = [_with_plain_url(link, plain) for link in _links(_editorial(paragraphs))]
    headers = " ".join(str(value) for _, value in message.raw_items()) if "list-unsubscribe" in listed else ""
    return Letter(links, _sent(message), forbidden, headers.lower())
