"""A feed whose address holds a personal key, such as a paid publication's.

The address is kept in `Source.secret_url`. The target is only a label for it, so nothing that shows a source can give
the key away.
"""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.identity import digest, without_tracking
from sources.kinds import feed
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Skipped, Unreadable

LABEL = re.compile(r"private-\w+")
KEY_NAME = re.compile(r"token|secret|passw|(^|[_-])(api|access|auth|pass|feed|rss)?key$|^(auth|pass|sig(nature)?)$")
PUBLIC_NAME = re.compile(r"(id|list|channel|category|tag|slug|name|^q|^s)$")
RANDOM = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])(?=.*[a-zA-Z\d]{12})[\w+/=-]{16,}")


def _is_key(name: str, value: str) -> bool:
    if KEY_NAME.search(name.lower()):
        return bool(value)
    return bool(RANDOM.fullmatch(value or name)) and not PUBLIC_NAME.search(name.lower())


def keys_in(url: str) -> set[str]:
    """The values in an address's query that are called a key, or look like one."""
    pairs = parse_qsl(urlsplit(without_tracking(url)).query, keep_blank_values=True)
    return {value or name for name, value in pairs if _is_key(name, value)}


def without(keys: set[str], url: str) -> str:
    """The rest of the query stays as it was spelled."""
    parts = urlsplit(url)
    kept = [pair for pair in parts.query.split("&") if not keys.intersection(*parse_qsl(pair, keep_blank_values=True))]
    return parts._replace(query="&".join(kept)).geturl() if keys else url


def without_keys(url: str) -> str:
    return without(keys_in(url), url)


def at(secret_url: str, kind: str = "private") -> Source:
    """An unsaved source for a whole address."""
    return Source(kind=kind, target=f"private-{digest(secret_url)[:8]}", secret_url=secret_url)


def clean(target: str) -> str:
    if not LABEL.fullmatch(target.strip()):
        raise RadarError("Paste the feed's whole address, starting with https://.")
    return target.strip()


def recognise(url: SplitResult) -> str | None:
    return url.path if url.scheme == "private" else None


def request(source: Source) -> Request:
    if not source.secret_url:
        raise Skipped("Its address is not set. Exports leave it out, so paste it in again.")
    return Request(source.secret_url, {"Accept": feed.ACCEPT})


def _blanked(secrets: set[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "")
    return text


def _public(item: Item, secrets: set[str]) -> Item | None:
    link = item.original_url or item.url
    # A link may carry a key of its own, made for this reader.
    own = {value for name, value in parse_qsl(urlsplit(link).query) if KEY_NAME.search(name.lower())}
    link = without(secrets | own, link)
    if any(secret in unquote(link) for secret in secrets):
        return None
    title, summary, html = (_blanked(secrets | own, text) for text in (item.title, item.summary, item.html))
    return Item(link, title, summary, published=item.published, html=html, guid=item.guid)


def read(source: Source, reply: Reply) -> Page:
    """Such feeds repeat the key in their links and their text. It is taken out of both."""
    page, address = feed.read(source, reply), urlsplit(source.secret_url)
    secrets = keys_in(source.secret_url) | set(filter(RANDOM.fullmatch, re.split(r"[/.]", address.path)))
    # With no key that stands out, it is the whole address that must not be repeated.
    secrets = secrets or {source.secret_url.partition("://")[2]}
    items = [public for item in page.items if (public := _public(item, secrets))]
    if page.items and not items:
        raise Unreadable("Every entry's link holds the feed's key, which Radar keeps secret.")
    return Page(items, title=_blanked(secrets, page.title))


KIND = Kind(
    "Private feed",
    request,
    read,
    secret=True,
    hint="The address of a feed that is for you alone. Radar never shows or exports it.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"private:{target}",
)
