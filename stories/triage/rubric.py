"""The rubric's arithmetic. Whoever gives the marks, code computes the total."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import F, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from sources.models import Candidate
from stories.models import Assessment, Rubric, Story
from stories.models.judging import TOP_MARK
from stories.triage import words

CRITERIA = {
    "fit": "Stack fit",
    "integration": "Integration value",
    "ease": "Ease of adoption",
    "novelty": "Novelty",
    "maturity": "Maturity",
}
LEAST_FIT_OR_INTEGRATION = 2
PREVIEW_SPAN = timedelta(days=7)

Marks = Mapping[str, int]
Verdict = Literal["pick", "mention", "dropped", "muted"]


@dataclass(frozen=True)
class Line:
    """One criterion of a score."""

    key: str
    label: str
    mark: int
    weight: int
    note: str

    @property
    def points(self) -> int:
        return self.mark * self.weight


class Change(NamedTuple):
    title: str
    url: str
    before: Verdict
    after: Verdict
    score_before: int
    score_after: int


@dataclass(frozen=True)
class Preview:
    considered: int
    changes: list[Change]


def total(criteria: Marks, rubric: Rubric) -> int:
    return sum(criteria.get(key, 0) * rubric.weight(key) for key in CRITERIA)


def shortfall(criteria: Marks, rubric: Rubric) -> str:
    """Why these marks mean a drop, or nothing if they don't."""
    fit, integration, score = criteria.get("fit", 0), criteria.get("integration", 0), total(criteria, rubric)
    if max(fit, integration) < LEAST_FIT_OR_INTEGRATION:
        return f"Scored low on both stack fit ({fit} of {TOP_MARK}) and integration value ({integration})."
    if score < rubric.drop_below:
        weakest = max(CRITERIA, key=lambda key: (TOP_MARK - criteria.get(key, 0)) * rubric.weight(key))
        return (
            f"Scored {score} of {rubric.best_total}, under the {rubric.drop_below} needed, "
            f"losing most on {CRITERIA[weakest].lower()}."
        )
    return ""


def verdict(criteria: Marks, rubric: Rubric) -> Verdict:
    if shortfall(criteria, rubric):
        return "dropped"
    return "pick" if total(criteria, rubric) > rubric.pick_above else "mention"


def kept_because(criteria: Marks, rubric: Rubric) -> str:
    standing = "A pick" if verdict(criteria, rubric) == "pick" else "Worth a mention"
    return f"{standing}, at {total(criteria, rubric)} of {rubric.best_total}."


@transaction.atomic
def apply_marks(story: Story, criteria: Marks, *, judged_by: str, reason: str, notes: Mapping[str, str] = {}) -> bool:
    """Give a waiting story new marks, and say whether it still stands. A dropped one retires to the archive.

    A story that has been decided in the meantime is left alone, and one that the editor touched is never dropped.
    """
    rubric = Rubric.load()
    marks = {key: max(0, min(TOP_MARK, criteria.get(key, 0))) for key in CRITERIA}
    waiting = Story.objects.filter(pk=story.pk).undecided()
    changed = waiting.update(
        criteria=marks,
        criteria_notes=dict(notes),
        score=total(marks, rubric),
        is_pick=True if verdict(marks, rubric) == "pick" else F("is_promoted"),
        judged_by=judged_by,
    )
    if changed:
        why = shortfall(marks, rubric)
        dropped = bool(why) and drop(story, f"{why} {reason}".strip(), Assessment.Outcome.LOW)
        if not dropped:
            kept = f"{kept_because(marks, rubric)} {reason}".strip()
            Candidate.objects.filter(pk=story.candidate_id).update(reason=kept)
        Assessment.objects.filter(pk=story.candidate_id).update(criteria=marks, criteria_notes=dict(notes))
    story.refresh_from_db()
    return story.status not in (Story.Status.STALE, Story.Status.KILLED)


def drop(story: Story, reason: str, outcome: str) -> bool:
    """Retire a story that no longer earns its place, unless it is an alert or the editor has had a hand in it."""
    untouched = Story.objects.filter(pk=story.pk, breaking=False, is_wanted=False, revision=story.revision)
    if story.decisions.exists() or not untouched.undecided().update(
        status=Story.Status.STALE, is_pick=False, revision=F("revision") + 1
    ):
        return False
    Candidate.objects.filter(pk=story.candidate_id).update(state=Candidate.State.DROPPED, reason=reason)
    Assessment.objects.filter(pk=story.candidate_id).update(outcome=outcome)
    return True


def breakdown(marked: Story | Assessment, rubric: Rubric | None = None) -> list[Line]:
    """A score by criterion. It is empty for an alert, which skips scoring."""
    rubric = rubric or Rubric.load()
    return [
        Line(key, label, marked.criteria[key], rubric.weight(key), marked.criteria_notes.get(key, ""))
        for key, label in CRITERIA.items()
        if key in marked.criteria
    ]


def _judge(rubric: Rubric) -> Callable[[str, str], tuple[Verdict, int]]:
    """A quick verdict and total on marks in JSON and a text: the preview asks for thousands as the editor types."""
    mute, watch = words.phrases(rubric.mute), words.phrases(rubric.watch)
    by_marks = cache(lambda marks: (verdict(json.loads(marks), rubric), total(json.loads(marks), rubric)))

    def judge(criteria: str, text: str) -> tuple[Verdict, int]:
        found, score = by_marks(criteria)
        if mute and words.first_found(mute, text):
            return "muted", score
        return "mention" if watch and found == "dropped" and words.first_found(watch, text) else found, score

    return judge


def preview(rubric: Rubric) -> Preview:
    """What an unsaved rubric would change in last week's items, best first."""
    saved = Rubric.load()
    rows = (
        Assessment.objects.filter(created_at__gte=timezone.now() - PREVIEW_SPAN)
        .exclude(outcome__in=[Assessment.Outcome.SETTLED, Assessment.Outcome.MERGED, Assessment.Outcome.GATED])
        .values_list(Cast("criteria", TextField()), "candidate__title", "candidate__summary", "candidate__url")
    )
    changes, as_saved, as_typed = [], _judge(saved), _judge(rubric)
    for criteria, title, summary, url in rows:
        text = f"{title}\n{summary}"
        (before, score_before), (after, score_after) = as_saved(criteria, text), as_typed(criteria, text)
        if before != after:
            changes.append(Change(title, url, before, after, score_before, score_after))
    return Preview(len(rows), sorted(changes, key=lambda change: -max(change.score_before, change.score_after)))
