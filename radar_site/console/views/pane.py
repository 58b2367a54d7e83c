"""Everything that the queue shows of one story."""

from itertools import groupby
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from radar_site.core.claude import gateway
from stories import adoption, decisions, trials
from stories.models import Assignment, Check, Decision, Rubric, Story
from stories.triage import events, rubric

MOST_CITATIONS = 30
MOST_MERGE_CHOICES = 60


def load(pk: int | None) -> Story | None:
    if not pk:
        return None
    related = ("candidate", "trial", "matched_tool", "matched_gap")
    # In the story's own query: work that ended between two would be neither shown nor waited for.
    stories = Story.objects.annotate(
        is_being_tried=Exists(trials.pending().filter(candidate=OuterRef("candidate"))),
        is_being_written=Exists(Assignment.objects.filter(story=pk, state=Assignment.State.OPEN)),
    )
    return stories.select_related(*related).defer("candidate__body").filter(pk=pk).first()


def part(name: str | None) -> str:
    """Which of a story's two texts is meant."""
    return "feature" if name == "feature" else "summary"


def _unfinished(story: Any) -> dict[str, bool]:
    """What the workers are still doing for a story from `load`."""
    return {
        "trial": story.is_being_tried,
        "writing": story.is_being_written,
        "checks": story.written_by == Story.Author.EDITOR and story.verification == Story.Verification.PENDING,
        "reading": story.status == Story.Status.SHORTLISTED and story.is_promoted,
    }


def state(story: Story) -> str:
    """Changes when the pane would."""
    return ".".join([str(story.revision), *(name for name, waiting in _unfinished(story).items() if waiting)])


def _allowed(story: Story) -> dict[str, bool]:
    allowed = {action.value: story.status in move.origins for action, move in decisions.MOVES.items()}
    allowed[Decision.Action.UPGRADE] &= story.breaking
    allowed[Decision.Action.ADOPT] &= not story.breaking and not story.adopted_at
    allowed[Decision.Action.RESTORE] &= story.is_asleep or story.status not in Story.UNDECIDED
    allowed[Decision.Action.SNOOZE] &= not story.is_asleep
    return allowed


def opened(request: HttpRequest, pk: int | None) -> dict[str, Any]:
    """What the address asks to have open in the pane: the editor, or the stories that could be merged into this."""
    if "edit" in request.GET and Story.objects.filter(pk=pk or 0, status__in=decisions.OPEN).exists():
        return {"editing": part(request.GET["edit"])}
    if "merge" in request.GET:
        others = Story.objects.queue().filter(breaking=False).exclude(pk=pk or 0)
        return {"merging": others.values_list("pk", "title")[:MOST_MERGE_CHOICES]}
    return {}


def context(story: Story) -> dict[str, Any]:
    weights, unfinished = Rubric.load(), _unfinished(story)
    citations = sorted(
        events.citations([story])[story.pk][:MOST_CITATIONS],
        key=lambda sighting: (sighting.candidate_id != story.candidate_id, sighting.candidate_id),
    )
    allowed, checks = _allowed(story), list(story.checks.all())
    claims = list(story.claims.all())
    # Beside itself, a sentence that is the source's own would only be read twice.
    copied = [claim for claim in claims if claim.supported and claim.text == claim.quote]
    return {
        "story": story,
        "can": allowed,
        "asleep": story.is_asleep,
        "gap": adoption.gap_to_close(story) if allowed["adopt"] else None,
        "editing": "",
        "merging": None,
        "has_key": gateway.has_key(),
        "unfinished": unfinished,
        "waiting_on": state(story) if any(unfinished.values()) else "",
        "assignment": story.assignments.last(),
        "marks": rubric.breakdown(story, weights),
        "best_total": weights.best_total,
        "minutes": trials.minutes_to_adopt(story),
        "claims": [claim for claim in claims if claim not in copied],
        "copied": copied,
        "checks": checks,
        "passed": list(dict.fromkeys(check.name for check in checks if check.outcome == Check.Outcome.PASSED)),
        "reports": [(report, list(seen)) for report, seen in groupby(citations, lambda each: each.candidate)],
        "history": story.decisions.order_by("-id")[:5],
    }
