"""Check the text that a story already has: the editor's, or its source's own."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from copy import copy

from django.db import transaction
from django.db.models import QuerySet

from radar_site.core import leases, runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import NoAnswer
from radar_site.core.models import Step
from stories.models import Check, Claim, Decision, Story
from stories.models.newsroom import Part
from stories.newsroom import evidence, links, prose, verifier


def replace(story: Story, part: str, checks: Iterable[Check], claims: Iterable[Claim]) -> None:
    """Put new results in place of one part's old ones. Call it with the story's row locked."""
    story.checks.filter(part=part).delete()
    story.claims.filter(part=part).delete()
    rows: list[Check | Claim] = [*checks, *claims]
    for row in map(copy, rows):  # Stories that share a link share its result.
        row.story, row.part = story, part
        row.save()
    if part == Part.SUMMARY or story.verification != Story.Verification.PENDING:
        outcomes = set(story.checks.values_list("outcome", flat=True))
        passed = Story.Verification.PARTIAL if Check.Outcome.UNCHECKED in outcomes else Story.Verification.PASSED
        story.verification = Story.Verification.FAILED if Check.Outcome.FAILED in outcomes else passed
        story.save(update_fields=["verification"])


def _rulings(step: Step, story: Story) -> list[verifier.Ruling]:
    sources = evidence.gather(story)
    new_title = [story.title] if story.written_by != Story.Author.LOCAL and story.title != story.candidate.title else []
    statements = new_title + prose.statements(story.summary)
    if statements and story.written_by != Story.Author.LOCAL and gateway.has_key():
        try:
            return verifier.search(step, verifier.rule(step, statements, sources, story.pk), story.title, story.pk)
        except NoAnswer as error:
            runlog.flag(step, f"The claims of “{story}” were only compared word for word. {error}")
    return [verifier.match(statement, sources) for statement in statements]


def _targets(story: Story) -> list[str]:
    return links.targets(story.url, f"{story.title}\n\n{story.summary}")


def _reopen(step: Step, story: Story) -> None:
    """It was approved before its checks had run, so nobody has overridden this failure."""
    story.status, story.revision = Story.Status.IN_REVIEW, story.revision + 1
    story.save(update_fields=["status", "revision"])
    why = "A check failed after it was approved."
    story.decisions.create(action=Decision.Action.RESTORE, actor="Radar", reason=why, revision=story.revision)
    runlog.flag(step, f"“{story}” is back in the queue. {why}")


def _check(step: Step, story: Story, found: links.Found) -> None:
    checks = [found[target] for target in _targets(story)]
    # An alert is Radar's own account of the stack, and stays private.
    rulings = [] if story.breaking else _rulings(step, story)
    if claims := verifier.claims(rulings):
        checks.append(verifier.tally(rulings, unsettled=Check.Outcome.UNCHECKED))
    with transaction.atomic():
        # A later edit has its own check on the way.
        for same in pending().select_for_update().filter(pk=story.pk, title=story.title, summary=story.summary):
            replace(same, Part.SUMMARY, checks, claims)
            if (same.status, same.verification) == (Story.Status.APPROVED, Story.Verification.FAILED):
                _reopen(step, same)


def pending() -> QuerySet[Story]:
    open_ = (Story.Status.IN_REVIEW, Story.Status.APPROVED)
    return Story.objects.filter(status__in=open_, verification=Story.Verification.PENDING)


def check_all(step: Step, stories: QuerySet[Story]) -> None:
    waiting = list(stories.select_related("candidate", "trial"))
    found = links.check(target for story in waiting for target in _targets(story))
    for story in waiting:
        # A second worker on the same text would find the call unanswered, and save “unchecked” first.
        text = zlib.crc32(f"{story.title}\n{story.summary}".encode())
        with suppress(leases.Busy), leases.held(f"check of story {story.pk} ({text})"):
            _check(step, story, found)


def recheck(story_id: int) -> None:
    """Job: check a story after an edit. If it is lost, the next write step does the same."""

    def work(step: Step) -> runlog.Result:
        check_all(step, pending().filter(pk=story_id))
        return runlog.Result(f"Checked story {story_id}.")

    if pending().filter(pk=story_id).exists():
        runlog.perform_alone("check", work)
