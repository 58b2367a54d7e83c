"""From what was pasted or typed to an unsaved source, and back to an address. Nothing here makes a request."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from sources.identity import web_address
from sources.kinds import KINDS, bridge, mastodon, private
from sources.models import Source

LONGEST_NAME = 300
LONGEST_TARGET = 2000  # PostgreSQL can't index a much longer one.
# How people name these without an address.
SHORTHANDS = {
    "mastodon": re.compile(f"(?=@){mastodon.HANDLE.pattern}"),
    "bluesky": re.compile(r"@[\w-]+(\.[\w-]+)+|[\w-]+\.bsky\.social"),
    "reddit": re.compile(r"/?r/\S+"),
    "github_releases": re.compile(r"[\w-]+/[\w.-]+"),
}


def _is_address(target: str) -> bool:
    return target.startswith(("http://", "https://"))


def public_address(source: Source) -> str:
    """What exports and pages show for a source. It holds no login or key, and never a secret address."""
    address = KINDS[source.kind].address(source.target)
    scheme, slashes, rest = address.partition("://")
    host, slash, path = rest.partition("/")
    address = f"{scheme}{slashes}{host.rpartition('@')[2]}{slash}{path}"
    return private.without_keys(address) if _is_address(source.target) else address


def default_name(source: Source) -> str:
    """For the admin's lists."""
    if _is_address(source.target):
        return public_address(source).partition("://")[2].partition("?")[0].removesuffix("/")[:LONGEST_NAME]
    return f"{KINDS[source.kind].label}: {source.target}".removesuffix(": ")[:LONGEST_NAME]


def named(source: Source, name: str) -> Source:
    """A name is credited in public, so none is made from an address: any part of one may be a secret."""
    source.name = one_line(name)[:LONGEST_NAME] or ("" if _is_address(source.target) else default_name(source))
    return source


def _recognised(address: str) -> Source:
    url = urlsplit(address)
    if bridge.is_bridge(url):
        return bridge.at(address)
    for name, kind in KINDS.items():
        if kind.recognise and (target := kind.recognise(url)) is not None:
            with suppress(RadarError):
                return Source(kind=name, target=kind.clean(target))
    address = web_address(address)
    return private.at(address) if private.keys_in(address) else Source(kind="feed", target=address)


def recognise(url: str) -> Source:
    """The unsaved source that an address stands for, by its form alone. One that no kind knows is taken for a feed."""
    url = url.strip()
    if len(url) > LONGEST_TARGET:
        raise RadarError(f"That address is longer than {LONGEST_TARGET:,} characters.")
    for kind, shorthand in SHORTHANDS.items():
        if shorthand.fullmatch(url) and not url.startswith("localhost/"):
            return draft(kind, url)
    is_ours = url.startswith(("bridge:", "imap:", "private:")) and "://" not in url
    return _recognised(url if is_ours else web_address(url))


def draft(kind: str, target: str) -> Source:
    """An unsaved source of a chosen kind. Its target may also be given as the service's own address for it."""
    if kind not in KINDS:
        raise RadarError(f"There is no kind of source called “{kind}”. These exist: {', '.join(KINDS)}.")
    if len(target := one_line(target)) > LONGEST_TARGET:
        raise RadarError(f"That is longer than {LONGEST_TARGET:,} characters.")
    if kind in ("feed", "page", "sitemap") or (kind != "imap" and _is_address(target)):
        source = recognise(target)
        # Whichever kind was chosen, a secret address stays secret.
        if source.kind == kind or (source.secret_url and (source.kind == "bridge" or kind == "feed")):
            return source
        target = web_address(target)
        if KINDS[kind].secret:
            return private.at(target, kind)
    return Source(kind=kind, target=KINDS[kind].clean(target))
