"""The reports behind a story, and the editor's corrections to them.

An event's id is the id of one of its reports.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F, Q, QuerySet

from radar_site.core.errors import RadarError
from radar_site.core.runlog import note
from sources.models import Candidate, Sighting
from stories import decisions, promotion
from stories.models import Assessment, DoubtfulPair, Story


def reports(story: Story) -> QuerySet[Candidate]:
    """Every report of the story's event, its lead among them."""
    event = Candidate.objects.filter(pk=story.candidate_id).values("event")
    return Candidate.objects.filter(Q(pk=story.candidate_id) | Q(event__in=event)).order_by("published_at", "id")


def stories_of(events: Collection[int]) -> dict[int, Story]:
    """The story that tells each event, for those that have one."""
    stories = Story.objects.standing().filter(candidate__event__in=events).annotate(event=F("candidate__event"))
    return {story.event: story for story in stories.order_by("-id")}


def citations(stories: Iterable[Story]) -> dict[int, list[Sighting]]:
    """Each story's sightings, with what a credit or a list of reports reads of them, the lead report's first."""
    leads = {story.pk: story.candidate_id for story in stories}
    events = dict(Candidate.objects.filter(pk__in=leads.values()).values_list("pk", "event"))
    members = Candidate.objects.filter(Q(pk__in=events) | Q(event__in=filter(None, events.values())))
    sightings = Sighting.objects.filter(candidate__in=members).select_related("source", "candidate")
    of_report = ("candidate__event", "candidate__title", "candidate__url")
    of_source = ("source__name", "source__kind", "source__origin", "source__target")
    by_event = defaultdict(list)
    for sighting in sightings.only("url", *of_report, *of_source).order_by("id"):
        by_event[sighting.candidate.event or sighting.candidate_id].append(sighting)
    return {
        story: sorted(by_event[events[lead] or lead], key=lambda sighting: sighting.candidate_id != lead)
        for story, lead in leads.items()
    }


def as_citation(story: Story) -> dict[str, str]:
    """The state and reason of another report of the story's event."""
    if story.status == Story.Status.KILLED:
        return {"state": Candidate.State.DROPPED, "reason": f"Another report of “{story}”, which was killed."}
    if story.status == Story.Status.PUBLISHED:
        return {"state": Candidate.State.DROPPED, "reason": f"Already covered, as “{story}”."}
    return {"state": Candidate.State.KEPT, "reason": f"Merged into “{story}”, a report of the same event."}


def absorb(story: Story, candidates: QuerySet[Candidate]) -> None:
    """Make the candidates citations of the story."""
    event = Candidate.objects.get(pk=story.candidate_id).event or story.candidate_id
    ids = list(candidates.exclude(pk=story.candidate_id).values_list("pk", flat=True))
    Candidate.objects.filter(pk=story.candidate_id).update(event=event)
    Candidate.objects.filter(pk__in=ids).update(event=event, **as_citation(story))
    Assessment.objects.bulk_create([Assessment(candidate_id=pk) for pk in ids], ignore_conflicts=True)
    Assessment.objects.filter(pk__in=ids).update(outcome=Assessment.Outcome.MERGED)


@transaction.atomic
def merge(keep: Story, other: Story, actor: str) -> Story:
    """Move the other story's reports to `keep`, and retire it. `split` brings it back."""
    keep.refresh_from_db()
    if keep.pk == other.pk:
        raise RadarError("A story can't be merged with itself.")
    if keep.breaking or other.breaking:
        raise RadarError("An alert stands by itself, so it can't be merged.")
    if keep.status == Story.Status.STALE:
        raise decisions.Conflict(f"“{keep}” is in the archive. Restore it before you merge another story into it.")
    if other.status not in Story.UNDECIDED:
        raise decisions.Conflict(f"“{other}” is {other.get_status_display().lower()}, so it can't be merged away.")
    decisions.retire(other, actor, reason=f"Merged into “{keep}”.")
    absorb(keep, reports(other))
    return keep


@transaction.atomic
def split(story: Story, candidate: Candidate, actor: str) -> Story:
    """Give one of the story's reports a story of its own."""
    if candidate.pk == story.candidate_id:
        raise RadarError("This is the story's lead report. Split off the others instead.")
    if not reports(story).filter(pk=candidate.pk).exists():
        raise decisions.Conflict(f"“{candidate}” is no longer part of “{story}”.")
    DoubtfulPair.objects.filter(Q(first=candidate) | Q(second=candidate)).delete()
    note(None, f"{actor} split “{candidate}” from “{story}”.")
    return promotion.promote(candidate, actor)


def doubtful_pairs(limit: int = 20) -> list[tuple[Story, Story]]:
    """Stories that may tell one event, the newer and still waiting one second. Answer each with `settle`."""
    pairs = DoubtfulPair.objects.filter(second__story__status__in=Story.UNDECIDED, first__story__isnull=False)
    pairs = pairs.exclude(first__story__status=Story.Status.STALE).select_related("first__story", "second__story")
    return [(pair.first.story, pair.second.story) for pair in pairs.order_by("-id")[:limit]]


@transaction.atomic
def settle(first: Story, second: Story, *, same: bool, actor: str) -> bool:
    """Record the answer to a doubt, and say whether a merge followed. What the editor has touched stays apart."""
    asked, _ = DoubtfulPair.objects.filter(first=first.candidate_id, second=second.candidate_id).delete()
    if not (asked and same) or second.is_wanted or second.decisions.exists():
        return False
    try:
        merge(first, second, actor)
    except RadarError:
        return False  # One of them was decided while the question was out.
    return True
