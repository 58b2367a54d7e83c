"""“Why didn't I see this?”: what became of any link."""

from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from radar_site.core.links import site_name
from sources.identity import find_candidate, web_address
from sources.models import Candidate, Source
from stories.models import Assessment, Decision, Story
from stories.triage import rubric

Outcome, Status = Assessment.Outcome, Story.Status

HEADLINES = {
    "never_fetched": "Never fetched",
    "waiting": "Waiting for triage",
    "too_old": "Too old to triage",
    "muted": "Muted",
    "low": "Scored low",
    "crowded": "Crowded out",
    "gated": "Ruled out, whatever its score",
    "settled": "You already have this version",
    "dropped": "Dropped",
    "merged": "Merged into another story",
    "alert": "Raised as an alert",
    "snoozed": "Snoozed",
    "adopted": "Adopted",
    "pick": "In your queue, as a pick",
    "mention": "In your queue, as a mention",
    "approved": "Approved for the next digest",
    "published": "Published",
    "withdrawn": "Withdrawn with its digest",
    "killed": "Killed",
    "stale": "Gone stale",
}
SEEN = ("alert", "adopted", "pick", "approved", "published", "withdrawn")
MOST_SOURCES = 5


@dataclass(frozen=True)
class Explanation:
    url: str
    outcome: str  # A key of `HEADLINES`.
    details: list[str]
    candidate: Candidate | None = None
    story: Story | None = None
    lines: list[rubric.Line] = field(default_factory=list)

    @property
    def headline(self) -> str:
        return HEADLINES[self.outcome]

    @property
    def can_promote(self) -> bool:
        return (_standing(self.story) if self.story else self.outcome) not in SEEN


def _health(source: Source) -> str:
    if not source.enabled:
        return f"{source} is switched off."
    if source.last_error:
        return f"{source} could not be read: {source.last_error}"
    if source.last_polled_at is None:
        return f"{source} has not been polled yet."
    return f"{source} didn't list it on {timezone.localtime(source.last_polled_at):%Y-%m-%d at %H:%M %Z}."


def _never_fetched(url: str) -> Explanation:
    site = site_name(url)
    near = Source.objects.filter(target__icontains=site).exclude(name="").order_by("-failures", "id")
    hosts = ((source, f".{urlsplit(source.target).hostname}") for source in near.filter(target__startswith="http")[:50])
    health = [_health(source) for source, host in hosts if host.endswith(f".{site}")][:MOST_SOURCES]
    details = health or [f"You follow no feed on {site}. Add one to hear of what it posts."]
    return Explanation(url, "never_fetched", ["None of your sources has linked to it.", *details])


def _withdrawn_at(story: Story) -> datetime | None:
    """A story stays published when its digest is taken down, so only the digest tells."""
    return Story.objects.filter(pk=story.pk).values_list("entries__digest__withdrawn_at", flat=True).first()


def _standing(story: Story) -> str:
    if story.adopted_at:
        return "adopted"
    if _withdrawn_at(story):
        return "withdrawn"
    if story.status not in Story.UNDECIDED:
        return story.status
    if story.is_asleep:
        return "snoozed"
    return "alert" if story.breaking else "pick" if story.is_pick else "mention"


def _history(story: Story) -> list[str]:
    last = story.decisions.filter(undone_at=None).order_by("-id").first()
    if last is None:
        return []
    day = timezone.localdate(last.created_at)
    if last.action == Decision.Action.RETIRE and not last.reason:
        return [f"Nobody decided on it, so it faded and retired on {day}."]
    history = [f"{last} on {day}. {last.reason}".strip()]
    if withdrawn_at := _withdrawn_at(story):
        history.append(f"Its digest was withdrawn on {timezone.localdate(withdrawn_at)}.")
    return history


def _citation(candidate: Candidate) -> str:
    sources = Source.objects.filter(sightings__candidate=candidate).distinct().order_by("id")[:MOST_SOURCES]
    names = ", ".join(source.name or "an unnamed source" for source in sources)
    return f"First seen on {timezone.localdate(candidate.first_seen_at)}" + (f", through {names}." if names else ".")


def _without_story(candidate: Candidate, assessment: Assessment | None) -> tuple[str, str]:
    if candidate.state == Candidate.State.NEW:
        return "waiting", "The next triage will score it."
    if candidate.state == Candidate.State.ARCHIVED:
        day, limit = timezone.localdate(candidate.published_at), settings.RADAR_MAX_AGE_DAYS
        return "too_old", f"It dates from {day}. Entries that arrive over {limit} days old are archived unscored."
    return assessment.outcome if assessment and assessment.outcome != Outcome.KEPT else "dropped", candidate.reason


def explain(url: str) -> Explanation:
    url = web_address(url)
    candidate = find_candidate(url)
    if candidate is None:
        return _never_fetched(url)
    story, assessment = Story.objects.telling(candidate), Assessment.objects.filter(pk=candidate.pk).first()
    if story is None:
        outcome, reason = _without_story(candidate, assessment)
        details = [reason]
    elif story.candidate_id != candidate.pk:
        outcome, details = "merged", [f"It reports the same event as “{story}”.", *_history(story)]
        details.insert(1, f"That story: {HEADLINES[_standing(story)].lower()}.")
    else:
        outcome, details = _standing(story), [*_history(story), candidate.reason, story.stack_note]
    marked = story or assessment
    lines = rubric.breakdown(marked) if marked else []
    return Explanation(url, outcome, [*filter(None, details), _citation(candidate)], candidate, story, lines)
