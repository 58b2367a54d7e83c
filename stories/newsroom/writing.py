"""The write step."""

from django.db.models import F

from radar_site.core import markup
from radar_site.core.models import Step
from radar_site.core.runlog import Result
from stories.models import Story
from stories.newsroom import extract


def write_locally(story: Story) -> bool:
    """Give a story its source's own summary, unless it has one, and put it up for review."""
    summary = story.summary or markup.escape(extract.summary_of(story.candidate))
    changed = Story.objects.filter(pk=story.pk, revision=story.revision, status=Story.Status.SHORTLISTED).update(
        summary=summary,
        written_by=story.written_by or Story.Author.LOCAL,
        status=Story.Status.IN_REVIEW,
        revision=F("revision") + 1,
    )
    story.refresh_from_db()
    return bool(changed)


def write_step(step: Step) -> Result:
    written = sum(map(write_locally, Story.objects.filter(status=Story.Status.SHORTLISTED).select_related("candidate")))
    return Result(f"Wrote {written} summaries from their sources.", {"written": written})
