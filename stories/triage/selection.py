"""Which of a batch's events get a story."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from radar_site.core.models import Preferences
from sources.models import Candidate
from stories.models import Assessment, Decision, Rubric, Story
from stories.triage import fairness, gate, marking, recall, rubric, words
from stories.triage.case import Case
from stories.triage.weighing import Batch

Outcome = Assessment.Outcome

CROWDED = "Scored {score} of {best}, but this period's {places} places went to better items or to quieter feeds."


@dataclass(eq=False)
class Ruling:
    """What is to become of one candidate."""

    case: Case
    event: int
    story: Story | None  # The one that it leads, if any.
    marks: dict[str, int]
    notes: dict[str, str]
    watched: str
    outcome: str = Outcome.KEPT
    reason: str = ""

    @property
    def pk(self) -> int:
        return self.case.candidate.pk

    @property
    def relevance(self) -> float:
        return self.case.score


def keeps_its_marks(story: Story | None) -> bool:
    """Claude's marks were paid for, and an adoption's demotion must stay as its undo expects it."""
    demoted = story is not None and story.equivalent_id is not None and story.status in Story.UNDECIDED
    return story is not None and bool(story.criteria) and (demoted or story.judged_by == Story.Author.CLAUDE)


def _objection(ruling: Ruling, rules: Rubric, successor: Candidate | None) -> tuple[str, str] | None:
    candidate = ruling.case.candidate
    before: Assessment | None = getattr(candidate, "assessment", None)
    if candidate.state == Candidate.State.DROPPED and (before is None or before.outcome == Outcome.SETTLED):
        return Outcome.SETTLED, candidate.reason
    if muted := words.first_found(words.phrases(rules.mute), f"{candidate.title}\n{candidate.summary}"):
        return Outcome.MUTED, f"Muted by “{muted}”."
    if why := gate.objection(ruling.case, successor):
        return Outcome.GATED, why
    if not ruling.watched and (why := rubric.shortfall(ruling.marks, rules)):
        return Outcome.LOW, f"{why} {ruling.notes.get('fit', '')}".strip()
    return None


def _is_leftover(ruling: Ruling, rules: Rubric, reviewed_at: datetime | None) -> bool:
    """It was crowded out, is no better now, and would only refill a queue that the editor has since worked on."""
    before: Assessment | None = getattr(ruling.case.candidate, "assessment", None)
    if before is None or before.outcome != Outcome.CROWDED or ruling.watched or reviewed_at is None:
        return False
    return before.created_at < reviewed_at and rubric.total(ruling.marks, rules) <= rubric.total(before.criteria, rules)


def rule(batch: Batch, rules: Rubric) -> list[Ruling]:
    """Judge each candidate by itself."""
    candidates = [case.candidate for case in batch.cases]
    # Whatever overtakes a launch overtakes every report of it.
    successors = {batch.events[pk]: later for pk, later in gate.superseded(batch.cases).items()}
    watch = words.phrases(rules.watch)
    stories = Story.objects.in_bulk([candidate.pk for candidate in candidates], field_name="candidate_id")
    reviewed = Decision.objects.exclude(action=Decision.Action.RETIRE).order_by("-created_at")
    reviewed_at, rulings = reviewed.values_list("created_at", flat=True).first(), []
    for case in batch.cases:
        candidate, story = case.candidate, stories.get(case.candidate.pk)
        marks, notes = (
            (story.criteria, story.criteria_notes) if story and keeps_its_marks(story) else marking.mark(case)
        )
        watched = words.first_found(watch, f"{candidate.title}\n{candidate.summary}")
        ruling = Ruling(case, batch.events[candidate.pk], story, marks, notes, watched)
        kept = f"On the watch list, as “{watched}”." if watched else rubric.kept_because(marks, rules)
        ruling.outcome, ruling.reason = _objection(ruling, rules, successors.get(ruling.event)) or (Outcome.KEPT, kept)
        if ruling.outcome == Outcome.KEPT and _is_leftover(ruling, rules, reviewed_at):
            ruling.outcome, ruling.reason = Outcome.CROWDED, candidate.reason
        rulings.append(ruling)
    return rulings


def merit(score: int, local_score: float, rules: Rubric) -> float:
    """How far it clears the bar, with the local score to tell apart items of like marks."""
    return max(1, score - rules.drop_below) / max(1, rules.best_total - rules.drop_below) + local_score


def leads(rulings: Collection[Ruling], told: Collection[int], rules: Rubric) -> list[Ruling]:
    """The best report of each event that passed and has no story yet. `told` has the events that do."""
    passed = [ruling for ruling in rulings if ruling.outcome == Outcome.KEPT and ruling.event not in told]
    passed.sort(key=lambda ruling: (bool(ruling.watched), rubric.total(ruling.marks, rules), ruling.relevance))
    return list({ruling.event: ruling for ruling in passed}.values())


def share_places(newcomers: list[Ruling], batch: Batch, rules: Rubric) -> tuple[list[Ruling], list[Story]]:
    """The newcomers that win a place in this period's queue, and the waiting stories that lose theirs.

    Watched items compete only with each other, for as many places again.
    """
    since = timezone.now() - Preferences.load().period_length
    waiting = list(Story.objects.undecided().filter(created_at__gte=since, breaking=False, is_promoted=False))
    sources = batch.sources | recall.sources([story.candidate_id for story in waiting])
    entries = [(story.is_wanted, story.candidate_id, story.score, story.relevance) for story in waiting]
    entries += [(bool(each.watched), each.pk, rubric.total(each.marks, rules), each.relevance) for each in newcomers]
    won = set()
    for pool in (True, False):
        contenders = [
            fairness.Contender(pk, merit(score, local_score, rules), sources.get(pk, frozenset()))
            for watched, pk, score, local_score in entries
            if watched == pool
        ]
        won |= fairness.winners(contenders, rules.stories_per_digest)
    return [each for each in newcomers if each.pk in won], [each for each in waiting if each.candidate_id not in won]


def crowded_because(score: int, rules: Rubric) -> str:
    return CROWDED.format(score=score, best=rules.best_total, places=rules.stories_per_digest)
