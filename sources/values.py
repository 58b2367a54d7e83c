"""What passes between the scanner and the source kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import SplitResult

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.models import Source


class Skipped(RadarError):
    """The source needs a login or a bridge that isn't set. This is shown, and is not a failure."""


class Unreadable(RadarError):
    """The reply is not what this kind of source should send."""


@dataclass(slots=True)
class Item:
    """One entry as its source gave it. `title` and `summary` are plain text; `body` may be Markdown."""

    url: str
    title: str
    summary: str = ""
    body: str = ""
    published: datetime | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    html: str = ""  # A feed entry's content. It becomes the body if the entry is new and has no other.
    guid: str = ""
    original_url: str = ""  # Where `url` leads, when the source wraps its links in a redirect and says so.


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Page:
    """One reply, read. The last page's `cursor`, if any, is stored with the items."""

    items: list[Item]
    title: str = ""
    next: Request | None = None
    cursor: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Kind:
    """How to ask a service, and how to read its successful reply. A kind writes nothing."""

    label: str
    request: Callable[[Source], Request]
    read: Callable[[Source, Reply], Page]
    hint: str = ""  # What its target is, for the form.
    clean: Callable[[str], str] = str.strip  # Normalise a typed target, or raise `RadarError`.
    recognise: Callable[[SplitResult], str | None] | None = None  # The target that a pasted URL stands for.
    address: Callable[[str], str] = str  # A target's public URL.
    explain: Callable[[Reply], str] | None = None  # Plain words for a failed reply, or "" for the usual ones.
    pause: float = 0  # Seconds between requests, where the service asks for that.
    every: float = 0  # The least seconds between polls.
    gone_is_final: bool = True  # A 410 switches the source off.
    follows_moves: bool = False  # Its target is the URL requested, so a permanent redirect replaces it.
    secret: bool = False  # Its URL is never shown, logged or exported.
    # For a service that isn't reached over HTTP. Without it, the request goes to the fetcher.
    transport: Callable[[Source, Request], Reply] | None = None
