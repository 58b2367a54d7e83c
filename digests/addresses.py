"""Where readers find the public pages."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings

from digests.models import Publication
from radar_site.core import links


def for_readers(path: str) -> str:
    """A Radar with no public address of its own sends readers to its static export."""
    if not settings.RADAR_PUBLIC_URL and (static := Publication.load().static_url):
        return static.rstrip("/") + path
    return links.absolute(path)


def is_loopback(url: str) -> bool:
    """Whether the link would lead each reader to their own machine."""
    with suppress(ValueError):
        host = (urlsplit(url).hostname or "").rstrip(".")
        if host == "localhost" or host.endswith(".localhost"):
            return True
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return False
