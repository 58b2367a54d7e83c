"""The one draft: keeping its entries in step with what is approved, and the cycle's digest step."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from digests import brief, editions, entries, files
from digests.models import Digest, Entry, Section
from radar_site.core import markup
from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences, Step
from radar_site.core.runlog import Result
from stories import ageing
from stories.models import Rubric, Story
from stories.newsroom import opening

TEXT = ("title", "url", "summary", "feature", "verdict", "via", "evidence", "private_section", "stack_note")
FOLLOWING = (*TEXT, "section", "position")


class AlreadyPublished(RadarError):
    pass


def current_draft() -> Digest:
    preferences = Preferences.load()
    day = preferences.period_end(preferences.today())
    draft, _ = Digest.objects.get_or_create(status=Digest.Status.DRAFT, defaults={"date": day})
    if draft.date != day:
        draft.date = day
        Digest.objects.filter(pk=draft.pk, status=Digest.Status.DRAFT).update(date=day)
    return draft


def lock(draft: Digest) -> None:
    """Reload the draft and hold it for this transaction, unless someone has published it in the meantime."""
    draft.refresh_from_db(from_queryset=Digest.objects.select_for_update())
    if draft.status != Digest.Status.DRAFT:
        raise AlreadyPublished("This digest has already been published.")


def _approved() -> list[Story]:
    approved = entries.loaded_stories().filter(status=Story.Status.APPROVED)
    # An alert has no score of its own, and would give itself away by always coming first or last.
    rubric = Rubric.load()
    middling = (rubric.pick_above + rubric.best_total) // 2
    return sorted(approved, key=lambda s: (-(middling if s.breaking else s.score), -s.relevance, s.pk))


@transaction.atomic
def refresh(draft: Digest) -> list[Entry]:
    """Give each approved story an entry with its present text, and drop the others. Returns those not removed."""
    lock(draft)
    rows = list(draft.entries.all())
    stored = {entry.story_id: entry for entry in rows}
    fresh = entries.of(_approved(), Preferences.load().zone)
    for entry in fresh:
        entry.digest = draft
        if old := stored.get(entry.story_id):
            entry.pk, entry.removed = old.pk, old.removed
            # A trial that has failed since outranks the editor's earlier placing.
            if old.pinned and not (entry.section == Section.SKIP and old.verdict != entry.verdict):
                entry.pinned, entry.section, entry.position = True, old.section, old.position
    fresh.sort(key=lambda entry: (not entry.pinned, entry.position))
    kept = [entry for entry in fresh if not entry.removed]
    entries.fill_top(kept)

    fields = (*FOLLOWING, "pinned")
    if len(still := [entry.pk for entry in fresh if entry.pk]) < len(rows):
        draft.entries.exclude(pk__in=still).delete()
    for position, entry in enumerate(fresh):
        entry.position = position
        old = stored.get(entry.story_id)
        if old and (changes := {f: getattr(entry, f) for f in fields if getattr(entry, f) != getattr(old, f)}):
            draft.entries.filter(pk=old.pk).update(**changes)
    Entry.objects.bulk_create([entry for entry in fresh if not entry.pk])
    return kept


def _ask_for_opening(step: Step, draft: Digest) -> None:
    if (draft.headline or draft.opening) and not draft.opening_stories:
        return  # The editor wrote their own.
    top = editions.editors(draft).section(Section.TOP)
    marks = [editions.text_mark(item) for item in top]
    if not top or marks == draft.opening_stories:
        return
    stories = Story.objects.filter(pk__in=[item.story_id for item in top if item.story_id]).ranked()
    if written := opening.headline_and_opening(step, list(stories)):
        untouched = Q(pk=draft.pk, status=Digest.Status.DRAFT, headline=draft.headline, opening=draft.opening)
        Digest.objects.filter(untouched).update(
            headline=written[0][:200], opening=markup.escape(written[1]), opening_stories=marks
        )


def digest_step(step: Step) -> Result:
    ageing.age(step)
    _ask_for_opening(step, current_draft())
    with suppress(AlreadyPublished):  # The editor was quicker, and the brief covers the next draft.
        refresh(current_draft())
    draft = current_draft()
    edition = editions.editors(draft)
    text, path = brief.compose(edition, step), brief.path(draft.date)
    Digest.objects.filter(pk=draft.pk).update(brief=text, briefed_at=timezone.now())
    files.write(path, text.encode())
    return Result(f"The brief is at {path}", {"briefed": len(edition.items)})


def latest_brief() -> str:
    """In Markdown. Empty before the first cycle."""
    briefs = Digest.objects.exclude(briefed_at=None).order_by("-briefed_at")
    return briefs.values_list("brief", flat=True).first() or ""
