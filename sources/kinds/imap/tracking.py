"""From a newsletter's personal link to the public address behind it. In doubt, the link is dropped."""

import re
import time
from base64 import urlsafe_b64decode
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from io import BytesIO
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from radar_site.core import killswitch
from radar_site.core.fetch import FetchError, Refused, Reply
from radar_site.core.fetch.client import download
from radar_site.core.fetch.connection import Connections
from radar_site.core.fetch.target import Target
from sources.identity import arxiv_id_of, package_of, repository_of, web_link, without_tracking
from sources.kinds import html
from sources.kinds.imap.newsletter import Letter
from sources.values import Item

MOST_WRAPPERS = 4
ACCOUNT = re.compile(
    r"unsub|opt[-_]?out|disable[-_]?email|abmeld|desabonn|desinscri|magic[-_]?link"
    r"|[/=](preferences?|profile|accounts?|settings|manage|subscriptions?|subscribe|confirm|verify|activate|log-?in"
    r"|sign-?(in|up)|auth|reset|password|billing|referrals?|leave|remove|polls?|feedback|web-?version)(?=$|[/?&._])"
    r"|/(manage|update|email)[-_](your[-_])?(subscription|preferences|profile)",
    re.IGNORECASE,
)
TRACKER = re.compile(
    r"^(clicks?|clk|ct|links?|lnk|track(ing)?|trk|e|el|em|email|mail|go|l|r|t|url\d+|redirect)\d*\.[^/]+\.[^/]+/"
    r"|^([^/]+\.)?(list-manage\.com|mailchi\.mp|sendgrid\.net|awstrack\.me|hubspotlinks\.com|bit\.ly|t\.co|lnkd\.in)/"
    r"|^[^/]+/(\w+/)?(clicks?|track(ing)?|redirect|link|out|[celrt])(/|\.php|$)",
    re.IGNORECASE,
)
# Queries that name a page and not its reader.
NAMING = {"youtube.com": ("v", "list"), "news.ycombinator.com": ("id",), "openreview.net": ("id",)}
WORD = re.compile(r"(?:[a-z]{3,}|(?:[A-Z][a-z]{2,}){1,4})(?:\d{1,2}[a-z]?)?")  # Such as "news", "OpenHands", "gpt4o".
HARMLESS = ("ref", "source", "r", "s", "si", "via", "triedRedirect", "isFreemail")


class Arrived(Exception):
    """Ends a chain of redirects before the next address is asked for anything."""

    def __init__(self, url: str | None) -> None:
        self.url = url


def unwrapped(url: str) -> str:
    """Many trackers carry their destination, percent-encoded or in base64, so nobody need be asked."""
    for _ in range(MOST_WRAPPERS):
        parts = urlsplit(url)
        inner = [*map(unquote, parts.path.split("/")), *(value for _, value in parse_qsl(parts.query))]
        for piece in inner[:]:
            if piece.startswith("aHR0c"):  # "http"
                with suppress(ValueError):
                    inner.append(urlsafe_b64decode(piece + "==").decode())
        destination = next((piece for piece in inner if re.match(r"https?://\w", piece)), None)
        if destination is None:
            break
        url = destination
    return url


def _is_token(segment: str) -> bool:
    """Whether a part of a path could be a reader's number, and not a page's name."""
    runs = re.findall(r"[^\W_]+", segment)
    if "@" in segment or "=" in segment or any(len(run) >= 20 and run.isascii() for run in runs):
        return True
    if sum(run.isalpha() and run.islower() and len(run) > 2 for run in runs) >= 2:
        return False  # A slug, perhaps ending in the post's id.
    return any(len(run) >= 5 and run.isascii() and not WORD.fullmatch(run) for run in runs)


def public_form(url: str) -> str | None:
    """The address without its query and fragment, if what remains names a page and nobody who reads it."""
    parts = urlsplit(without_tracking(url))
    host, segments = (parts.hostname or "").removeprefix("www."), unquote(parts.path).split("/")
    if parts.scheme not in ("http", "https") or not host or "@" in parts.netloc or TRACKER.search(host + parts.path):
        return None
    query = [(name, value) for name, value in parse_qsl(parts.query) if name not in HARMLESS]
    naming = [(name, value) for name, value in query if name in NAMING.get(host, ())]
    bare = parts._replace(query=urlencode(naming), fragment="").geturl()
    if naming or repository_of(bare) or package_of(bare) or arxiv_id_of(bare):
        return bare
    # Unless the path is a slug, an unknown query may be what picks the page.
    if any(map(_is_token, segments)) or (query and not re.search(r"[a-z]{2}[-_/]\w+[-_]\w", parts.path)):
        return None
    return bare


def _is_account(url: str, letter: Letter) -> bool:
    return url in letter.forbidden or bool(ACCOUNT.search(unquote(url)))


def _own_address(reply: Reply) -> str | None:
    """Where the page that a link ends on says that it lives."""
    document = html.document(reply)
    if named := document.css_first('link[rel=canonical][href], meta[property="og:url"][content]'):
        url = web_link(named.attributes.get("href") or named.attributes.get("content") or "", reply.url)
        # A personal page may name itself, token and all. Only a plain number passes, as news sites use those.
        if public_form(re.sub(r"(?<=[/-])\d+(?=$|[/.-])", "1", url)):
            return public_form(url) or urlsplit(url)._replace(query="", fragment="").geturl()
    refresh = document.css_first("meta[http-equiv=refresh i][content]")
    onward = re.search(r"https?://[^\s'\"]+", refresh.attributes["content"] or "") if refresh else None
    return public_form(unwrapped(onward[0])) if onward else None


def _ask(url: str, letter: Letter, connections: Connections) -> str | None:
    """Follow redirects only while they are opaque. Each address is judged before anything is sent to it."""

    def turn(target: Target) -> AbstractContextManager[None]:
        if killswitch.stop_file().exists():
            raise killswitch.Stopped
        hop = f"{target.scheme}://{target.authority}{target.path}"
        if _is_account(hop, letter) or _is_account(destination := unwrapped(hop), letter):
            raise Arrived(None)
        if public := public_form(destination):
            raise Arrived(public)
        return nullcontext()

    body = BytesIO()
    try:
        reply = download(url, {}, connections, turn, body)
    except Arrived as end:
        return end.url
    if reply.status == 429 or reply.status >= 500:
        raise FetchError("The link's server is busy.")
    reply.body = body.getvalue()
    return _own_address(reply) if reply.ok else None


def resolve(letter: Letter, deadline: float) -> tuple[list[Item], bool]:
    """The letter's items under their public addresses, and whether asking again could not find any more."""
    items: dict[str, Item] = {}
    complete, tried = True, set()
    with closing(Connections()) as connections:
        for link in sorted(letter.links, key=lambda link: not link.may_ask):
            try:
                url = unwrapped(link.url)
                if url in tried or _is_account(link.url, letter) or _is_account(url, letter):
                    continue
                tried.add(url)
                public = public_form(url)
                if not public and link.may_ask:
                    if time.monotonic() > deadline:
                        complete = False
                        continue
                    public = _ask(url, letter, connections)
            except (ValueError, Refused):
                continue
            except FetchError:
                complete = False
                continue
            if public and not _is_account(public, letter):
                items.setdefault(public, Item(public, link.title, link.summary, published=letter.sent))
    return list(items.values()), complete
