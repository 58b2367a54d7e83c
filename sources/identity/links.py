"""The ways in which one link gets spelled."""

import re
from contextlib import suppress
from urllib.parse import SplitResult, parse_qsl, unquote, urljoin, urlsplit

LONGEST_LINK = 4000
WEB_LINK = re.compile(r"https?://[^\s/?#\\<>\"]+(?:[/?#]|$)", re.IGNORECASE)
INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")

TRACKER = re.compile(
    r"""(?:amp;)?(?:
        (?:utm|mtm|pk|hsa|itm|oly|vero|ns)_\w+ | at_(?:medium|campaign|custom\d|link_\w+|format|ptr_name|bbc_team)
        | (?:fb|g|d|ms|y|tw|tt|msc|msclk)c?l?id | [gw]braid | gad_\w+ | srsltid | igshi?d? | li_fat_id | _g[al]
        | mc_[ce]id | _?_hs\w+ | hsctatracking | mkt_tok | ck_subscriber_id | _bhlid | ml_subscriber\w* | __s | s_cid
        | ref_(?:src|url) | referr?er | cmpid | ncid | ocid | smid | xtor | wt[._]\w+ | sc_(?:channel|campaign)
        | guccounter | guce_\w+ | triedredirect | __twitter_impression | trk | spm
    )(?:=|$)
    | (?:source|src|from|via|feed)=(?:rss|feed|atom|newsletter|twitter|email|hn|hackernews)(?![a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
# `ref` mostly names the referring site. With a number, or on a page of code, it chooses what is shown.
REFERRER = re.compile(r"ref=(?![\w.-]*\d{2}|v?\d|refs|main$|master$)", re.IGNORECASE)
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
    r"(?:atom|rss)(?:-[a-z]+)*$|(?:readme|top|main|content|comments|respond|more(?:-\d+)?)$|ref=|ftag=|\.\w{9}$",
    re.IGNORECASE,
)
# Pages that do nothing but forward to the link in one of their parameters.
FORWARDER = re.compile(
    r"(?:google\.[a-z.]{2,6}/url|youtube\.com/redirect|lm?\.facebook\.com/l\.php|out\.reddit\.com/.*|t\.umblr\.com/redirect"
    r"|[\w.]+\.safelinks\.protection\.outlook\.com/?)"
)
SITE_PREFIX = re.compile(r"^(?:www\d?|m|mobile)\.(?=.*\.)")
INDEX_PAGE = re.compile(r"/index\.(?:html?|php)$")
RESERVED = re.compile(r"%(?=2f|3f|23|25)", re.IGNORECASE)


def web_link(link: str, base: str = "") -> str:
    """The absolute http(s) form of a link, or "" if it has none."""
    link = INVISIBLE.sub("", link).strip().replace(" ", "%20")
    try:
        if link and not WEB_LINK.match(link):
            link = f"https://{link}" if link.startswith("www.") else urljoin(base, link)
        if len(link) > LONGEST_LINK or not WEB_LINK.match(link) or not (parts := urlsplit(link)).hostname:
            return ""
        return link if parts.port != 0 else ""
    except ValueError:
        return ""


def site_of(parts: SplitResult) -> str:
    host = (parts.hostname or "").rstrip(".")
    if "xn--" in host:
        with suppress(UnicodeError):
            host = host.encode().decode("idna")
    return SITE_PREFIX.sub("", host)


def _unwrapped(url: str) -> str:
    while (parts := urlsplit(url)).query and FORWARDER.fullmatch(site_of(parts) + parts.path):
        links = (web_link(value) for name, value in parse_qsl(parts.query) if name in ("url", "q", "u", "z"))
        if not (inner := next(filter(None, links), "")):
            break
        url = inner
    return url


def without_tracking(url: str) -> str:
    """The link as it may be shown and shared: no tracker, forwarder or login, and otherwise as it was."""
    if not any(mark in url for mark in "?#@"):
        return url
    try:
        parts = urlsplit(_unwrapped(url))
    except ValueError:
        return url
    own = SITE_TRACKERS.get(".".join(site_of(parts).split(".")[-2:]), set())
    kept = [
        pair
        for pair in parts.query.split("&")
        if pair and not (TRACKER.match(pair) or REFERRER.match(pair) or pair.partition("=")[0].lower() in own)
    ]
    fragment = parts.fragment.partition(":~:")[0]
    if IDLE_FRAGMENT.match(fragment) or ("=" in fragment and TRACKER.match(fragment)):
        fragment = ""
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="&".join(kept), fragment=fragment).geturl()


def segments_of(parts: SplitResult) -> list[str]:
    segments: list[str] = []
    path = INDEX_PAGE.sub("", parts.path.partition(";jsessionid=")[0])
    for segment in path.split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(_unescaped(segment))
    return segments


def _unescaped(text: str) -> str:
    # Bytes that aren't UTF-8 must stay distinct, and an escaped slash is not a slash.
    return unquote(RESERVED.sub("%25", text), errors="backslashreplace") if "%" in text else text


def spelling(parts: SplitResult, site: str, segments: list[str]) -> str:
    """One form for every spelling of a page's address. It is a name, and may not be fetchable."""
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    pairs = sorted(_unescaped(pair.replace("+", "%20")) for pair in parts.query.split("&"))
    return f"{site}{port}/{'/'.join(segments)}?{'&'.join(pairs)}"
