"""Drop old text. Rows stay, since their keys and sightings are what keeps an old entry from returning."""

from datetime import timedelta

from django.utils import timezone

from sources.models import Candidate

BODY_AGE = timedelta(days=30)
SUMMARY_AGE = timedelta(days=90)
STORY_BODY_AGE = timedelta(days=365)
BATCH = 2_000  # Short transactions leave room for the editor's clicks.


def _blank(field: str, age: timedelta, states: list[Candidate.State]) -> int:
    old = Candidate.objects.filter(first_seen_at__lt=timezone.now() - age, state__in=states).exclude(**{field: ""})
    ids = list(old.values_list("pk", flat=True))
    return sum(old.filter(pk__in=ids[at : at + BATCH]).update(**{field: ""}) for at in range(0, len(ids), BATCH))


def prune() -> int:
    """Gives the number of texts dropped. What became a story keeps its summary, and for a year its body."""
    passed_over = [Candidate.State.DROPPED, Candidate.State.ARCHIVED]
    return (
        _blank("body", BODY_AGE, passed_over)
        + _blank("summary", SUMMARY_AGE, passed_over)
        + _blank("body", STORY_BODY_AGE, [Candidate.State.KEPT])
    )
