"""Stories that the editor asks for, whatever triage thought."""

from django.db import transaction

from radar_site.core.runlog import note
from sources.models import Candidate
from stories import decisions
from stories.models import Story


@transaction.atomic
def promote(candidate: Candidate, actor: str) -> Story:
    story, _ = Story.objects.get_or_create(
        candidate=candidate, defaults={"url": candidate.url, "title": candidate.title, "is_pick": True}
    )
    if story.status in (Story.Status.KILLED, Story.Status.STALE):
        decisions.restore(story, actor)
    Candidate.objects.filter(pk=candidate.pk).update(state=Candidate.State.KEPT, reason=f"Promoted by {actor}.")
    note(None, f"{actor} promoted “{story}”.")
    return story
