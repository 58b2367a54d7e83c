"""Reading what services send, on the assumption that any part of it may be missing or of another type."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from radar_site.core.fetch import FetchError, Reply
from radar_site.core.text import shortened
from sources.feeds.dates import read_date
from sources.values import Item, Unreadable


def entries(reply: Reply, service: str, key: str | None = None) -> tuple[list[Any], Any]:
    """The list that a JSON reply is, or holds under `key`, and the whole document."""
    try:
        document = reply.json()
        # Services written in Go send null for an empty list.
        found = document if key is None else (document[key] or [])
    except (FetchError, KeyError, TypeError):
        found = None
    if not isinstance(found, list):
        raise Unreadable(f"{service} sent something other than its usual list.")
    return found, document


def each(found: list[Any], service: str, convert: Callable[[Any], Item | None]) -> list[Item]:
    """One bad entry is passed over. When all are bad the service has changed, which must not look like a quiet day."""
    items, bad = [], 0
    for entry in found:
        try:
            item = convert(entry)
        except (AttributeError, KeyError, TypeError, ValueError):
            bad += 1
            continue
        if item:
            items.append(item)
    if found and bad == len(found):
        raise Unreadable(f"{service} sent entries in a form that Radar doesn't know.")
    return items


def text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def required(value: object) -> str:
    if not text(value):
        raise ValueError("text was expected")
    return text(value)


def count(value: object) -> int | None:
    return value if type(value) is int else None


def moment(value: object) -> datetime | None:
    return read_date(text(value))


def known(**facts: Any) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value not in (None, "", [])}


def headline(description: str) -> str:
    """The first sentence, short enough for a title."""
    sentence = re.split(r"(?<=\w\w[.!?])\s+(?=[A-Z])", description[:500], maxsplit=1)[0]
    return shortened(" ".join(sentence.split()).removesuffix("."), 120)
