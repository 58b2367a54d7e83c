"""Carry an assignment out, and put its piece in the story unless the editor has moved on."""

from django.db import transaction
from django.db.models import F

from radar_site.core import runlog
from radar_site.core.claude.errors import NoAnswer, Unavailable
from radar_site.core.models import Step
from stories.models import Assignment, Story
from stories.models.newsroom import Part
from stories.newsroom import checks, writer


def drop(assignment: Assignment, why: str) -> None:
    assignment.state, assignment.outcome = Assignment.State.DROPPED, why
    assignment.save()


def _obstacle(assignment: Assignment, story: Story) -> str:
    if story.status not in Story.UNDECIDED:
        return f"The story was {story.get_status_display().lower()} in the meantime."
    if assignment.kind == Part.FEATURE:
        return "It was given a feature in the meantime." if story.feature else ""
    if story.written_by == Story.Author.EDITOR and checks.text_of(story, Part.SUMMARY) != assignment.replaces:
        return "You edited the story in the meantime, so your text stands."
    if not assignment.requested and story.written_by == Story.Author.CLAUDE:
        return "It was rewritten on request in the meantime."
    return ""


@transaction.atomic
def _file(assignment: Assignment, piece: writer.Piece) -> None:
    story = Story.objects.select_for_update().get(pk=assignment.story_id)
    if obstacle := _obstacle(assignment, story):
        drop(assignment, obstacle)
        return
    text = {"feature": piece.markdown}
    if assignment.kind == Part.SUMMARY:
        text = {"title": piece.title, "summary": piece.markdown, "trial_note": piece.trial_note}
        text |= {"written_by": Story.Author.CLAUDE, "status": Story.Status.IN_REVIEW}
    Story.objects.filter(pk=story.pk).update(**text, revision=F("revision") + 1)
    story.refresh_from_db()
    checks.replace(story, assignment.kind, piece.checks, piece.claims)
    checks.conclude(story)
    assignment.state = Assignment.State.WRITTEN
    assignment.save()


def carry_out(step: Step, assignment: Assignment, *, cache: bool = False) -> bool:
    """Say whether it was written. `Unavailable` is raised, and leaves the assignment as it was."""
    assignment.story.refresh_from_db()
    try:
        if obstacle := _obstacle(assignment, assignment.story):
            drop(assignment, obstacle)
        else:
            _file(assignment, writer.write(step, assignment, cache=cache))
    except Unavailable:
        raise
    except writer.Declined as error:
        drop(assignment, str(error))
    except NoAnswer as error:
        drop(assignment, str(error))
        runlog.flag(step, f"Claude's {assignment.kind} of “{assignment.story}” is not used. {error}")
        return False
    runlog.note(step, f"“{assignment.story}”: {assignment.outcome or f'Claude wrote its {assignment.kind}.'}")
    return assignment.state == Assignment.State.WRITTEN
