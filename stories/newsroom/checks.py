"""Check the text that a story already has: the editor's, or its source's own."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from copy import copy

from django.db import transaction
from django.db.models import QuerySet

from radar_site.core import leases, runlog
from radar_site.core.claude import gateway
from radar_site.core.claude.errors import NoAnswer
from radar_site.core.models import Step
from stories import decisions
from stories.models import Check, Claim, Story
from stories.models.newsroom import Part
from stories.newsroom import evidence, links, prose, verifier

REOPENED = "A check failed after it was approved."


def text_of(story: Story, part: str) -> str:
    return story.feature if part == Part.FEATURE else f"{story.title}\n\n{story.summary}"


def _fingerprint(story: Story, *parts: str) -> str:
    return hashlib.sha256(repr([text_of(story, part) for part in parts]).encode()).hexdigest()[:16]


def _unchecked_parts(story: Story) -> list[str]:
    """Those whose results are missing, or are about a text that has since changed or gone."""
    checked = {check.part: check.fingerprint for check in story.checks.all()}
    present = (part for part in Part.values if text_of(story, part) or part in checked)
    return [part for part in present if checked.get(part) != _fingerprint(story, part)]


def replace(story: Story, part: str, checks: Iterable[Check], claims: Iterable[Claim]) -> None:
    """Put new results in place of one part's old ones. Call it with the story's row locked, and then `conclude`."""
    story.checks.filter(part=part).delete()
    story.claims.filter(part=part).delete()
    for check in map(copy, checks):  # Stories that share a link share its result.
        check.story, check.part, check.fingerprint = story, part, _fingerprint(story, part)
        check.save()
    for claim in claims:
        claim.story, claim.part = story, part
        claim.save()


def conclude(story: Story) -> None:
    """Sum the results up as the story's verification."""
    outcomes = set(story.checks.values_list("outcome", flat=True))
    if _unchecked_parts(story):
        story.verification = Story.Verification.PENDING
    elif Check.Outcome.FAILED in outcomes:
        story.verification = Story.Verification.FAILED
    elif Check.Outcome.UNCHECKED in outcomes:
        story.verification = Story.Verification.PARTIAL
    else:
        story.verification = Story.Verification.PASSED
    story.save(update_fields=["verification"])


def _rulings(step: Step, story: Story, part: str) -> list[verifier.Ruling]:
    sources, is_feature = evidence.gather(story), part == Part.FEATURE
    is_extract = not is_feature and story.written_by == Story.Author.LOCAL
    statements = prose.statements(story.feature if is_feature else story.summary)
    if not (is_feature or is_extract) and story.title != story.candidate.title:
        statements.insert(0, story.title)
    if statements and not is_extract and gateway.has_key():
        try:
            return verifier.search(step, verifier.rule(step, statements, sources, story.pk), story.title, story.pk)
        except NoAnswer as error:
            runlog.flag(step, f"The claims of “{story}” were only compared word for word. {error}")
    return [verifier.match(statement, sources) for statement in statements]


def _targets(story: Story, part: str) -> list[str]:
    return links.targets(story.url, text) if (text := text_of(story, part)) else []


def _results(step: Step, story: Story, part: str, found: links.Found) -> tuple[list[Check], list[Claim]]:
    checks = [found[target] for target in _targets(story, part)]
    # An alert is Radar's own account of the stack, and stays private.
    rulings = [] if story.breaking else _rulings(step, story, part)
    if claims := verifier.claims(rulings):
        checks.append(verifier.tally(rulings, unsettled=Check.Outcome.UNCHECKED))
    return checks, claims


def _check(step: Step, seen: Story, found: links.Found) -> None:
    results = {part: _results(step, seen, part, found) for part in _unchecked_parts(seen)}
    with transaction.atomic():
        story = pending().select_for_update().filter(pk=seen.pk).first()
        if story is None:
            return
        for part, (checks, claims) in results.items():
            if text_of(story, part) == text_of(seen, part):  # A later edit has its own check on the way.
                replace(story, part, checks, claims)
        conclude(story)
        # It was approved before its checks had run, so nobody has overridden this failure.
        if (story.status, story.verification) == (Story.Status.APPROVED, Story.Verification.FAILED):
            decisions.restore(story, decisions.RADAR, reason=REOPENED)
            runlog.flag(step, f"“{story}” is back in the queue. {REOPENED}")


def pending() -> QuerySet[Story]:
    open_ = (Story.Status.IN_REVIEW, Story.Status.APPROVED)
    return Story.objects.filter(status__in=open_, verification=Story.Verification.PENDING)


def check_all(step: Step, stories: QuerySet[Story]) -> None:
    waiting = list(stories.select_related("candidate", "trial").prefetch_related("checks"))
    found = links.check(
        target for story in waiting for part in _unchecked_parts(story) for target in _targets(story, part)
    )
    for story in waiting:
        # A second worker on the same text would find the call unanswered, and save “unchecked” first.
        with suppress(leases.Busy), leases.held(f"check of story {story.pk} ({_fingerprint(story, *Part.values)})"):
            _check(step, story, found)


def recheck(story_id: int) -> None:
    """Job: check a story after an edit. If it is lost, the next write step does the same."""

    def work(step: Step) -> runlog.Result:
        check_all(step, pending().filter(pk=story_id))
        return runlog.Result(f"Checked story {story_id}.")

    if pending().filter(pk=story_id).exists():
        runlog.perform_alone("check", work)
