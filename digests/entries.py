"""From a story to an entry: its text, its verdict and its section.

The public section, verdict and order follow from what a reader could learn anyway. That a story is an alert, or
duplicates a tool, decides only `private_section`.
"""

from collections.abc import Sequence
from dataclasses import asdict
from zoneinfo import ZoneInfo

from digests import credits, evidence
from digests.evidence import Evidence
from digests.models import Entry, Section
from radar_site.core.text import one_line, printable
from sources.models import Candidate
from stories.models import Story
from stories.models.story import StoryQuerySet
from stories.triage import events

TOP_SIZE = 3
PUBLIC_SECTIONS = (Section.TOP, Section.LAUNCHES, Section.PAPERS, Section.SKIP, Section.MENTIONED)


def loaded_stories() -> StoryQuerySet:
    """With all that `of` reads of them."""
    unread = ("criteria_notes", "candidate__body", "candidate__summary", "candidate__facts", "trial__output")
    return Story.objects.select_related("candidate", "trial", "equivalent").defer(*unread)


def _verdict(story: Story, shown: Evidence | None) -> str:
    if shown and shown.broke:
        return "Skip"
    if shown and shown.installed:
        return "Try"
    return (
        "Read" if story.category == Story.Category.PAPER or story.candidate.kind == Candidate.Kind.ARTICLE else "Look"
    )


def _public_section(story: Story, shown: Evidence | None) -> Section:
    if shown and shown.broke:
        return Section.SKIP
    if not (story.is_pick or story.breaking or story.feature or shown):
        return Section.MENTIONED
    return Section.PAPERS if story.category == Story.Category.PAPER else Section.LAUNCHES


def _private_section(story: Story) -> str:
    if story.breaking:
        return Section.BREAKING
    if story.equivalent:
        return Section.SKIP if story.is_pick else Section.EQUIVALENT
    return ""


def _stack_note(story: Story) -> str:
    note = story.stack_note
    if story.breaking and story.alert_quote and story.alert_quote not in note:
        note = f"{note} “{story.alert_quote}”"
    if story.equivalent and story.equivalent.name.casefold() not in note.casefold():
        note = f"You already have {story.equivalent.name}. {note}"
    return one_line(note)


def of(stories: Sequence[Story], zone: ZoneInfo) -> list[Entry]:
    """Unsaved entries in the same order, none of them in the top section yet."""
    cited = events.citations(stories)
    made = []
    for story in stories:
        shown = evidence.of(story, zone)
        made.append(
            Entry(
                story=story,
                section=_public_section(story, shown),
                title=one_line(story.title),
                url=story.url,
                summary=printable(story.summary).strip(),
                feature=printable(story.feature).strip(),
                verdict=_verdict(story, shown),
                via=credits.via(cited[story.pk]),
                evidence=asdict(shown) if shown else None,
                private_section=_private_section(story),
                stack_note=_stack_note(story),
            )
        )
    return made


def fill_top(entries: Sequence[Entry]) -> None:
    """Raise the first launches and papers to the top section, as far as the editor's own choices leave room."""
    room = TOP_SIZE - sum(entry.section == Section.TOP for entry in entries)
    eligible = [entry for entry in entries if entry.section in (Section.LAUNCHES, Section.PAPERS) and not entry.pinned]
    for entry in eligible[: max(room, 0)]:
        entry.section = Section.TOP
