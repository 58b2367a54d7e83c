"""What a newsletter's link is, by its form alone. Nothing here makes a request."""

import re
from base64 import urlsafe_b64decode
from contextlib import suppress
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from radar_site.core.github import repository_of
from sources.identity import arxiv_id_of, package_of, without_tracking

MOST_WRAPPERS = 4
# The only addresses in a message that are ever requested. Each counts a click and names the link's destination.
# These services change a subscription at other addresses, which therefore can't be reached from here.
COUNTER = re.compile(
    r"""
      [^/]+/(ls|wf)/click\?upn=[^/]+                    # SendGrid, on a domain of the sender's choice
    | [^/]+/ss/c/[\w./-]+                               # SendGrid, as beehiiv uses it
    | link\.mail\.beehiiv\.com/v1/c/\S+
    | [^/]+\.list-manage\.com/track/click\?[^/]+        # Mailchimp
    | substack\.com/redirect/[\da-f-]{36}(\?[^/]*)?
    | [^/]+/r/[\da-f]{8}\?m=[\da-f-]{36}                # Ghost
    | [^/]+/c/eJ[\w-]{40,}                              # Mailgun
    | [^/]+/(mk/cl/f|tr/cl)/[\w/-]{40,}                 # Brevo
    | (bit\.ly|t\.co|lnkd\.in)/[\w-]+
    """,
    re.VERBOSE,
)
TRACKER = re.compile(
    r"^(clicks?|clk|ct|links?|lnk|track(ing)?|trk|e|el|em|email|mail|go|l|r|t|url\d+|redirect)\d*\.[^/]+\.[^/]+/"
    r"|^([^/]+\.)?(list-manage\.com|mailchi\.mp|sendgrid\.net|awstrack\.me|hubspotlinks\.com)/"
    r"|^[^/]+/(\w+/)?(clicks?|track(ing)?|redirect|link|out|[celrt])(/|\.php|$)",
    re.IGNORECASE,
)
ACCOUNT = re.compile(
    r"unsub|opt[-_]?out|disable[-_]?email|abmeld|desabonn|desinscri|magic[-_]?link"
    r"|[/=](preferences?|profile|accounts?|settings|manage|subscriptions?|subscribe|confirm|verify|activate|log-?in"
    r"|sign-?(in|up)|auth|reset|password|billing|referrals?|leave|remove|polls?|feedback|web-?version)(?=$|[/?&._])"
    r"|/(manage|update|email)[-_](your[-_])?(subscription|preferences|profile)",
    re.IGNORECASE,
)
# Queries and ids that name a page and not its reader.
NAMING = {"youtube.com": ("v", "list"), "news.ycombinator.com": ("id",), "openreview.net": ("id",)}
POST = re.compile(r"(x|twitter)\.com/\w+/status/\d+|youtu\.be/[\w-]{11}|reddit\.com/r/\w+/comments/[\w/]+")
HARMLESS = ("ref", "source", "r", "s", "si", "via", "triedRedirect", "isFreemail")
WORD = re.compile(r"(?:[a-z]{3,}|(?:[A-Z][a-z]{2,}){1,4})(?:\d{1,2}[a-z]?)?")  # Such as "news", "OpenHands", "gpt4o".
SHORT = re.compile(r"[a-z]{1,2}|v?\d{1,4}")


def is_counter(url: str) -> bool:
    return bool(COUNTER.fullmatch(url.partition("://")[2]))


def is_account(url: str) -> bool:
    return bool(ACCOUNT.search(unquote(url)))


def site_of(url: str) -> str:
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])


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


def _runs(text: str) -> list[str]:
    return [run for run in re.findall(r"[^\W_]+", text) if run.isascii()]


def _is_token(segment: str) -> bool:
    """Whether a part of a path could be a reader's number, and not a page's name."""
    runs = _runs(segment)
    if "@" in segment[1:] or "=" in segment or any(len(run) >= 20 for run in runs):
        return True
    is_slug = sum(run.isalpha() and run.islower() and len(run) > 2 for run in runs) >= 2  # It may end in the post's id.
    return not is_slug and any(len(run) >= 5 and not WORD.fullmatch(run) for run in runs)


def public_form(url: str, *, knows_reader: bool) -> str | None:
    """The address without its query and fragment, if what remains names a page and nobody who reads it.

    On a site that `knows_reader` the path must be all words. Whatever the page is for, it then can't tell who came.
    """
    parts = urlsplit(without_tracking(url))
    host, path = (parts.hostname or "").removeprefix("www."), unquote(parts.path)
    if parts.scheme not in ("http", "https") or not host or "@" in parts.netloc or is_counter(url):
        return None
    query = [(name, value) for name, value in parse_qsl(parts.query) if name not in HARMLESS]
    naming = [(name, value) for name, value in query if name in NAMING.get(host, ())]
    bare = parts._replace(query=urlencode(naming), fragment="").geturl()
    if naming or POST.fullmatch(host + path) or repository_of(bare) or package_of(bare) or arxiv_id_of(bare):
        return bare
    if TRACKER.search(host + path) or any(map(_is_token, path.split("/"))):
        return None
    if knows_reader and not all(WORD.fullmatch(run) or SHORT.fullmatch(run) for run in _runs(path)):
        return None
    # Unless the path is a slug, an unknown query may be what picks the page.
    return None if query and not re.search(r"[a-z]{2}[-_/]\w+[-_]\w", path) else bare
