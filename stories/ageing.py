"""The half-life rule: a story that nobody decides on fades, and then retires to the archive."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import partial

from django.db.models import Max
from django.utils import timezone

from radar_site.core.models import Preferences, Step
from radar_site.core.runlog import note
from stories import decisions
from stories.models import Rubric, Story

WATCHED_PERIODS = 2


def _periods_since(start: datetime, preferences: Preferences) -> int:
    first = preferences.period_end(timezone.localdate(start, preferences.zone))
    return max(0, (preferences.period_end(preferences.today()) - first) // preferences.period_length)


def age(step: Step) -> int:
    """Bring freshness up to date, and return how many stories retired.

    Freshness follows from dates alone, so a second call changes nothing. A decision, an undo or the end of a
    snooze starts the count again. Alerts don't fade: the version stays broken however long it is ignored.
    """
    rubric, periods_since = Rubric.load(), partial(_periods_since, preferences=Preferences.load())
    waiting = Story.objects.undecided().filter(breaking=False, adopted_at=None)
    changed, retired = defaultdict(list), 0
    for story in waiting.annotate(decided=Max("decisions__created_at"), undone=Max("decisions__undone_at")):
        start = max(filter(None, (story.created_at, story.snoozed_until, story.decided, story.undone)))
        freshness = rubric.decay ** periods_since(start)
        if freshness != story.freshness:
            changed[freshness].append(story.pk)
        if freshness < rubric.stale_below:
            try:
                decisions.retire(story)
            except decisions.Conflict:
                continue  # The editor got there first.
            retired += 1
    for freshness, ids in changed.items():
        Story.objects.filter(pk__in=ids).update(freshness=freshness)
    if retired:
        note(step, f"Undecided stories retired to the archive: {retired}.")
    return retired


def periods_left(story: Story, rubric: Rubric) -> int:
    """In how many digest periods it retires, counting no further than Half-life watch looks."""
    ahead = range(1, WATCHED_PERIODS + 1)
    return next((n for n in ahead if story.freshness * rubric.decay**n < rubric.stale_below), WATCHED_PERIODS + 1)


def fading(stories: Iterable[Story]) -> list[Story]:
    """Those that are in their last two periods, for Half-life watch."""
    rubric = Rubric.load()
    return [
        story
        for story in stories
        if story.status in Story.UNDECIDED
        and not (story.breaking or story.adopted_at)
        and story.freshness < 1
        and periods_left(story, rubric) <= WATCHED_PERIODS
    ]
