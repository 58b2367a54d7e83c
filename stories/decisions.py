"""The editor's decisions. Each is one conditional update of a story, and leaves a row that can undo it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue
from radar_site.core.text import one_line, printable
from sources.models import Candidate
from stories.models import Decision, Story
from stories.stack import effects

Action = Decision.Action
Status = Story.Status

RADAR = "Radar"  # The actor of what nobody asked for.
SNOOZE = timedelta(days=1)


class Conflict(RadarError):
    """The story is no longer as the editor saw it, or its state rules the decision out."""


class NeedsOverride(Conflict):
    """A check failed, so approval takes a reason."""


class Move(NamedTuple):
    verb: str
    origins: tuple[Status, ...]
    destination: Status | None = None  # None leaves the status as it is.


OPEN = (*Story.UNDECIDED, Status.APPROVED)
MOVES = {
    Action.APPROVE: Move("approved", Story.UNDECIDED, Status.APPROVED),
    Action.KILL: Move("killed", (*OPEN, Status.STALE), Status.KILLED),
    Action.SNOOZE: Move("snoozed", Story.UNDECIDED),
    Action.EDIT: Move("edited", OPEN),
    Action.RESTORE: Move("restored", (*OPEN, Status.KILLED, Status.STALE), Status.IN_REVIEW),
    Action.ADOPT: Move("marked adopted", tuple(Status)),
    Action.UPGRADE: Move("marked upgraded", (*OPEN, Status.PUBLISHED)),
    Action.CLEAR: Move("cleared", OPEN),
    Action.RETIRE: Move("retired", Story.UNDECIDED, Status.STALE),
    Action.PUBLISH: Move("published", (Status.APPROVED,), Status.PUBLISHED),
}


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else value


def _latest(story: Story) -> Decision | None:
    return story.decisions.filter(undone_at=None).order_by("-id").first()


def _what_changed(story: Story) -> str:
    last = story.decisions.order_by("-id").first()
    if last and last.revision == story.revision and not last.undone_at:
        return f"it was {MOVES[Action(last.action)].verb} by {last.actor}"
    return "a decision was undone" if last and last.undone_at else "its text was rewritten"


def _refuse_if_merged(story: Story) -> None:
    """Brought back or killed where it lies, it would be a second story of its event."""
    if story.status == Status.STALE and not story.breaking:
        teller = Story.objects.telling(Candidate.objects.get(pk=story.candidate_id))
        if teller and teller != story:
            raise Conflict(f"“{story}” is now a report of “{teller}”. Split it off there first.")


def claim(story: Story, action: Action, revision: int | None) -> None:
    """Lock and reload the story, or refuse. Without `revision`, the one that the caller loaded counts.

    Call it in a transaction, before `record`.
    """
    seen, move = story.revision if revision is None else revision, MOVES[action]
    try:
        story.refresh_from_db(from_queryset=Story.objects.select_for_update())
    except Story.DoesNotExist:
        raise Conflict(f"Story {story.pk} no longer exists.") from None
    if story.revision != seen:
        raise Conflict(f"“{story}” has changed since you saw it: {_what_changed(story)}. Look at it again.")
    if story.status not in move.origins:
        state = story.get_status_display().lower()
        if story.status == move.destination:
            raise Conflict(f"“{story}” is already {state}.")
        raise Conflict(f"“{story}” is {state}, so it can't be {move.verb}.")


def record(story: Story, action: Action, actor: str, reason: str = "", **changes: Any) -> Decision:
    """Make a move on a claimed story."""
    if destination := MOVES[action].destination:
        changes["status"] = destination
    before = {name: _plain(getattr(story, name)) for name in changes}
    for name, value in changes.items():
        setattr(story, name, value)
    story.revision += 1
    story.save(update_fields=["revision", *changes])
    return story.decisions.create(
        action=action,
        actor=one_line(actor)[:150],
        reason=one_line(reason),
        revision=story.revision,
        before=before,
        after={name: _plain(value) for name, value in changes.items()},
    )


@transaction.atomic
def approve(story: Story, actor: str, *, revision: int | None = None, override: str = "") -> Decision:
    claim(story, Action.APPROVE, revision)
    if story.verification != Story.Verification.FAILED:
        return record(story, Action.APPROVE, actor)
    if not one_line(override):
        raise NeedsOverride(f"A check of “{story}” failed. Correct it, or give a reason to approve it anyway.")
    return record(story, Action.APPROVE, actor, f"Overrode a failed check: {override}")


@transaction.atomic
def kill(story: Story, actor: str, *, revision: int | None = None, reason: str = "") -> Decision:
    claim(story, Action.KILL, revision)
    _refuse_if_merged(story)
    return record(story, Action.KILL, actor, reason)


@transaction.atomic
def snooze(story: Story, actor: str, *, revision: int | None = None, until: datetime | None = None) -> Decision:
    claim(story, Action.SNOOZE, revision)
    return record(story, Action.SNOOZE, actor, snoozed_until=until or timezone.now() + SNOOZE)


@transaction.atomic
def restore(story: Story, actor: str, *, revision: int | None = None, reason: str = "") -> Decision:
    """Put a killed, stale, approved or snoozed story back in the queue, fresh."""
    claim(story, Action.RESTORE, revision)
    _refuse_if_merged(story)
    if story.status in Story.UNDECIDED and not story.snoozed_until:
        raise Conflict(f"“{story}” is already waiting for review.")
    return record(story, Action.RESTORE, actor, reason, snoozed_until=None, freshness=1.0)


def _recheck(story: Story) -> None:
    story.verification = Story.Verification.PENDING
    story.save(update_fields=["verification"])
    enqueue("stories.newsroom.checks.recheck", story.pk)  # By name, since the checks make decisions too.


@transaction.atomic
def edit(story: Story, actor: str, *, revision: int | None, title: str, summary: str) -> Decision:
    title, summary = one_line(title), printable(summary).strip()
    if not title:
        raise RadarError("A story needs a title.")
    claim(story, Action.EDIT, revision)
    changed = (title, summary) != (story.title, story.summary)
    # A shortlisted story still waits for the writer, which would replace this text.
    status = Status.IN_REVIEW if story.status == Status.SHORTLISTED else story.status
    decision = record(
        story, Action.EDIT, actor, title=title, summary=summary, written_by=Story.Author.EDITOR, status=status
    )
    # Saving the same words must not wipe a failed check.
    if changed:
        _recheck(story)
    return decision


@transaction.atomic
def edit_feature(story: Story, actor: str, *, revision: int | None, text: str) -> Decision:
    """Empty text removes the feature."""
    claim(story, Action.EDIT, revision)
    text = printable(text).strip()
    changed = text != story.feature
    decision = record(story, Action.EDIT, actor, feature=text)
    if changed:
        _recheck(story)
    return decision


@transaction.atomic
def retire(story: Story, actor: str = RADAR, *, revision: int | None = None, reason: str = "") -> Decision:
    claim(story, Action.RETIRE, revision)
    return record(story, Action.RETIRE, actor, reason)


@transaction.atomic
def mark_published(stories: Iterable[Story], actor: str = RADAR) -> list[Decision]:
    """All of them or none: one that changed since the caller loaded it is a conflict."""
    made = []
    for story in sorted(stories, key=lambda story: story.pk):  # One order of locking, so no deadlock.
        claim(story, Action.PUBLISH, None)
        made.append(record(story, Action.PUBLISH, actor))
    return made


@transaction.atomic
def undo(decision: Decision, actor: str) -> Decision:
    """Take back a story's latest decision, with all that it changed. Gives that decision, marked undone."""
    story = Story.objects.select_for_update().filter(pk=decision.story_id).first()
    if story is None:
        raise Conflict(f"Story {decision.story_id} no longer exists.")
    decision.refresh_from_db()
    latest = _latest(story)
    if decision.undone_at or latest is None:
        raise Conflict("That was already undone.")
    if latest.action == Action.PUBLISH:
        raise Conflict(f"“{story}” has been published. Correct or withdraw its digest instead.")
    if latest != decision:
        raise Conflict(f"“{story}” has since been {MOVES[Action(latest.action)].verb} by {latest.actor}.")
    if decision.action == Action.RETIRE:
        _refuse_if_merged(story)
    # Freshness falls by itself, which is no reason to refuse.
    if any(_plain(getattr(story, name)) != value for name, value in decision.after.items() if name != "freshness"):
        raise Conflict(f"“{story}” has changed since then, so that can't be undone.")

    Story.objects.filter(pk=story.pk).update(revision=F("revision") + 1, **decision.before)
    if decision.action == Action.EDIT:
        _recheck(story)
    effects.revert(decision.effects)
    for consequence in Decision.objects.filter(pk__in=decision.effects.get("decisions", [])):
        with suppress(Conflict):
            undo(consequence, actor)
    decision.undone_at, decision.undone_by = timezone.now(), one_line(actor)[:150]
    decision.save(update_fields=["undone_at", "undone_by"])
    return decision
