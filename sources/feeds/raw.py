"""A feed's fields as it wrote them. Every reader gives these."""

from dataclasses import dataclass, field

from radar_site.core import limits
from sources.values import Unreadable


@dataclass(slots=True)
class RawEntry:
    title: str = ""
    title_is_text: bool = False  # Otherwise it may be HTML.
    links: list[str] = field(default_factory=list)  # The best first.
    enclosure: str = ""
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


def check_count(entries: int) -> None:
    if entries > limits.FEED_ENTRIES:
        raise Unreadable(f"The feed has {entries:,} entries, and the limit is {limits.FEED_ENTRIES:,}.")
