"""What can be done to many sources at once."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from radar_site.core.jobs import enqueue
from radar_site.core.text import counted
from sources import opml, scanning
from sources.models import Source


@admin.action(description="Poll now", permissions=["change"])
def poll_now(model_admin: admin.ModelAdmin, request: HttpRequest, sources: QuerySet[Source]) -> None:
    ids = list(sources.values_list("pk", flat=True))
    enqueue(scanning.poll_now, *ids)
    messages.success(request, f"Radar is polling {counted(len(ids), 'source')}. Reload in a moment to see how it went.")


@admin.action(description="Switch on", permissions=["change"])
def switch_on(model_admin: admin.ModelAdmin, request: HttpRequest, sources: QuerySet[Source]) -> None:
    changed = sources.filter(enabled=False).update(enabled=True, failures=0, last_error="", next_poll_at=timezone.now())
    messages.success(request, f"Switched on {counted(changed, 'source')}.")


@admin.action(description="Switch off", permissions=["change"])
def switch_off(model_admin: admin.ModelAdmin, request: HttpRequest, sources: QuerySet[Source]) -> None:
    changed = sources.filter(enabled=True).update(enabled=False)
    messages.success(request, f"Switched off {counted(changed, 'source')}.")


@admin.action(description="Move to tier A, polled often", permissions=["change"])
def move_to_a(model_admin: admin.ModelAdmin, request: HttpRequest, sources: QuerySet[Source]) -> None:
    moved = sources.update(tier=Source.Tier.A, next_poll_at=timezone.now())
    messages.success(request, f"Moved {counted(moved, 'source')} to tier A.")


@admin.action(description="Move to tier B, polled a few times a day", permissions=["change"])
def move_to_b(model_admin: admin.ModelAdmin, request: HttpRequest, sources: QuerySet[Source]) -> None:
    messages.success(request, f"Moved {counted(sources.update(tier=Source.Tier.B), 'source')} to tier B.")


@admin.action(description="Export as OPML", permissions=["view"])
def export(model_admin: admin.ModelAdmin, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="radar.opml"'}
    return HttpResponse(opml.export(sources), content_type="text/x-opml; charset=utf-8", headers=headers)
