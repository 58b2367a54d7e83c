"""How far back a poll reads, and the address of its next page."""

import re
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings
from django.utils import timezone

from radar_site.core.fetch import Reply
from sources.kinds.replies import moment
from sources.models import Source
from sources.values import Item

# No service here is older, and a very wide age limit would otherwise run off the calendar.
MOST_DAYS = 20 * 365


def last_read(source: Source) -> datetime | None:
    return moment(source.cursor.get("read"))


def caught_up() -> dict[str, Any]:
    """The cursor of a poll that has reached its last page."""
    return {"read": timezone.now().isoformat()}


def oldest_wanted() -> datetime:
    return timezone.now() - timedelta(days=min(settings.RADAR_MAX_AGE_DAYS, MOST_DAYS))


def since(source: Source, overlap: timedelta) -> datetime:
    """`overlap` allows for entries that a service lists some time after the date it gives them."""
    read = last_read(source)
    return max(read - overlap, oldest_wanted()) if read else oldest_wanted()


def all_after(items: list[Item], start: datetime) -> bool:
    """Whether a page of a newest-first list ends before it reaches back to `start`."""
    dates = [item.published for item in items if item.published]
    return bool(dates) and dates[-1] > start


def hunts_gap(source: Source) -> bool:
    """A gap's first poll looks for established tools, however old."""
    return source.origin == Source.Origin.GAP and last_read(source) is None


def parameter(url: str, name: str) -> str:
    return dict(parse_qsl(urlsplit(url).query)).get(name, "")


def number(url: str, name: str, default: int = 0) -> int:
    value = parameter(url, name)
    return int(value) if value.isdecimal() else default


def with_query(url: str, **changes: str | int) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in changes]
    return parts._replace(query=urlencode([*kept, *changes.items()])).geturl()


def next_link(reply: Reply, base: str) -> str | None:
    """The `Link` header's next page, if it lies under `base`: a token is sent along with the request."""
    found = re.search(r'<([^<>]+)>;\s*rel="?next\b', reply.headers.get("Link", ""))
    return found[1] if found and found[1].startswith(f"{base}/") else None
