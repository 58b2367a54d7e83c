"""What follows a scheduled cycle: sending the brief and, if the editor has asked for it, publishing."""

from dataclasses import asdict
from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from digests import brief, composing, dispatching, editions, publishing
from digests.models import Digest, Dispatch, Publication, Section
from digests.values import Edition, Item
from radar_site.core.models import Preferences, Step
from radar_site.core.runlog import Result, flag
from sandbox.models import SandboxRun
from stories import decisions
from stories.models import Story

ACTOR = "Unattended mode"
SHARED_FIELDS = ("story_id", "title", "url", "summary", "verdict", "via", "evidence", "stack_note", "review_url")


def _last_period_end(preferences: Preferences) -> date:
    """Today, or the day that a sleeping laptop missed."""
    today = preferences.today()
    end = preferences.period_end(today)
    return end if end == today else end - preferences.period_length


def _fields(item: Item) -> dict[str, Any]:
    return {name: value for name, value in asdict(item).items() if name in SHARED_FIELDS}


def _summary(edition: Edition) -> str:
    leading = edition.section(Section.BREAKING) + edition.section(Section.TOP)
    lines = [f"{item.verdict}: {item.title} ({item.url}). {item.stack_note}".strip() for item in leading]
    return "\n".join([f"{brief.gist(edition) or 'Nothing new'}.", *lines])


def _subject(edition: Edition) -> str:
    # Claude's headline is public text, and so never names an alert.
    alerts = [item.title for item in edition.section(Section.BREAKING)]
    lead = f"Breaking: {Truncator(', '.join(alerts)).chars(editions.HEADLINE_LENGTH)}" if alerts else edition.headline
    return f"Radar, {edition.date}: {lead or 'nothing new'}"


def _send_brief(preferences: Preferences) -> int:
    draft = composing.current_draft()
    if not draft.briefed_at or timezone.localdate(draft.briefed_at, preferences.zone) != preferences.today():
        return 0
    edition = editions.editors(draft)
    sections = [{"title": group.title, "items": list(map(_fields, group.items))} for group in edition.sections]
    return dispatching.to_editor(
        f"brief:{_last_period_end(preferences)}",
        kind=Dispatch.Kind.BRIEF,
        digest=draft,
        subject=_subject(edition),
        text=draft.brief,
        data={"date": draft.date.isoformat(), "summary": _summary(edition), "sections": sections},
    )


def _claim_period(preferences: Preferences) -> bool:
    publication, end = Publication.objects.select_for_update().get(), _last_period_end(preferences)
    served = publication.unattended_through
    if not publication.unattended or (served and served >= end):
        return False
    Publication.objects.update(unattended_through=end)
    # Switched on in mid-week, it waits for the week's end.
    missed_or_due = served is not None or end == preferences.today()
    return missed_or_due and not Digest.objects.exclude(status=Digest.Status.DRAFT).filter(date__gte=end).exists()


def _is_sound(story: Story | None) -> bool:
    if story is None or story.verification != Story.Verification.PASSED:
        return False
    # Only the editor may publish an alert, which tells of the stack, or say in public that someone's tool is broken.
    return not story.breaking and not (story.trial and story.trial.verdict in SandboxRun.BROKE)


@transaction.atomic
def _publish(preferences: Preferences) -> Digest | None:
    draft = composing.current_draft()
    if not _claim_period(preferences):
        return None
    composing.lock(draft)
    briefed = [item.story_id for item in editions.editors(draft).items if item.story_id]
    for story in (
        Story.objects.undecided().filter(pk__in=briefed, equivalent=None).select_related("trial").order_by("pk")
    ):
        if _is_sound(story):
            decisions.approve(story, ACTOR)
    kept = composing.refresh(draft)
    unsound = [entry.pk for entry in kept if not _is_sound(entry.story)]
    if len(unsound) == len(kept):
        return None
    draft.entries.filter(pk__in=unsound).update(removed=True)
    # Nobody has looked at what the notes would give away, or at Claude's opening.
    unread = {"headline": "", "opening": "", "opening_stories": []} if draft.opening_stories else {}
    Digest.objects.filter(pk=draft.pk).update(share_stack_notes=False, **unread)
    return publishing.publish(draft, ACTOR)


def after_cycle(step: Step) -> Result:
    preferences, publication = Preferences.load(), Publication.load()
    channels = _send_brief(preferences)
    told = f"Sent the brief to {channels} of your channels." if channels else "No brief to send."
    if not publication.unattended:
        return Result(told)
    try:
        digest = _publish(preferences)
    except decisions.Conflict as error:
        flag(step, f"Nothing was published unattended. {error}")
        digest = None
    if digest is None:
        return Result(f"{told} Nothing to publish.")
    return Result(f"{told} Published the digest of {digest.slug}.", {"published": digest.entries.count()})
