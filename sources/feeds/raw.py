"""A feed's fields as it wrote them. Every reader gives these."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from radar_site.core import limits
from sources.values import Unreadable

T = TypeVar("T")

MOST_SECONDS = 5
MOST_PARTS = 1_000_000


@dataclass(slots=True)
class RawEntry:
    title: str = ""
    title_is_text: bool = False  # Otherwise it may be HTML.
    links: list[str] = field(default_factory=list)  # The best first.
    spare_link: str = ""  # An enclosure or the like, for an entry that has no page.
    original_link: str = ""
    base: str = ""
    guid: str = ""
    summary: str = ""  # HTML, as is `content`.
    content: str = ""
    dates: list[str] = field(default_factory=list)  # The best first.
    publisher: str = ""


@dataclass(slots=True)
class RawFeed:
    title: str = ""
    site: str = ""
    entries: list[RawEntry] = field(default_factory=list)


def in_good_time(entries: Iterable[T]) -> Iterator[T]:
    """Other feeds wait while one is read, so one that is made to be slow is given up."""
    deadline = time.thread_time() + MOST_SECONDS
    for entry in entries:
        yield entry
        if time.thread_time() > deadline:
            raise Unreadable("The reply is too large and too tangled to read.")


def check_parts(data: bytes, marks: bytes) -> None:
    """Once parsed, each tag, attribute or value takes over a hundred bytes, so they are counted first by `marks`."""
    if len(data) > MOST_PARTS and sum(map(data.count, marks)) > MOST_PARTS:
        raise Unreadable(f"The document has more than {MOST_PARTS:,} parts.")


def check_count(entries: int) -> None:
    if entries > limits.FEED_ENTRIES:
        raise Unreadable(f"The feed has {entries:,} entries, and the limit is {limits.FEED_ENTRIES:,}.")
