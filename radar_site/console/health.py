"""Whether Radar is really working, for `/healthz`, the overview and an outside monitor."""

from datetime import datetime, timedelta

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models import Max, QuerySet
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from radar_site.core import jobs, killswitch, leases
from radar_site.core.models import Heartbeat, Run

# The schedule queues a job every minute, so this much silence is no accident.
SILENCE = timedelta(minutes=3)


def workers_seen_at() -> datetime | None:
    seen_at: datetime | None = Heartbeat.objects.aggregate(latest=Max("seen_at"))["latest"]
    return seen_at


def _heard_lately() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENCE)


def live_clusters() -> int:
    return _heard_lately().count()


def other_clusters() -> QuerySet[Heartbeat]:
    return _heard_lately().exclude(home=leases.this_home())


def workers_alive() -> bool:
    return bool(live_clusters()) or any(map(leases.is_alive, jobs.in_progress()))


def faults() -> list[str]:
    """What keeps the next brief from arriving, in words that are fit for a stranger."""
    try:
        last_cycle = Run.objects.exclude(slot=None).exclude(finished_at=None).first()
        found = {
            "no worker is taking jobs": not workers_alive(),
            "the last scheduled cycle failed": last_cycle is not None and last_cycle.status == Run.Status.FAILED,
        }
    except Error:
        return ["the database does not answer"]
    return [fault for fault, holds in found.items() if holds]


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    if found := faults():
        return JsonResponse({"status": "failing", "faults": found}, status=503)
    return JsonResponse({"status": "stopped" if killswitch.is_stopped() else "ok", "faults": []})
