"""The ways in which one link gets spelled."""

import re
from contextlib import suppress
from functools import lru_cache
from posixpath import normpath
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from radar_site.core.errors import RadarError

LONGEST_LINK = 4000
# A scan takes apart every link of every feed, and `urlsplit` is several times slower than this.
WEB_LINK = re.compile(
    r"""([hH][tT][tT][pP][sS]?://) ([^\s/?#\\<>"\[\]]*@)? ((?:[\w.~%-]++|\[[\da-fA-F:.]+\]) (?::\d*)?)
    (/[^?#]*)? (?:\?([^#]*))? (?:\#(.*))?""",
    re.VERBOSE | re.DOTALL,
)
INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")

TRACKER = re.compile(
    r"""(?:amp;)?(?:
        (?:utm|mtm|hsa|itm|oly|vero)_\w+ | (?:pk|ns)_(?:campaign|kwd|source|medium|mchannel|content)
        | at_(?:medium|campaign|custom\d|link_\w+|format|ptr_name|bbc_team)
        | (?:fb|g|d|y|tw|tt)clid | msclkid | [gw]braid | gad_\w+ | srsltid | igshi?d? | li_fat_id | _g[al]
        | mc_[ce]id | _?_hs\w+ | hsctatracking | mkt_tok | ck_subscriber_id | _bhlid | ml_subscriber\w* | __s | s_cid
        | ref_(?:src|url) | referr?er | cmpid | ncid | ocid | smid | xtor | wt[._]\w+ | sc_(?:channel|campaign)
        | guccounter | guce_\w+ | triedredirect | __twitter_impression | trk | spm
        | sr_share | icid | phpsessid | jsessionid
    )(?:=|$)
    | (?:source|src|from|via|feed|origin|partner|campaign|share|mod|emc|cmp)
        =(?:rss|feed|atom|newsletter|twitter|facebook|linkedin|email|hn|hackernews)(?![a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
# `ref` mostly names the referring site. With a number or a branch, it chooses what is shown.
REFERRER = re.compile(r"ref=(?:[\w.-]+\.[a-z]{2,}$|(?![\w.-]*\d{2}|v?\d|refs|main$|master$))", re.IGNORECASE)
SITE_TRACKERS = {
    "youtube.com": {"si", "feature", "pp"},
    "youtu.be": {"si", "feature"},
    "x.com": {"s", "t"},
    "twitter.com": {"s", "t"},
    "medium.com": {"source"},
    "substack.com": {"r", "token", "isfreemail", "publication_id", "post_id"},
    "spotify.com": {"si"},
}
# Any other fragment may name an entry of a changelog, and so a thing of its own.
IDLE_FRAGMENT = re.compile(
    r"(?:atom(?:-[a-z]+)?|rss|readme|top|main|content|comments|respond|more(?:-\d+)?)$|ref=|ftag=|\.\w{9}$",
    re.IGNORECASE,
)
# Pages that do nothing but forward to the link in one of their parameters.
FORWARDER = re.compile(
    r"(?:google\.[a-z.]{2,6}/url|youtube\.com/redirect|lm?\.facebook\.com/l\.php|out\.reddit\.com/.*|t\.umblr\.com/redirect"
    r"|[\w.]+\.safelinks\.protection\.outlook\.com/?)"
)
SITE_PREFIX = re.compile(r"^(?:www\d?|m|mobile)\.(?=.*\.)")
INDEX_PAGES = ("index.html", "index.htm", "index.php")
RESERVED = re.compile(r"%(2f|3f|23|25|26)", re.IGNORECASE)


class Link(NamedTuple):
    origin: str  # As written, but for any login.
    site: str  # The host, in one spelling.
    port: int
    path: str
    query: str
    fragment: str

    def __str__(self) -> str:
        return f"{self.origin}{self.path}{'?' * bool(self.query)}{self.query}{'#' * bool(self.fragment)}{self.fragment}"


@lru_cache(maxsize=1024)
def _host(origin: str) -> tuple[str, int] | None:
    try:
        parts = urlsplit(origin)
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return None
    with suppress(UnicodeError):
        host = host.encode().decode("idna") if "xn--" in host else host
    return SITE_PREFIX.sub("", host), 0 if port in (None, 80, 443) else port or 0


def split(url: str) -> Link | None:
    if not (match := WEB_LINK.fullmatch(url)):
        return None
    scheme, login, host, path, query, fragment = match.groups("")
    known = _host(scheme + login + host)
    return Link(scheme + host, *known, path, query, fragment) if known else None


def as_given(link: str, base: str = "") -> str:
    """As `web_link`, but with any spaces left in."""
    link = (link if link.isprintable() else INVISIBLE.sub("", link)).strip()
    if link and not link.startswith(("https://", "http://")):
        try:
            link = f"https://{link}" if link.startswith("www.") else urljoin(base, link)
        except ValueError:
            return ""
    match = WEB_LINK.fullmatch(link)
    return link if match and len(link) <= LONGEST_LINK and _host(link[: match.end(3)]) else ""


def web_link(link: str, base: str = "") -> str:
    """The absolute http(s) form of a link, or "" if it has none."""
    return as_given(link, base).replace(" ", "%20")


def web_address(typed: str) -> str:
    """An address as people type it, which is often without its scheme."""
    typed = typed.strip().strip("<>\"'")
    typed = re.sub(r"^feed:(?=https?:)", "", re.sub(r"^feed://", "http://", typed))
    bare = re.match(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?#]|$)", typed)
    if url := web_link(f"https://{typed}" if bare else typed):
        return url
    raise RadarError("That is not a web address. One looks like this: https://example.com/blog")


def _unwrapped(link: Link) -> Link:
    while link.query and FORWARDER.fullmatch(link.site + link.path):
        found = (split(web_link(value)) for name, value in parse_qsl(link.query) if name in ("url", "q", "u", "z"))
        if not (inner := next(filter(None, found), None)):
            break
        link = inner
    return link


def untracked(link: Link) -> Link:
    if not (link.query or link.fragment):
        return link
    link = _unwrapped(link)
    own = SITE_TRACKERS.get(".".join(link.site.split(".")[-2:]), set())
    kept = [
        pair
        for pair in link.query.split("&")
        if pair and not (TRACKER.match(pair) or REFERRER.match(pair) or pair.partition("=")[0].lower() in own)
    ]
    fragment = link.fragment.partition(":~:")[0]
    if IDLE_FRAGMENT.match(fragment) or ("=" in fragment and TRACKER.match(fragment)):
        fragment = ""
    return link._replace(query="&".join(kept), fragment=fragment)


def without_tracking(url: str) -> str:
    """The link as it may be shown and shared: no tracker, forwarder or login, and otherwise as it was."""
    link = split(url) if "?" in url or "#" in url or "@" in url else None
    return str(untracked(link)) if link else url


def segments_of(link: Link) -> list[str]:
    path = link.path.partition(";jsessionid=")[0]
    if "/." in path:
        path = normpath(path)
    segments = [segment for segment in path.split("/") if segment]
    if segments and segments[-1] in INDEX_PAGES:
        segments.pop()
    return [_unescaped(segment) for segment in segments] if "%" in path else segments


def _unescaped(text: str) -> str:
    # Bytes that aren't UTF-8 must stay distinct, and an escaped slash is not a slash.
    return unquote(RESERVED.sub(lambda match: f"%25{match[1].upper()}", text), errors="backslashreplace")


def spelling(link: Link, segments: list[str]) -> str:
    """One form for every spelling of a page's address. It is a name, and may not be fetchable."""
    query = link.query and "&".join(sorted(_unescaped(pair.replace("+", " ")) for pair in link.query.split("&")))
    return f"{link.site}:{link.port}/{'/'.join(segments)}?{query}"
