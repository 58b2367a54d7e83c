"""Follow a new source."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from radar_site.core.errors import RadarError
from sources.drafts import draft, named
from sources.models import Source

# These go when the stack no longer needs them.
FOR_THE_STACK = (Source.Origin.STACK, Source.Origin.GAP)


def stored(source: Source) -> Source:
    """Save a draft. If its like is there already, that is returned, and is the user's if they asked for it."""
    fields = {field: getattr(source, field) for field in ("name", "secret_url", "selector", "folder", "tier", "origin")}
    kept, _ = Source.objects.get_or_create(kind=source.kind, target=source.target, defaults=fields)
    if source.secret_url and not kept.secret_url:
        kept.secret_url = source.secret_url
        kept.save(update_fields=["secret_url"])
    if source.origin == Source.Origin.USER and kept.origin in FOR_THE_STACK:
        kept.origin = source.origin
        kept.save(update_fields=["origin"])
    return kept


def retarget(source: Source, changed: Source) -> None:
    """Point a saved source at what a draft names. What it knew of the old target, and its health, start afresh."""
    fields = {field: getattr(changed, field) for field in ("kind", "target", "selector")}
    if all(getattr(source, field) == value for field, value in fields.items()) and not changed.secret_url:
        return
    keeps_secret = changed.target == source.target and not changed.secret_url
    fields["secret_url"] = source.secret_url if keeps_secret else changed.secret_url
    fresh = {"cursor": {}, "request_digest": "", "failures": 0, "last_error": "", "last_success_at": None}
    try:
        with transaction.atomic():
            Source.objects.filter(pk=source.pk).update(**fields, **fresh, next_poll_at=timezone.now())
    except IntegrityError:
        raise RadarError("Another of your sources already follows that.") from None
    source.refresh_from_db()


def ensure_source(
    kind: str, target: str, *, name: str = "", origin: str = Source.Origin.USER, tier: str = Source.Tier.B
) -> Source:
    """Makes no request."""
    source = named(draft(kind, target), name)
    source.origin, source.tier = origin, tier
    return stored(source)
