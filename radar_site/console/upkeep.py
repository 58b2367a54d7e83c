"""The daily housekeeping. It runs before a whole cycle, so that a new vulnerability reaches that morning's brief."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from radar_site.core import fulltext, runlog
from radar_site.core.models import Event, Heartbeat, Run, Step

STEPS = {
    "repositories": "stories.stack.lookup.find_repositories",
    "advisories": "stories.alerts.vulnerabilities.check",
    "gaps": "stories.proposals.propose",
    "prune": "radar_site.console.upkeep.prune",
}
PRUNERS = (
    "sandbox.cleanup.sweep",
    "digests.pruning.prune",
    "stories.triage.pruning.prune",
    "sources.pruning.prune",
    "radar_site.core.claude.budget.prune",
)

# Under a day, so that a cycle that starts a little early, or on a 23-hour day, still gets it.
INTERVAL = timedelta(hours=20)
COMPACT_EVERY = timedelta(days=7)
KEEP_CYCLES = timedelta(days=400)
KEEP_DETAIL = timedelta(days=30)


def prune(step: Step) -> runlog.Result:
    for path in PRUNERS:
        import_string(path)()
    now = timezone.now()
    Event.objects.filter(created_at__lt=now - KEEP_DETAIL).delete()
    minor = ~Q(kind=Run.Kind.CYCLE) & Q(started_at__lt=now - KEEP_DETAIL)
    Run.objects.filter(minor | Q(started_at__lt=now - KEEP_CYCLES)).delete()
    Heartbeat.objects.filter(seen_at__lt=now - KEEP_DETAIL).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    return runlog.Result("Cleared away old text and logs.")


def compact(step: Step) -> runlog.Result:
    """SQLite keeps the room of blanked text, and its search index grows with each deletion, until both are rebuilt."""
    fulltext.compact_sqlite_indexes()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return runlog.Result("Gave back the room of what was cleared away.")


def _is_due(name: str, interval: timedelta) -> bool:
    done = Step.objects.filter(name=name, status=Step.Status.DONE, run__started_at__gt=timezone.now() - interval)
    return not done.exists()


def run_if_due() -> None:
    if not _is_due("prune", INTERVAL):
        return
    run = Run.objects.create(kind=Run.Kind.UPKEEP)
    with runlog.running(run):
        for name, path in STEPS.items():
            runlog.perform(run, name, import_string(path))
        if connection.vendor == "sqlite" and _is_due("compact", COMPACT_EVERY):
            runlog.perform(run, "compact", compact)
