"""Writing that the editor asks for. It starts at once, in a job."""

from contextlib import suppress

from django.db import transaction

from radar_site.core import leases, runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import Unavailable
from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue
from radar_site.core.models import Preferences, Step
from radar_site.core.text import printable
from stories.models import Assignment, Story
from stories.models.newsroom import Part
from stories.newsroom import assignments, checks

LONGEST_NOTE = 2_000


class WouldOverwrite(RadarError):
    """The editor wrote the present text. Ask them, then pass `overwrite`."""


@transaction.atomic
def _request(story: Story, kind: Part, note: str, overwrite: bool) -> Assignment:
    if not gateway.has_key():
        raise RadarError(gateway.NO_KEY)
    if len(note := printable(note).strip()) > LONGEST_NOTE:
        raise RadarError(f"Keep the note under {LONGEST_NOTE:,} characters.")
    story = Story.objects.select_for_update().get(pk=story.pk)
    if story.breaking:
        raise RadarError("An alert quotes its changelog or advisory, and is not rewritten.")
    if story.status not in Story.UNDECIDED:
        raise RadarError(f"“{story}” is {story.get_status_display().lower()}. Only a story in the queue is written.")
    if kind == Part.FEATURE and story.feature:
        raise RadarError("This story has a feature. Remove it to have another written.")
    own_text = checks.text_of(story, Part.SUMMARY) if story.written_by == Story.Author.EDITOR else ""
    if kind == Part.SUMMARY and own_text and not overwrite:
        raise WouldOverwrite("You wrote this text yourself. A rewrite would replace it.")
    wanted = {"kind": kind, "note": note, "replaces": own_text, "day": Preferences.load().today()}
    assignment, _ = story.assignments.get_or_create(state=Assignment.State.OPEN, requested=True, defaults=wanted)
    # A second click is the same request, and revives it if its worker died.
    if (assignment.kind, assignment.note) != (kind, note):
        raise RadarError("Claude is still writing this story. Ask again when it has finished.")
    enqueue(fulfil, assignment.pk)
    return assignment


def request_rewrite(story: Story, note: str, *, overwrite: bool = False) -> Assignment:
    return _request(story, Part.SUMMARY, note, overwrite)


def request_feature(story: Story) -> Assignment:
    return _request(story, Part.FEATURE, "", overwrite=False)


def take_up(step: Step, assignment_id: int) -> bool:
    """Say whether it was written. One that is closed, or in another worker's hands, is left alone."""
    with suppress(leases.Busy), leases.held(f"assignment {assignment_id}"):
        if assignment := Assignment.objects.filter(pk=assignment_id, state=Assignment.State.OPEN).first():
            try:
                return assignments.carry_out(step, assignment)
            except Unavailable as error:
                assignments.drop(assignment, str(error))
                runlog.flag(step, f"Claude did not write “{assignment.story}”. {error}")
    return False


def fulfil(assignment_id: int) -> None:
    """Job. If it is lost, the next write step takes the assignment up."""

    def work(step: Step) -> runlog.Result:
        written = take_up(step, assignment_id)
        return runlog.Result("Written on request." if written else "Nothing was written.", {"written": int(written)})

    runlog.perform_alone("write", work)
