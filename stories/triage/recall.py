"""What triage reads from the database: what to rank, and what to compare it with."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from radar_site.core.models import Preferences
from sources.models import Candidate, Sighting
from stories import decisions
from stories.models import Assessment, Decision, Story

State, Outcome = Candidate.State, Assessment.Outcome

BATCH = 5000
RECENT = timedelta(days=7)
MOST_NEIGHBOURS = 4000
MOST_COVERED = 2000
COVERED_DIGESTS = 12
KILLED_FOR = timedelta(days=90)


def due(profile: str) -> list[int]:
    """Ids of what is new, and of what is recent or waiting and was ranked against another profile. Oldest first."""
    since = timezone.now() - RECENT
    outdated = Assessment.objects.exclude(profile=profile)
    parts = (
        Candidate.objects.filter(state=State.NEW),
        # An alert settled these just before a worker died.
        Candidate.objects.filter(first_seen_at__gte=since, score=None).exclude(state=State.ARCHIVED),
        Candidate.objects.filter(pk__in=outdated.filter(created_at__gte=since).values("pk")),
        Candidate.objects.filter(pk__in=Story.objects.undecided().values("candidate"), assessment__in=outdated),
    )
    return [pk for _, pk in sorted({row for part in parts for row in part.values_list("published_at", "pk")})]


def _coverage_start() -> datetime:
    """Twelve periods back, or twelve digests back where the editor published less often."""
    published = Decision.objects.filter(action=Decision.Action.PUBLISH).annotate(day=TruncDate("created_at"))
    days = list(published.order_by("-day").values_list("day", flat=True).distinct()[:COVERED_DIGESTS])
    span = timezone.localdate() - min(days, default=timezone.localdate()) + timedelta(days=1)
    return timezone.now() - max(span, COVERED_DIGESTS * Preferences.load().period_length)


def covered() -> list[int]:
    """The events that recent digests told, or that the editor killed."""
    stories = Story.objects.filter(breaking=False)
    start = _coverage_start()
    events: list[int | None] = []
    for status, since in (
        (Story.Status.PUBLISHED, start),
        (Story.Status.KILLED, min(start, timezone.now() - KILLED_FOR)),
    ):
        decided = Decision.objects.filter(created_at__gte=since).values("story")
        recent = stories.filter(Q(created_at__gte=since) | Q(pk__in=decided), status=status)
        events += recent.order_by("-id").values_list("candidate__event", flat=True)[:MOST_COVERED]
    return [event for event in events if event]


def neighbours(batch: Collection[Candidate], events: Collection[int]) -> QuerySet[Candidate]:
    """Triaged candidates from about the same days as the batch, and those of `events` and of waiting stories."""
    dates = [candidate.published_at for candidate in batch]
    triaged = Candidate.objects.filter(published_at__range=(min(dates) - RECENT, max(dates) + RECENT))
    ids = {*triaged.exclude(event=None).order_by("-published_at").values_list("pk", flat=True)[:MOST_NEIGHBOURS]}
    unpruned = Q(assessment__isnull=False) | Q(story__isnull=False)
    ids.update(Candidate.objects.filter(unpruned, event__in=events).values_list("pk", flat=True))
    waiting = Story.objects.filter(status__in=decisions.OPEN).exclude(candidate__event=None)
    ids.update(waiting.order_by("-id").values_list("candidate", flat=True)[:MOST_COVERED])
    return Candidate.objects.filter(pk__in=ids - {candidate.pk for candidate in batch}).order_by("pk")


def sources(ids: Iterable[int]) -> dict[int, frozenset[int]]:
    """The ids of the sources that cite each candidate."""
    found = defaultdict(set)
    for pk, source in (
        Sighting.objects.filter(candidate__in=ids).exclude(source=None).values_list("candidate", "source")
    ):
        found[pk].add(source)
    return {pk: frozenset(each) for pk, each in found.items()}
