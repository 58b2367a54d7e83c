"""Telling new links from old ones, for sites that give no reliable dates."""

from sources.identity import candidate_key, thing_at
from sources.kinds import paging
from sources.models import Source
from sources.values import Item

# When more links than this are new, and they are most of the site's, it has been rebuilt.
MANY = 50


def mark(item: Item) -> str:
    return candidate_key(thing_at(item.url))[:10]


def news(source: Source, items: list[Item], seen: set[str], *, learning: bool) -> list[Item]:
    """While Radar learns what a site already has, only a link with a recent date of its own is news."""
    if source.pk is None:  # A preview.
        return items[:MANY]
    fresh = [item for item in items if mark(item) not in seen]
    if learning or len(fresh) > max(MANY, len(items) / 2):
        oldest = paging.oldest_wanted()
        return [item for item in fresh if item.published and item.published > oldest][:MANY]
    return fresh
