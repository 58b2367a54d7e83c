"""Write a batch's rulings down, all or none."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sources.models import Candidate
from stories.models import Assessment, DoubtfulPair, Rubric, Story
from stories.newsroom import extract
from stories.triage import events, notes, rubric, selection
from stories.triage.selection import Ruling
from stories.triage.weighing import Batch

Outcome = Assessment.Outcome


def _fields(ruling: Ruling, rules: Rubric) -> dict[str, Any]:
    story = ruling.story
    is_promoted = story is not None and story.is_promoted
    fields = {
        "criteria": ruling.marks,
        "criteria_notes": ruling.notes,
        "score": rubric.total(ruling.marks, rules),
        "relevance": ruling.relevance,
        "is_pick": is_promoted or rubric.verdict(ruling.marks, rules) == "pick",
        "is_wanted": is_promoted or (bool(ruling.watched) and ruling.outcome == Outcome.KEPT),
    }
    return fields if selection.keeps_its_marks(story) else fields | notes.private_fields(ruling.case, ruling.watched)


def _save_candidates(rulings: list[Ruling], told: dict[int, Story], profile: str) -> None:
    assessments = []
    for ruling in rulings:
        row, story = Candidate.objects.filter(pk=ruling.pk), told.get(ruling.event)
        changes: dict[str, Any] = {"score": ruling.relevance}
        outcome = ruling.outcome
        if story is None:
            changes |= {"state": Candidate.State.DROPPED, "reason": ruling.reason}
        elif story.candidate_id == ruling.pk:
            changes["state"], outcome = Candidate.State.KEPT, Outcome.KEPT
        else:
            changes |= events.as_citation(story)
            outcome = Outcome.MERGED
        row.update(event=ruling.event, **changes)
        working = {"criteria": ruling.marks, "criteria_notes": ruling.notes, "vector": ruling.case.gist.packed}
        assessments.append(Assessment(candidate_id=ruling.pk, outcome=outcome, profile=profile, **working))
    updated = ["outcome", "criteria", "criteria_notes", "vector", "profile"]
    Assessment.objects.bulk_create(assessments, update_conflicts=True, update_fields=updated, unique_fields=["pk"])


def _mark_again(ruling: Ruling, story: Story, rules: Rubric) -> None:
    if story.breaking or story.adopted_at or story.status not in Story.UNDECIDED:
        return
    Story.objects.filter(pk=story.pk, judged_by=story.judged_by).undecided().update(**_fields(ruling, rules))
    if ruling.outcome != Outcome.KEPT:
        rubric.drop(story, ruling.reason, ruling.outcome)
    elif not (story.is_promoted or story.judged_by == Story.Author.CLAUDE):
        Candidate.objects.filter(pk=ruling.pk).update(reason=ruling.reason)


def _open_story(ruling: Ruling, rules: Rubric) -> Story:
    candidate, fields = ruling.case.candidate, _fields(ruling, rules)
    public = Story.fields_from(candidate) | {"summary": extract.as_markdown(candidate)}
    story, created = Story.objects.get_or_create(candidate=candidate, defaults=public | fields)
    if not created:  # Triage dropped it before, and it has earned its place back.
        status = Story.Status.IN_REVIEW if story.written_by else Story.Status.SHORTLISTED
        fields |= {"status": status, "revision": F("revision") + 1, "created_at": timezone.now(), "freshness": 1}
        Story.objects.filter(pk=story.pk, status=Story.Status.STALE).update(**fields)
        story.refresh_from_db()
    Candidate.objects.filter(pk=ruling.pk).update(state=Candidate.State.KEPT, reason=ruling.reason)
    Assessment.objects.filter(pk=ruling.pk).update(outcome=Outcome.KEPT)
    events.absorb(story, Candidate.objects.filter(event=ruling.event))
    return story


def _displace(stories: list[Story], marked_again: Collection[int], rules: Rubric) -> None:
    """The shortlist is provisional. A story that is up for review loses its place only to a changed profile."""
    for story in stories:
        is_provisional = story.status == Story.Status.SHORTLISTED or story.candidate_id in marked_again
        if is_provisional and not (story.is_pick and story.judged_by == Story.Author.CLAUDE):
            rubric.drop(story, selection.crowded_because(story.score, rules), Outcome.CROWDED)


def _save_doubts(batch: Batch, opened: list[Story]) -> None:
    """Only a doubt between two stories is worth asking about."""
    new = {batch.events[story.candidate_id]: story for story in opened}
    partners = defaultdict(set)
    for pair in batch.doubts:
        for one, other in (pair, pair[::-1]):
            if batch.events[one] in new:
                partners[batch.events[one]].add(batch.events[other])
    told = events.stories_of({event for others in partners.values() for event in others})
    pairs = [
        sorted((new[event], told[other]), key=lambda story: story.pk)
        for event in partners
        for other in partners[event]
        if other in told
    ]
    DoubtfulPair.objects.bulk_create(
        [DoubtfulPair(first_id=first.candidate_id, second_id=second.candidate_id) for first, second in pairs],
        ignore_conflicts=True,
    )


@transaction.atomic
def record(batch: Batch, rules: Rubric, profile: str) -> list[Story]:
    # The editor may have merged, split or promoted while articles were being fetched.
    rows = Candidate.objects.filter(pk__in=[case.candidate.pk for case in batch.cases]).select_for_update()
    batch.events.update((pk, event) for pk, event in rows.values_list("pk", "event") if event)
    rulings = selection.rule(batch, rules)
    told = events.stories_of({ruling.event for ruling in rulings})
    told |= {ruling.event: ruling.story for ruling in rulings if ruling.story and ruling.story.breaking}
    _save_candidates(rulings, told, profile)
    for ruling in rulings:
        if ruling.story and ruling.story == told.get(ruling.event):
            _mark_again(ruling, ruling.story, rules)

    newcomers = selection.leads(rulings, told, rules)
    admitted, displaced = selection.share_places(newcomers, batch, rules)
    _displace(displaced, {ruling.pk for ruling in rulings}, rules)
    placed = {ruling.event for ruling in admitted}
    for ruling in rulings:
        if ruling.outcome == Outcome.KEPT and ruling.event not in told and ruling.event not in placed:
            reason = selection.crowded_because(rubric.total(ruling.marks, rules), rules)
            Candidate.objects.filter(pk=ruling.pk).update(reason=reason)
            Assessment.objects.filter(pk=ruling.pk).update(outcome=Outcome.CROWDED)
    opened = [_open_story(ruling, rules) for ruling in admitted]
    _save_doubts(batch, opened)
    for gist in batch.embedded:
        Assessment.objects.filter(pk=gist.candidate.pk).update(vector=gist.packed)
    return opened
