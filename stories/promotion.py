"""Stories that the editor asks for, whatever triage thought."""

from django.db import transaction
from django.utils import timezone

from radar_site.core.jobs import enqueue
from radar_site.core.runlog import note
from sources.articles import fill_bodies
from sources.identity import find_candidate, web_address
from sources.models import Candidate
from sources.store import add_item
from sources.values import Item
from stories import decisions
from stories.models import Assessment, Story
from stories.newsroom import writing
from stories.triage import reranking

UNREAD = "Radar has yet to read this."


def _make_pick(story: Story, candidate: Candidate, actor: str) -> None:
    Story.objects.filter(pk=story.pk).update(is_pick=True, is_wanted=True, is_promoted=True)
    event = candidate.event or candidate.pk
    if other := Story.objects.standing().filter(candidate__event=event).exclude(pk=story.pk).first():
        # It leaves another story's event, which may have been named after it.
        Candidate.objects.filter(event=candidate.pk).update(event=other.candidate_id)
        event = candidate.pk
    Candidate.objects.filter(pk=candidate.pk).update(
        state=Candidate.State.KEPT, event=event, reason=f"Promoted by {actor}."
    )
    pending = {"outcome": Assessment.Outcome.KEPT, "profile": "", "created_at": timezone.now()}
    Assessment.objects.update_or_create(candidate=candidate, defaults=pending)
    note(None, f"{actor} promoted “{story}”.")
    enqueue(complete, story.pk)


@transaction.atomic
def promote(candidate: Candidate, actor: str) -> Story:
    """Make it a pick, or bring its story back as one. A job then reads, marks and summarises it."""
    candidate = Candidate.objects.select_for_update().get(pk=candidate.pk)
    fields = Story.fields_from(candidate) | {"stack_note": UNREAD}
    story, _ = Story.objects.get_or_create(candidate=candidate, defaults=fields)
    if not (story.breaking or story.status == Story.Status.PUBLISHED):
        _make_pick(story, candidate, actor)
    is_asleep = story.snoozed_until and story.status in Story.UNDECIDED
    if is_asleep or story.status in (Story.Status.KILLED, Story.Status.STALE):
        decisions.restore(story, actor)
    story.refresh_from_db()
    return story


def add_url(url: str, actor: str) -> Story:
    """The story for any address, known or not. It makes no request."""
    url = web_address(url)
    candidate = find_candidate(url) or add_item(Item(url, url, facts={"guessed_title": True}))
    told = Story.objects.telling(candidate)
    return promote(told.candidate if told else candidate, actor)


def complete(story_id: int) -> None:
    """A job: fetch a promoted story's text, and give it its title, marks and summary."""
    story = Story.objects.select_related("candidate").filter(pk=story_id).first()
    if story is None:
        return
    candidate, guess = story.candidate, story.candidate.title
    fill_bodies([candidate])
    Story.objects.filter(pk=story.pk, title=guess, written_by="").update(title=candidate.title)
    Assessment.objects.filter(pk=candidate.pk).update(profile="", vector=b"")
    reranking.rerank()
    story.refresh_from_db()
    writing.write_locally(story)
