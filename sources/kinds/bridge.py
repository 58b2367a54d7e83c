"""An account that is read through a bridge, such as X through RSSHub or rss.app.

The target is a route under RADAR_BRIDGE_URL, or a label for a whole address kept in `Source.secret_url`. It is never
the address itself, so that nothing which shows a source can give the bridge away.
"""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.identity import without_tracking
from sources.kinds import posts, private
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Skipped, Unreadable

KNOWN_HOST = re.compile(r"(^|\.)(rss\.app|fetchrss\.com|xcancel\.com)$|\b(rsshub|nitter|rss-?bridge)\b")
# How a bridge signs its feeds, on whichever host it runs.
SIGNATURE = re.compile(
    rb"(?i)<generator[^<>]*>[^<>]*(rsshub|rss\.app)|<name>RSS-Bridge<|<description>Twitter feed for:"
)
X_HOSTS = ("x.com", "www.x.com", "twitter.com", "www.twitter.com", "mobile.twitter.com")
X_PAGES = ("explore", "hashtag", "home", "i", "search")
ACCESS = ("key", "code", "token")


def is_bridge(url: SplitResult) -> bool:
    own = settings.RADAR_BRIDGE_URL and urlsplit(settings.RADAR_BRIDGE_URL)
    if own and (url.hostname, url.port) == (own.hostname, own.port) and url.path.startswith(own.path.rstrip("/")):
        return True
    return bool(KNOWN_HOST.search(url.hostname or "")) or {"action", "bridge"} <= dict(parse_qsl(url.query)).keys()


def signs(reply: Reply) -> bool:
    return bool(SIGNATURE.search(reply.body, 0, 4000))


def at(secret_url: str) -> Source:
    """An unsaved source for a bridge's whole address."""
    return private.at(secret_url, "bridge")


def clean(target: str) -> str:
    typed = target.strip()
    if private.LABEL.fullmatch(typed):
        return typed
    if handle := re.fullmatch(r"@(\w{1,15})", typed):
        return f"/twitter/user/{handle[1].lower()}"
    path, _, query = typed.partition("?")
    if not re.fullmatch(r"/?[\w-]+(/[^\s/]+)*/?", path):
        raise RadarError("Give an X handle (@name), a route (/anthropic/news) or a bridge's whole address.")
    # The key belongs in RADAR_BRIDGE_URL.
    options = urlencode([pair for pair in parse_qsl(query) if pair[0] not in ACCESS])
    return f"/{path.strip('/')}?{options}".removesuffix("?")


def recognise(url: SplitResult) -> str | None:
    if url.scheme == "bridge":
        return url.geturl().removeprefix("bridge:")
    handle = url.path.strip("/").partition("/")[0]
    return f"@{handle}" if url.hostname in X_HOSTS and handle and handle not in X_PAGES else None


def request(source: Source) -> Request:
    if private.LABEL.fullmatch(source.target):
        return private.request(source)
    if not settings.RADAR_BRIDGE_URL:
        raise Skipped(
            "No bridge is set. Make a feed of the account at a service such as rss.app and paste its address here, "
            "or set RADAR_BRIDGE_URL to your own RSSHub in Radar's .env file."
        )
    base, (route, _, options) = urlsplit(settings.RADAR_BRIDGE_URL), source.target.partition("?")
    query = "&".join(filter(None, [options, base.query]))
    return Request(base._replace(path=base.path.rstrip("/") + route, query=query).geturl())


def _without(secrets: set[str], text: str) -> str:
    return " ".join(word for word in text.split() if not any(secret in unquote(word).lower() for secret in secrets))


def _public(item: Item, secrets: set[str]) -> Item | None:
    url = without_tracking(item.original_url or item.url)
    # Nitter links to its own copy of each post.
    if not _without(secrets, url) and (post := re.fullmatch(r"/\w+/status/\d+", urlsplit(url).path)):
        url = f"https://x.com{post[0]}"
    if not _without(secrets, url):
        return None
    summary = _without(secrets, item.summary)
    facts = {"repo": item.facts["repo"]} if "repo" in item.facts else {}
    return Item(url, _without(secrets, item.title) or url, summary, published=item.published, facts=facts)


def read(source: Source, reply: Reply) -> Page:
    """Bridges name themselves in links, pictures and titles. None of that is kept."""
    page, addresses = posts.read(source, reply), [urlsplit(request(source).url), urlsplit(reply.url)]
    secrets = {url.netloc.rpartition("@")[2].lower() for url in addresses}
    # A bare name such as "rsshub" is also a word.
    secrets = {secret if re.search(r"[.:]", secret) else f"//{secret}" for secret in secrets}
    secrets |= {value.lower() for url in addresses for name, value in parse_qsl(url.query) if name in ACCESS}
    secrets |= {key.lower() for key in private.keys_in(request(source).url)}
    items = [public for item in page.items if (public := _public(item, secrets))]
    if page.items and not items:
        raise Unreadable("Every entry links back to the bridge, whose address Radar keeps secret.")
    return Page(items, title=_without(secrets, page.title))


def explain(reply: Reply) -> str:
    if reply.status in (401, 402, 403):
        return "The bridge refused the request. Check its key or its plan. Public test instances refuse feed readers."
    if reply.status == 404:
        return "The bridge doesn't know this route or feed."
    return "The bridge could not read the account. Its own login may have lapsed." if reply.status >= 500 else ""


KIND = Kind(
    "Bridged account",
    request,
    read,
    secret=True,
    explain=explain,
    hint="An X handle such as @name, an RSSHub route such as /anthropic/news, or a bridge's whole address.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"bridge:{target}",
)
