"""Whether all is well, the history of runs, and the switches."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, F, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from digests.models import Digest, Dispatch, Publication
from radar_site.console import health, history, pipeline, progress
from radar_site.console.views.acting import action
from radar_site.console.views.paging import page_of
from radar_site.core import killswitch
from radar_site.core.claude import budget, gateway
from radar_site.core.models import Event, Preferences, Run, Spend, Step
from sources.models import Source

MOST_LISTED, MOST_FAULTS = 6, 3
RECENTLY = timedelta(days=3)
KINDS = dict(Run.Kind.choices) | {Run.Kind.CYCLE: "Full runs", Run.Kind.SCAN: "Scans in between"}


def _totals() -> dict[str, Any]:
    return {"funnel": history.funnel(), "run_time": history.weekly_run_time(), "cost": history.weekly_cost()}


def _concerns() -> dict[str, Any]:
    """Each is empty while all is well."""
    since = timezone.now() - RECENTLY
    unsent = Dispatch.objects.filter(status__in=[Dispatch.Status.FAILED, Dispatch.Status.UNKNOWN])
    errors = Event.objects.filter(step=None, level=Event.Level.ERROR, created_at__gte=since)
    return {
        "budget_spent": budget.exhausted(),
        "paused_mail": Digest.objects.public().filter(mail_status=Digest.Mail.PAUSED).first(),
        "unsent": unsent.filter(created_at__gte=since).count(),
        "errors": list(errors.order_by("-id")[:MOST_FAULTS]),
    }


def overview(request: HttpRequest) -> HttpResponse:
    now, concerns = progress.now(), _concerns()
    last_is_sound = now.last_cycle is None or now.last_cycle.status == Run.Status.DONE
    running = now.workers_alive and not now.stopped and bool(now.sources)
    context = {
        "progress": now,
        **concerns,
        "all_well": running and last_is_sound and not now.failing and not any(concerns.values()),
        "workers_seen_at": health.workers_seen_at(),
        "has_key": gateway.has_key(),
        "today": budget.today(),
        "month": budget.this_month(),
        "failing": Source.objects.filter(enabled=True, failures__gt=0).order_by("-failures")[:MOST_FAULTS],
        "runs": Run.objects.exclude(kind=Run.Kind.SCAN).prefetch_related("steps")[:MOST_LISTED],
        "spend": history.daily_spend(),
        "roles": Spend.Role.labels,
        "daily_cap": settings.RADAR_DAILY_BUDGET_USD,
        "totals_are_public": Preferences.load().public_run_totals,
        **_totals(),
    }
    return render(request, "console/overview/overview.html", context)


@login_not_required
@require_safe
def totals(request: HttpRequest) -> HttpResponse:
    if not Preferences.load().public_run_totals:
        raise Http404
    return render(request, "console/overview/totals.html", {"publication": Publication.load(), **_totals()})


def runs(request: HttpRequest) -> HttpResponse:
    kind, rows = request.GET.get("kind", ""), Run.objects.prefetch_related("steps")
    page = page_of(rows.filter(kind=kind) if kind in Run.Kind.values else rows, request)
    return render(request, "console/overview/runs.html", {"page": page, "kind": kind, "kinds": KINDS.items()})


def run(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Run, pk=pk)
    steps = list(
        shown.steps.order_by("id").annotate(
            calls=Count("spends"),
            tokens_in=Sum(F("spends__input_tokens") + F("spends__cache_read_tokens") + F("spends__cache_write_tokens")),
            tokens_out=Sum("spends__output_tokens"),
            usd=Sum("spends__usd"),
        )
    )
    is_over = shown.kind == Run.Kind.CYCLE and shown.finished_at is not None
    context = {
        "run": shown,
        "steps": steps,
        "patience": 0 if shown.finished_at else 2,
        "usd": sum(step.usd or 0 for step in steps),
        "can_resume": is_over and not all(step.succeeded for step in steps),
        "retriable": pipeline.ON_REQUEST if is_over else [],
        "page": page_of(Event.objects.filter(step__run=shown).select_related("step"), request),
    }
    return render(request, "console/overview/run.html", context)


@action("console:overview")
def run_now(request: HttpRequest) -> str:
    pipeline.request_cycle()
    return "Radar is looking for news. You can carry on meanwhile."


@action("console:runs")
def resume(request: HttpRequest, pk: int) -> str:
    return f"{pipeline.request_resume(get_object_or_404(Run, pk=pk))} will go on from where it stopped."


@action("console:runs")
def retry(request: HttpRequest, pk: int) -> str:
    step = get_object_or_404(Step, pk=pk)
    return f"The {step} step will be done again, as run {pipeline.request_retry(step).pk}."


@action("console:overview")
def stop(request: HttpRequest) -> str:
    killswitch.stop()
    return "Stopped. Your public pages keep working."


@action("console:overview")
def go(request: HttpRequest) -> str:
    killswitch.go()
    return "Radar is running again."


@action("console:overview")
def share_totals(request: HttpRequest) -> str:
    public = "public" in request.POST
    Preferences.objects.update(public_run_totals=public)
    return "Anyone can now see the totals." if public else "The totals are private again."
