"""What is due. django-q ticks every minute and this works out the rest, so that a change
of time or zone needs no restart and a laptop that slept catches up once."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django.db import IntegrityError
from django.utils import timezone
from django_q.models import Schedule

from digests import delivery
from radar_site.console import health, pipeline, watch
from radar_site.console.accounts import invitation
from radar_site.core import jobs, killswitch, leases, runlog
from radar_site.core.models import Preferences, Run
from sources.models import Source
from stories.models import Tool


def _slots(preferences: Preferences) -> Iterator[datetime]:
    """The cycle times from the day before yesterday to tomorrow."""
    today = datetime.combine(preferences.today(), preferences.cycle_time, preferences.zone)
    for n in range(-2 * preferences.cycles_per_day, 2 * preferences.cycles_per_day):
        # Adding before converting counts in wall-clock hours, which holds 03:00 across daylight saving.
        yield (today + n * timedelta(days=1) / preferences.cycles_per_day).astimezone(UTC)


def last_slot() -> datetime:
    return max(slot for slot in _slots(Preferences.load()) if slot <= timezone.now())


def next_cycle() -> datetime:
    return min(slot for slot in _slots(Preferences.load()) if slot > timezone.now())


def start() -> None:
    """Tick now, and each minute from now on."""
    Schedule.objects.update_or_create(
        name="tick",
        defaults={
            "func": jobs.path_of(jobs.run),
            "args": repr((jobs.path_of(tick),)),
            "schedule_type": Schedule.MINUTES,
            "minutes": 1,
            "next_run": timezone.now() + timedelta(minutes=1),
        },
    )
    jobs.enqueue(tick)


def _retry_is_due(run: Run) -> bool:
    if run.finished_at is None or run.succeeded:
        return False
    # At once, then after 2, 6, 14 minutes and so on, so that a step that always fails can't loop.
    minutes = 0 if run.status == Run.Status.STOPPED else 2 ** min(run.attempts, 10) - 2
    return run.finished_at + timedelta(minutes=minutes) <= timezone.now()


def _cycle_is_coming() -> bool:
    return leases.is_held(pipeline.CYCLE_LEASE) or any(pipeline.waiting_runs())


def _is_being_set_up(slot: datetime) -> bool:
    """A new home has missed nothing, and its first cycle should wait for the stack that it is to rank against."""
    is_new = Preferences.objects.filter(seeded_at__gt=slot, onboarded_at=None).exists()
    return is_new and (not invitation.is_open() or not Tool.objects.exists())


def _queue_cycle() -> None:
    slot = last_slot()
    if run := Run.objects.filter(slot__gte=slot).first():
        if _retry_is_due(run):
            pipeline.request_resume(run)
            return
    elif not (_cycle_is_coming() or _is_being_set_up(slot)):
        # A whole cycle that the editor ran since then leaves only the sending to do.
        by_hand = Run.objects.filter(started_at__gte=slot, steps__name="scan").filter(
            steps__name="digest", status__in=[Run.Status.DONE, Run.Status.FLAGGED]
        )
        with suppress(IntegrityError):  # Another cluster's tick won the slot.
            pipeline.plan(pipeline.SCHEDULED_ONLY if by_hand.exists() else pipeline.STEPS, slot=slot)
    if any(pipeline.waiting_runs()) and not leases.is_held(pipeline.CYCLE_LEASE):
        jobs.enqueue(pipeline.run_waiting)


def _queue_scans() -> None:
    if _cycle_is_coming() or not Source.objects.due().exists():
        return
    # Sources are claimed by row, so one job for each cluster shares them out.
    under_way = Run.objects.filter(kind=Run.Kind.SCAN, status=Run.Status.RUNNING).count()
    for _ in range(max(1, health.live_clusters()) - under_way):
        jobs.enqueue(pipeline.scan_and_triage)


def tick() -> None:
    starting = [] if killswitch.is_stopped() else [_queue_cycle, _queue_scans]
    # A fault in one part must not keep the others from running, minute after minute.
    for part in (leases.sweep, runlog.close_abandoned, *starting, delivery.resume, watch.look):
        with jobs.recording_faults(jobs.path_of(part)):
            part()
