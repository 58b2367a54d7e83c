"""What the editor does to a digest: arrange the draft, publish it, and then correct or withdraw it."""

import itertools
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from digests import composing, delivery, dispatching, editions, entries
from digests.models import Digest, Entry, Publication, Section
from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences
from radar_site.core.runlog import note as log
from radar_site.core.text import one_line, printable
from stories import decisions
from stories.models import Rubric, Story


def _in_draft(entry: Entry) -> tuple[Entry, list[Entry]]:
    """Lock the draft, and give the entry as it now stands, with all that are kept."""
    kept = composing.refresh(entry.digest)
    if not (current := entry.digest.entries.filter(pk=entry.pk).first()):
        raise RadarError(f"“{entry}” is no longer approved.")
    return current, kept


def _pin(order: list[Entry], section: str) -> None:
    for position, entry in enumerate(order):
        Entry.objects.filter(pk=entry.pk).update(section=section, position=position, pinned=True)


@transaction.atomic
def move_entry(entry: Entry, places: int) -> None:
    """Up (-1) or down (1) within its section."""
    entry, kept = _in_draft(entry)
    order = [other for other in kept if other.section == entry.section]
    if entry in order:
        at = order.index(entry)
        order.insert(max(at + places, 0), order.pop(at))
        _pin(order, entry.section)
        composing.refresh(entry.digest)


@transaction.atomic
def place_entry(entry: Entry, section: str) -> None:
    """Put it last in another section. In a full top section it takes the last one's place."""
    if section not in entries.PUBLIC_SECTIONS:
        raise RadarError("The public edition has no such section.")
    entry, kept = _in_draft(entry)
    order = [other for other in kept if other.section == section and other != entry]
    if section == Section.TOP and len(order) >= entries.TOP_SIZE:
        Entry.objects.filter(pk=order.pop().pk).update(pinned=False)
    _pin([*order, entry], section)
    composing.refresh(entry.digest)


@transaction.atomic
def _set_removed(entry: Entry, removed: bool) -> None:
    entry, _ = _in_draft(entry)
    Entry.objects.filter(pk=entry.pk).update(removed=removed, pinned=False)
    composing.refresh(entry.digest)


def remove_entry(entry: Entry) -> None:
    """Leave it out of this digest. Its story stays approved, for the next."""
    _set_removed(entry, True)


def restore_entry(entry: Entry) -> None:
    _set_removed(entry, False)


@transaction.atomic
def edit_draft(draft: Digest, *, headline: str, opening: str, share_stack_notes: bool) -> None:
    composing.lock(draft)
    headline, opening = one_line(headline), printable(opening).strip()
    if len(headline) > 200:
        raise RadarError("Keep the headline under 200 characters.")
    # Kept as the editor's own words, these titles would outlast the removal of their stories.
    if headline == editions.titles_headline(editions.public(draft).items):
        headline = ""
    if (headline, opening) != (draft.headline, draft.opening):
        draft.headline, draft.opening, draft.opening_stories = headline, opening, []
    draft.share_stack_notes = share_stack_notes
    draft.save()


@transaction.atomic
def approve_mentions(actor: str) -> int:
    """Approve the mentions that the draft's brief lists, but for any that failed a check."""
    mentions = Story.objects.queue().filter(is_pick=False, breaking=False)
    approved = Story.objects.filter(status=Story.Status.APPROVED, is_pick=False, breaking=False).count()
    best = mentions[: max(Rubric.load().mentions_per_digest - approved, 0)]
    sound = [story for story in best if story.verification != Story.Verification.FAILED and not story.equivalent_id]
    for story in sound:
        decisions.approve(story, actor)
    return len(sound)


def _unused(slug: str, taken: Collection[str]) -> str:
    numbered = (f"{slug}-{n}" for n in itertools.count(2))
    return next(choice for choice in itertools.chain([slug], numbered) if choice not in taken)


def _give_slugs(kept: list[Entry]) -> None:
    taken: set[str] = set()
    for entry in kept:
        words = slugify(entry.title.replace(".", "-").replace("/", "-"))
        entry.slug = _unused((words if len(words) <= 60 else words[:61].rsplit("-", 1)[0]) or "story", taken)
        taken.add(entry.slug)
    Entry.objects.bulk_update(kept, ["slug"])


@transaction.atomic
def publish(draft: Digest, actor: str, *, seen: str | None = None, send_mail: bool = True) -> Digest:
    """Freeze what is approved and make it public. `seen` is the fingerprint of the edition that was previewed."""
    kept = composing.refresh(draft)
    if not kept:
        raise RadarError("There is nothing to publish. Approve at least one story first.")
    edition = editions.public(draft)
    if seen is not None and seen != edition.fingerprint:
        raise RadarError("The digest has changed since you previewed it. Look it over again.")
    decisions.mark_published([entry.story for entry in kept if entry.story], actor)
    draft.entries.filter(removed=True).delete()
    _give_slugs(kept)

    draft.date = Preferences.load().today()
    day = draft.date.isoformat()
    draft.slug = _unused(day, set(Digest.objects.filter(slug__startswith=day).values_list("slug", flat=True)))
    if not edition.has_own_headline and not edition.opening:
        draft.headline, draft.opening, draft.opening_stories = "", "", []
    draft.status, draft.published_at = Digest.Status.PUBLISHED, timezone.now()
    draft.published_by = one_line(actor)[:150]
    draft.save()
    if send_mail:
        delivery.begin(draft)
    _announce(draft, f"Published the digest of {draft.slug} ({actor}).")
    return draft


def _announce(digest: Digest, event: str) -> None:
    Publication.touch()
    dispatching.digest_changed(digest)
    log(None, event)


def _lock_published(digest: Digest) -> None:
    digest.refresh_from_db(from_queryset=Digest.objects.select_for_update())
    if digest.status != Digest.Status.PUBLISHED:
        raise RadarError(f"This digest is {'a draft' if digest.status == Digest.Status.DRAFT else 'withdrawn'}.")


@transaction.atomic
def withdraw(digest: Digest, actor: str) -> None:
    """Take it off the site and out of the feed, and stop its mail."""
    _lock_published(digest)
    digest.status, digest.withdrawn_at = Digest.Status.WITHDRAWN, timezone.now()
    digest.save(update_fields=["status", "withdrawn_at"])
    delivery.cancel(digest)
    _announce(digest, f"Withdrew the digest of {digest.slug} ({actor}).")


@transaction.atomic
def correct(
    entry: Entry, actor: str, *, note: str, title: str, summary: str, url: str | None = None, feature: str | None = None
) -> None:
    """Change a published entry. Readers see the note, with its date."""
    _lock_published(entry.digest)
    note, title = one_line(note), one_line(title)
    if not note:
        raise RadarError("A correction needs a note that tells readers what changed.")
    if not title:
        raise RadarError("An entry needs a title.")
    entry.refresh_from_db(fields=["url", "feature", "corrections"])
    if url is not None and url != entry.url:
        try:
            URLValidator(["http", "https"])(url)
        except ValidationError:
            raise RadarError("The link must be a web address, starting with https://.") from None
        entry.url = url
    if feature is not None:
        entry.feature = printable(feature).strip()
    entry.title, entry.summary = title, printable(summary).strip()
    entry.corrections.append({"day": Preferences.load().today().isoformat(), "note": note})
    entry.save(update_fields=["title", "summary", "url", "feature", "corrections"])
    Digest.objects.filter(pk=entry.digest_id).update(corrected_at=timezone.now())
    _announce(entry.digest, f"Corrected “{title}” ({actor}).")
