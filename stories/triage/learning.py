"""What the editor's decisions teach. Nothing is stored: undo a decision and its lesson is gone."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F
from django.utils import timezone

from stories.models import Decision, Rubric
from stories.triage import words

Action = Decision.Action

REMEMBERED = 500
SHOWN_WORDS = 12


@dataclass(frozen=True)
class Example:
    candidate_id: int
    title: str
    liked: bool


@dataclass(frozen=True)
class Lessons:
    approved: int
    killed: int
    liked: list[str]  # Words that recur in what was approved or adopted.
    disliked: list[str]
    since: datetime | None  # The last reset.


def examples(rubric: Rubric) -> list[Example]:
    """The editor's last word on each story, newest first. An alert says nothing of taste, so it is left out."""
    decisions = Decision.objects.filter(
        action__in=[Action.APPROVE, Action.ADOPT, Action.KILL, Action.RESTORE], undone_at=None, story__breaking=False
    )
    if rubric.learning_since:
        decisions = decisions.filter(created_at__gt=rubric.learning_since)
    latest: dict[int, tuple[str, str]] = {}
    for pk, title, action in decisions.order_by("-id").values_list("story__candidate", "story__title", "action")[
        :REMEMBERED
    ]:
        latest.setdefault(pk, (title, action))
    return [
        Example(pk, title, action != Action.KILL) for pk, (title, action) in latest.items() if action != Action.RESTORE
    ]


def lessons() -> Lessons:
    rubric = Rubric.load()
    taught, balance = examples(rubric), Counter[str]()
    for example in taught:
        balance.update({word: 1 if example.liked else -1 for word in words.content(example.title) if len(word) > 1})
    ranked, approved = balance.most_common(), sum(example.liked for example in taught)
    return Lessons(
        approved=approved,
        killed=len(taught) - approved,
        liked=[word for word, count in ranked[:SHOWN_WORDS] if count > 1],
        disliked=[word for word, count in ranked[::-1][:SHOWN_WORDS] if count < -1],
        since=rubric.learning_since,
    )


def reset() -> None:
    """Forget the lessons of every decision so far. The decisions themselves stand."""
    Rubric.load()
    Rubric.objects.update(learning_since_before=F("learning_since"), learning_since=timezone.now())


def undo_reset() -> None:
    Rubric.objects.update(learning_since=F("learning_since_before"))
