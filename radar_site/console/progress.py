"""What Radar is doing now, for a page that waits on it or has nothing to show."""

from dataclasses import dataclass
from datetime import datetime
from zlib import crc32

from django.db.models import Count, Q
from django.utils import timezone

from radar_site.console import health, schedule
from radar_site.core import killswitch
from radar_site.core.models import Run, Step
from sources.models import Candidate, Source
from stories.models import Decision, Gap, Story, Tool

STEP_LABELS = {
    "scan": "Reading your sources",
    "triage": "Ranking what they published",
    "sandbox": "Trying the best tools",
    "write": "Writing summaries",
    "digest": "Composing your brief",
    "deliver": "Sending your brief",
}


@dataclass(frozen=True)
class Progress:
    stopped: bool
    workers_alive: bool
    run: Run | None  # The one under way, or else the first that waits.
    last_cycle: Run | None
    next_cycle: datetime
    sources: int
    polled: int  # By the run; without one, ever.
    failing: int
    found: int  # By the run; without one, today.
    has_stack: bool
    approved: int
    decided_today: bool

    @property
    def steps(self) -> list[tuple[str, Step]]:
        return [(STEP_LABELS[step.name], step) for step in self.run.steps.all()] if self.run else []

    @property
    def state(self) -> str:
        """Changes when an empty queue's page would."""
        shown = (self.stopped, self.workers_alive, self.polled, self.found, [step.status for _, step in self.steps])
        return str(crc32(repr(shown).encode()))

    @property
    def patience(self) -> int:
        """Seconds until it is worth looking again."""
        return 2 if self.run else 20


def now() -> Progress:
    recent = Run.objects.filter(kind=Run.Kind.CYCLE)
    unfinished = [run for run in recent[:5] if run.finished_at is None]
    run = unfinished[-1] if unfinished else None
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    polled = Q(last_polled_at__gte=run.started_at) if run else Q(last_polled_at__isnull=False)
    sources = Source.objects.filter(enabled=True).aggregate(
        sources=Count("pk"), polled=Count("pk", filter=polled), failing=Count("pk", filter=Q(failures__gt=0))
    )
    by_editor = Decision.objects.exclude(action=Decision.Action.RETIRE)
    return Progress(
        stopped=killswitch.is_stopped(),
        workers_alive=health.workers_alive(),
        run=run,
        last_cycle=recent.exclude(finished_at=None).first(),
        next_cycle=schedule.next_cycle(),
        found=Candidate.objects.filter(first_seen_at__gte=run.started_at if run else midnight).count(),
        has_stack=Tool.objects.exists() or Gap.objects.exists(),
        approved=Story.objects.filter(status=Story.Status.APPROVED).count(),
        decided_today=by_editor.filter(created_at__gte=midnight, undone_at=None).exists(),
        **sources,
    )
