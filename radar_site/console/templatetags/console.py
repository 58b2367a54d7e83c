"""The console's building blocks."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.forms.utils import flatatt
from django.template import RequestContext
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from radar_site.console import health
from radar_site.core import killswitch, links
from stories.models import Story

register = template.Library()
register.filter("web", links.if_web)
register.filter("host", links.site_name)

SECTIONS = {
    "Queue": "console:queue",
    "Digest": "console:builder",
    "Stack": "console:stack",
    "Sources": "admin:sources_source_changelist",
    "Overview": "console:overview",
    "Settings": "console:ranking",
}
WHOLE_PAGE = {"hx_target": "#page", "hx_select": "#page", "hx_replace_url": "true", "hx_sync": "#page:drop"}
TONES = {
    **dict.fromkeys(("done", "worked", "passed", "sent", "approved", "published", "active", "pick"), "good"),
    **dict.fromkeys(("flagged", "warning", "needs_credential", "partial", "paused", "unknown", "stopped"), "warn"),
    **dict.fromkeys(("failed", "error", "blocked", "killed", "withdrawn"), "bad"),
}


@register.inclusion_tag("console/parts/masthead.html", takes_context=True)
def masthead(context: RequestContext) -> dict[str, Any]:
    sections = [(label, reverse(name)) for label, name in SECTIONS.items()]
    (_, queue), *others = sections
    path = context.request.path.replace(reverse("console:runs"), reverse("console:overview"))
    return {
        "sections": sections,
        "current": next((url for _, url in others if path.startswith(url)), queue if context.get("place") else ""),
        "waiting": Story.objects.queue().count(),
        "stopped": killswitch.is_stopped(),
        "silent_since": None if health.workers_alive() else health.workers_seen_at(),
        "demo": settings.RADAR_DEMO,
    }


@register.simple_block_tag(takes_context=True)
def form(context: RequestContext, content: str, view: str = "", *args: object, **attributes: str) -> SafeString:
    """A form that posts to a view, or to its own page. htmx sends it if it can, so a failure leaves the page as it is.

    In the queue it carries the editor's place along.
    """
    url = reverse(f"console:{view}", args=args) if view else context.request.path
    if place := context.get("place"):
        url += place.query
    attributes |= {"action": url, "hx_post": url, **WHOLE_PAGE}
    return format_html(
        '<form method="post"{}><input type="hidden" name="csrfmiddlewaretoken" value="{}">{}</form>',
        flatatt({name.replace("_", "-"): value for name, value in attributes.items()}),
        context["csrf_token"],
        content,
    )


@register.simple_tag
def live(element_id: str, url: str, seconds: int) -> SafeString:
    """Attributes for an element that keeps fetching itself from a page. With 0 seconds it rests."""
    polling = {
        "data-live": True,
        "hx-get": url,
        "hx-trigger": f"every {seconds}s",
        "hx-target": f"#{element_id}",
        "hx-select": f"#{element_id}",
        "hx-replace-url": "false",
        "hx-sync": "this:drop",
    }
    return flatatt({"id": element_id, **(polling if seconds else {})})


@register.simple_tag
def badge(state: str, label: str = "") -> SafeString:
    return format_html('<span class="badge {}">{}</span>', TONES.get(state, ""), label or state.capitalize())


@register.filter
def when(moment: datetime | None) -> str:
    """Such as "today at 03:00" or "12 Mar", in the editor's time zone."""
    if not moment:
        return "never"
    local, today = timezone.localtime(moment), timezone.localdate()
    if day := {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((local.date() - today).days):
        return f"{day} at {local:%H:%M}"
    if abs(local.date() - today) < timedelta(days=7):
        return dateformat.format(local, r"D j M \a\t H:i")
    return dateformat.format(local, "j M" if local.year == today.year else "j M Y")


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


@register.filter
def dollars(amount: Decimal | float | None) -> str:
    """With enough places that a call costing under a cent doesn't look free."""
    return f"${amount:.4f}" if amount and float(amount) < 0.01 else f"${amount or 0:,.2f}"
