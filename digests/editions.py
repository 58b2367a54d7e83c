"""A digest's two editions.

A public edition holds no private field at all, so no template can let one slip.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.text import Truncator

from digests import entries, evidence
from digests.evidence import Evidence
from digests.models import Digest, Entry, Section
from digests.values import Correction, Edition, Group, Item
from radar_site.core import links
from radar_site.core.models import Preferences
from stories import ageing, trials
from stories.models import Rubric, Story

# What a brief shows at the most. The rest waits in the queue.
MOST_ALERTS, MOST_PICKS, MOST_FADING = 20, 20, 8
HEADLINE_LENGTH = 110
OLD = timedelta(days=8)
PRIVATE_VERDICTS = {Section.BREAKING: "Act", Section.SKIP: "Skip", Section.EQUIVALENT: "Skip"}


def text_mark(text: Item | Entry) -> str:
    """Stands for a story with exactly these words, in `Digest.opening_stories`."""
    return hashlib.sha256(repr((text.story_id, text.title, text.summary)).encode()).hexdigest()[:16]


def _plain_item(entry: Entry, digest: Digest) -> Item:
    return Item(
        entry_id=entry.pk,
        story_id=entry.story_id,
        title=entry.title,
        url=links.if_web(entry.url),
        path=reverse("digests:story", args=[digest.slug, entry.slug]) if entry.slug else "",
        summary=entry.summary,
        feature=entry.feature,
        verdict=entry.verdict,
        via=tuple(entry.via),
        evidence=Evidence(**entry.evidence) if entry.evidence else None,
        corrections=tuple(Correction(date.fromisoformat(made["day"]), made["note"]) for made in entry.corrections),
    )


def _with_stack_note(entry: Entry, digest: Digest) -> Item:
    verdict = PRIVATE_VERDICTS[Section(entry.private_section)] if entry.private_section else entry.verdict
    return replace(_plain_item(entry, digest), stack_note=entry.stack_note, verdict=verdict)


def public_item(entry: Entry, digest: Digest) -> Item:
    return _with_stack_note(entry, digest) if digest.share_stack_notes else _plain_item(entry, digest)


def titles_headline(items: Sequence[Item]) -> str:
    """As many of the first three titles as fit."""
    titles = [item.title for item in items[: entries.TOP_SIZE]]
    while len(titles) > 1 and len(" · ".join(titles)) > HEADLINE_LENGTH:
        titles.pop()
    return Truncator(" · ".join(titles)).chars(HEADLINE_LENGTH)


def _edition(digest: Digest, placed: Sequence[tuple[str, Item]]) -> Edition:
    working = [item for _, item in placed if item.verdict == "Try" and item.command]
    # One that needs no credential can be tried at once.
    working.sort(key=lambda item: item.evidence is None or item.evidence.verdict != "worked")
    placed = [*placed, *((Section.TRY, item) for item in working[:1])]
    groups = []
    for section in Section:
        if items := tuple(item for key, item in placed if key == section):
            short_top = {1: "Top pick", 2: "Top 2"}.get(len(items)) if section == Section.TOP else None
            groups.append(Group(section.value, short_top or section.label, items))
    edition = Edition(digest.date, digest.get_absolute_url(), "", "", tuple(groups), False)
    # Claude's words stand only while every story that it was shown is here, unchanged.
    if set(digest.opening_stories) <= {text_mark(item) for item in edition.items}:
        edition = replace(edition, headline=digest.headline, opening=digest.opening)
    headline = edition.headline or titles_headline(edition.items)
    return replace(edition, headline=headline, has_own_headline=bool(edition.headline))


def _kept(digest: Digest) -> list[Entry]:
    order = Section.values
    return sorted((e for e in digest.entries.all() if not e.removed), key=lambda entry: order.index(entry.section))


def public(digest: Digest) -> Edition:
    """What readers get. For the draft, call `composing.refresh` first."""
    placed = []
    for entry in _kept(digest):
        shared_section = entry.private_section if digest.share_stack_notes else ""
        placed.append((shared_section or entry.section, public_item(entry, digest)))
    return _edition(digest, placed)


def _waiting(rubric: Rubric, preferences: Preferences) -> list[Story]:
    """The draft's stories, best first."""
    # Someone who approves and never publishes would otherwise wake up to the same stories for ever.
    lately = Q(created_at__gte=timezone.now() - 2 * preferences.period_length)
    approved = Story.objects.filter(lately | Q(breaking=True), status=Story.Status.APPROVED)
    current = (Story.objects.undecided().awake() | approved).filter(adopted_at=None).ranked()
    picks: list[int] = []
    alerts, mentions, overlooked = [], [], []
    for pk, breaking, is_pick, freshness in current.values_list("pk", "breaking", "is_pick", "freshness"):
        if breaking:
            alerts.append(pk)
        elif not is_pick:
            mentions.append(pk)
        elif len(picks) < MOST_PICKS:
            picks.append(pk)
        elif freshness < 1:
            overlooked.append(pk)
    chosen, last = alerts[:MOST_ALERTS] + picks + mentions[: rubric.mentions_per_digest], overlooked[-MOST_FADING:]
    stories = entries.loaded_stories().in_bulk(chosen + last)
    return [stories[pk] for pk in chosen if pk in stories] + ageing.fading(stories[pk] for pk in last if pk in stories)


def _standing(story: Story, entry: Entry, rubric: Rubric, preferences: Preferences, fading: bool) -> Iterable[str]:
    if story.is_pick and not story.breaking:
        yield f"{story.score}/{rubric.best_total}"
        if entry.verdict == "Look" and not (entry.evidence or entry.private_section):
            yield "not tested"
            yield evidence.effort(trials.minutes_to_adopt(story))
    # Gap searches and new feeds turn up old things, which must not pass for today's news.
    if timezone.now() - story.candidate.published_at > OLD:
        day = timezone.localdate(story.candidate.published_at, preferences.zone)
        yield f"from {dateformat.format(day, 'j M Y')}"
    if story.status == Story.Status.APPROVED:
        yield "approved"
    elif fading:
        periods = ageing.periods_left(story, rubric)
        yield f"fades in {periods} {preferences.period}{'s' * (periods > 1)}"
    elif story.freshness < 1:
        yield "carried over"
    if story.verification == Story.Verification.FAILED:
        yield "a check failed"


def editors(draft: Digest) -> Edition:
    """With stack notes, alerts and all that is still undecided."""
    rubric, preferences = Rubric.load(), Preferences.load()
    stories = _waiting(rubric, preferences)
    fading, made = set(ageing.fading(stories)), entries.of(stories, preferences.zone)
    entries.fill_top([entry for entry in made if not entry.private_section and entry.story not in fading])
    placed = []
    for story, entry in zip(stories, made, strict=True):
        item = replace(
            _with_stack_note(entry, draft),
            standing=tuple(_standing(story, entry, rubric, preferences, story in fading)),
            review_url=links.console_story(story.pk),
        )
        placed.append((Section.FADING if story in fading else entry.private_section or entry.section, item))
    return _edition(draft, placed)
