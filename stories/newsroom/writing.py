"""The write step. Every story first gets its source's own words, so whatever happens to Claude, there is a brief."""

from collections.abc import Iterator
from contextlib import suppress

from django.db.models import F, Q, QuerySet

from radar_site.core import leases, runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import Unavailable
from radar_site.core.models import Preferences, Spend, Step
from stories.models import Assignment, Story, Voice
from stories.models.newsroom import Part
from stories.newsroom import assignments, checks, extract, requests


def write_locally(story: Story) -> bool:
    """Give a shortlisted story its source's own summary, unless it has one, and put it up for review."""
    changed = Story.objects.filter(pk=story.pk, revision=story.revision, status=Story.Status.SHORTLISTED).update(
        summary=story.summary or extract.as_markdown(story.candidate),
        written_by=story.written_by or Story.Author.LOCAL,
        status=Story.Status.IN_REVIEW,
        revision=F("revision") + 1,
    )
    story.refresh_from_db()
    return bool(changed)


def _unassigned(kind: Part) -> QuerySet[Story]:
    # What was written once is not written again unasked, even if the editor has removed it.
    had_its_turn = Q(kind=kind) & (Q(requested=False) | Q(state=Assignment.State.WRITTEN))
    taken = Assignment.objects.filter(had_its_turn | Q(state=Assignment.State.OPEN))
    picks = Story.objects.queue().filter(is_pick=True, breaking=False).exclude(pk__in=taken.values("story"))
    return picks.filter(written_by=Story.Author.LOCAL) if kind == Part.SUMMARY else picks.filter(feature="")


def _write_best(step: Step, kind: Part, quota: int) -> Iterator[int]:
    """Best first, so that a short budget cuts the lowest-ranked. Yields the ids of the stories written."""
    today = Preferences.load().today()
    # A story that was declined for want of text cost nothing, and leaves its place to the next.
    paid = Spend.objects.filter(role=Spend.Role.WRITER).values("story_id")
    done = Assignment.objects.filter(day=today, kind=kind, requested=False, story__in=paid)
    stories = list(_unassigned(kind))
    is_burst = min(len(stories), quota - done.count()) > 1
    for story in stories:
        if done.count() >= quota:
            break
        if assignments.carry_out(step, Assignment(story=story, kind=kind, day=today), cache=is_burst):
            yield story.pk


def _write_with_claude(step: Step) -> set[int]:
    voice = Voice.load()
    waiting = Assignment.objects.filter(state=Assignment.State.OPEN)
    written = {each.story_id for each in waiting if requests.take_up(step, each.pk)}
    try:
        with suppress(leases.Busy), leases.held("write step"):
            for kind, quota in (Part.SUMMARY, voice.stories_per_day), (Part.FEATURE, int(voice.daily_feature)):
                written.update(_write_best(step, kind, quota))
    except Unavailable as error:
        runlog.flag(step, f"{error} The picks that Claude has not written keep their sources' own words.")
    return written


def write_step(step: Step) -> runlog.Result:
    shortlist = Story.objects.filter(status=Story.Status.SHORTLISTED).select_related("candidate")
    local = {story.pk for story in shortlist if write_locally(story)}
    by_claude = _write_with_claude(step) if gateway.has_key() else set()
    checks.check_all(step, checks.pending())
    lines = [f"Claude wrote {len(by_claude)}."] if by_claude else []
    if extracts := local - by_claude:
        lines.append(f"Summarised {len(extracts)} from the source's own words.")
    counts = {"written": len(local | by_claude), "by_claude": len(by_claude)}
    return runlog.Result(" ".join(lines) or "Nothing new to write.", counts)
