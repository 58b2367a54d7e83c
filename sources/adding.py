"""Follow a new source."""

from sources.drafts import draft, named, public_address, recognise
from sources.models import Source

__all__ = ["add_url", "ensure_source", "public_address", "recognise", "stored"]


def stored(source: Source) -> Source:
    """Save a draft. If its like is there already, that is returned as it stands."""
    fields = {field: getattr(source, field) for field in ("name", "secret_url", "selector", "folder", "tier", "origin")}
    kept, _ = Source.objects.get_or_create(kind=source.kind, target=source.target, defaults=fields)
    if source.secret_url and not kept.secret_url:
        kept.secret_url = source.secret_url
        kept.save(update_fields=["secret_url"])
    return kept


def ensure_source(
    kind: str, target: str, *, name: str = "", origin: str = Source.Origin.USER, tier: str = Source.Tier.B
) -> Source:
    """Makes no request."""
    source = named(draft(kind, target), name)
    source.origin, source.tier = origin, tier
    return stored(source)


def add_url(url: str) -> Source:
    """Find what can be followed at an address, and follow it."""
    from sources.discovery import discover  # Commands that only read start without the crawler.

    return stored(discover(url).source)
