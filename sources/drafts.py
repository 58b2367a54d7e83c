"""From what was pasted or typed to an unsaved source, and back to an address. Nothing here makes a request."""

from contextlib import suppress
from urllib.parse import urlsplit

from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from sources.kinds import KINDS, bridge, html, mastodon
from sources.models import Source

LONGEST_NAME = 300
LONGEST_TARGET = 2000  # PostgreSQL can't index a much longer one.


def public_address(source: Source) -> str:
    """What exports and pages show for a source. It holds no login, and never a bridge's address."""
    address = KINDS[source.kind].address(source.target)
    scheme, slashes, rest = address.partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}{slashes}{host.rpartition('@')[2]}{slash}{path}"


def default_name(source: Source) -> str:
    if source.target.startswith(("http://", "https://")):
        return public_address(source).partition("://")[2].partition("?")[0].removesuffix("/")[:LONGEST_NAME]
    return f"{KINDS[source.kind].label}: {source.target}".removesuffix(": ")[:LONGEST_NAME]


def named(source: Source, name: str) -> Source:
    source.name = one_line(name)[:LONGEST_NAME] or default_name(source)
    return source


def _recognised(address: str) -> Source:
    url = urlsplit(address)
    if bridge.is_bridge(url):
        return bridge.at(address)
    for name, kind in KINDS.items():
        if kind.recognise and (target := kind.recognise(url)) is not None:
            with suppress(RadarError):
                return Source(kind=name, target=kind.clean(target))
    return Source(kind="feed", target=html.web_address(address))


def recognise(url: str) -> Source:
    """The unsaved source that an address stands for, by its form alone. One that no kind knows is taken for a feed."""
    url = url.strip()
    if len(url) > LONGEST_TARGET:
        raise RadarError(f"That address is longer than {LONGEST_TARGET:,} characters.")
    if url.startswith("@") and mastodon.HANDLE.fullmatch(url):
        return draft("mastodon", url)
    is_ours = url.startswith(("bridge:", "imap:")) and "://" not in url
    return _recognised(url if is_ours else html.web_address(url))


def draft(kind: str, target: str) -> Source:
    """An unsaved source of a chosen kind. Its target may also be given as the service's own address for it."""
    if kind not in KINDS:
        raise RadarError(f"There is no kind of source called “{kind}”. These exist: {', '.join(KINDS)}.")
    if len(target := one_line(target)) > LONGEST_TARGET:
        raise RadarError(f"That is longer than {LONGEST_TARGET:,} characters.")
    if kind in ("feed", "page", "sitemap") or (kind != "imap" and target.startswith(("http://", "https://"))):
        source = recognise(target)
        # Whichever kind was chosen, a bridge's address stays secret.
        if source.kind == kind or source.secret_url:
            return source
        if kind == "bridge":
            return bridge.at(target)
        target = html.web_address(target)
    return Source(kind=kind, target=KINDS[kind].clean(target))
