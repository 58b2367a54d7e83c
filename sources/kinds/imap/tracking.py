"""From a newsletter's personal link to the public address behind it. In doubt, the link is dropped.

No wording can make Radar open an unsubscribe link: it requests only known click counters, and follows no redirect.
"""

import time
from contextlib import AbstractContextManager, closing, nullcontext
from io import BytesIO

from radar_site.core import killswitch
from radar_site.core.fetch import FetchError, Refused
from radar_site.core.fetch.client import download
from radar_site.core.fetch.connection import Connections
from radar_site.core.fetch.target import Target
from sources.identity import web_link
from sources.kinds.imap.addresses import MOST_WRAPPERS, is_account, is_counter, public_form, site_of, unwrapped
from sources.kinds.imap.newsletter import Letter, Link
from sources.values import Item


def _unless_stopped(target: Target) -> AbstractContextManager[None]:
    if killswitch.stop_file().exists():  # This runs on a crawl's thread, which has no database.
        raise killswitch.Stopped
    return nullcontext()


def _destination(counter: str, connections: Connections, deadline: float) -> str:
    if time.monotonic() > deadline:
        raise FetchError("There is no time left to ask.")
    reply = download(counter, {}, connections, _unless_stopped, BytesIO(), follow=False)
    if reply.status == 429 or reply.status >= 500:
        raise FetchError("The link's server is busy.")
    return web_link(reply.headers.get("Location", ""), counter)


def _public_address(link: Link, letter: Letter, connections: Connections, deadline: float) -> str | None:
    url = link.url
    for _ in range(MOST_WRAPPERS):
        inner = unwrapped(url)
        if any(address in letter.forbidden or is_account(address) for address in (url, inner)):
            return None
        # The plain-text edition often spells out what the other hides.
        for address in (inner, unwrapped(link.plain_url)):
            public = public_form(address, knows_reader=letter.is_from(site_of(address)))
            if public and address not in letter.forbidden and not is_account(address):
                return public
        if not (link.may_ask and is_counter(inner)):
            return None
        url = _destination(inner, connections, deadline)
    return None


def resolve(letter: Letter, deadline: float) -> tuple[list[Item], bool]:
    """The letter's items under their public addresses, and whether asking again could not find any more."""
    items: dict[str, Item] = {}
    complete, tried = True, set()
    with closing(Connections()) as connections:
        for link in sorted(letter.links, key=lambda link: not link.may_ask):
            if link.url in tried:
                continue
            tried.add(link.url)
            try:
                if public := _public_address(link, letter, connections, deadline):
                    items.setdefault(public, Item(public, link.title, link.summary, published=letter.sent))
            except (ValueError, Refused):
                pass
            except FetchError:
                complete = False
    return list(items.values()), complete
