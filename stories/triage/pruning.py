"""Drop triage's old working. Each candidate keeps its score, event and reason."""

from datetime import timedelta

from django.utils import timezone

from stories.models import Assessment, DoubtfulPair, Story

KEPT_FOR = timedelta(days=30)


def prune() -> int:
    """Gives the number of assessments dropped. A story's stays, since later decisions learn from it."""
    DoubtfulPair.objects.exclude(second__story__status__in=Story.UNDECIDED).delete()
    return Assessment.objects.filter(created_at__lt=timezone.now() - KEPT_FOR, candidate__story=None).delete()[0]
