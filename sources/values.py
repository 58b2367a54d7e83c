"""What passes between the scanner and the source kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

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
    pause: float = 0  # Seconds between requests, where the service asks for that.
    secret: bool = False  # Its URL is never shown, logged or exported.
    # For a service that isn't reached over HTTP. Without it, the request goes to the fetcher.
    transport: Callable[[Source, Request], Reply] | None = None
