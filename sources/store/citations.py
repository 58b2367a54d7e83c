"""A poll's items, made fit to store. Nothing here touches the database."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from radar_site.core.text import one_line, printable, shortened
from sources.feeds.plain import LONGEST_SUMMARY
from sources.identity import Thing, as_given, digest, thing_at, without_tracking
from sources.models import Source
from sources.values import Item

LONGEST_TITLE = 500
# Of a new source's entries that have no usable date, only this many from the top count as news.
UNDATED_AT_FIRST = 10
CLOCK_SKEW = timedelta(days=1)


@dataclass(slots=True)
class Citation:
    source_id: int | None
    item: Item
    thing: Thing
    link_key: str
    title_key: str
    published: datetime
    too_old: str  # Why it is not for triage, if it isn't.
    is_recent: bool  # Known to be news, and not merely undated.
    is_first: bool  # From its source's first poll.
    guid_digest: str = ""  # Only for a GUID that no other item of the poll has.
    titles: frozenset[str] = frozenset()  # Of all the poll's items with the very same link.


def title_key(title: str) -> str:
    return " ".join(title.casefold().split())


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _storable(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner) for inner in value]
    return printable(value) if isinstance(value, str) else value


def _cleaned(item: Item) -> Item | None:
    if not (url := as_given(item.url)):
        return None
    item.url = url
    item.title = shortened(one_line(item.title) or without_tracking(item.original_url or url), LONGEST_TITLE)
    item.summary = shortened(printable(item.summary), LONGEST_SUMMARY)
    item.facts = item.facts and _storable(item.facts)
    return item


def cite(source: Source | None, items: list[Item]) -> list[Citation]:
    """Items with no source were pasted by the editor."""
    now, days = timezone.now(), settings.RADAR_MAX_AGE_DAYS
    limited = source is not None and source.has_age_limit
    is_first = source is not None and source.last_success_at is None
    items = [cleaned for item in items if (cleaned := _cleaned(item))]
    guids, titles = Counter(item.guid for item in items), defaultdict(set)
    for item in items:
        titles[item.url].add(title_key(item.title))
    titles_by_link = {url: frozenset(found) for url, found in titles.items()}

    citations, undated = [], 0
    for item in items:
        date = item.published if item.published and item.published < now + CLOCK_SKEW else None
        undated += date is None
        too_old = ""
        if limited and date and (now - date).days >= days:
            too_old = f"Older than {days} days when it was first seen."
        elif limited and not date and is_first and undated > UNDATED_AT_FIRST:
            too_old = "Undated, and far down its source when that was added."
        thing = thing_at(item.original_url or item.url)
        citations.append(
            Citation(
                source.pk if source else None,
                item,
                thing,
                digest(thing.name),
                title_key(item.title),
                min(date or now, now),
                too_old,
                is_recent=not too_old and (date is not None or not is_first or not limited),
                is_first=is_first,
                guid_digest=digest(item.guid) if item.guid and guids[item.guid] == 1 else "",
                titles=titles_by_link[item.url],
            )
        )
    return citations
