"""A batch of candidates, scored and sorted into events. Nothing here writes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sources.models import Candidate
from stories.models import Query, Rubric
from stories.triage import gists, grouping, learning, recall, relevance, sameness, taste
from stories.triage.case import Case
from stories.triage.profile import Interest

PER_DOUBLING_OF_SOURCES = 0.4  # In log-odds, as are the next two.
PER_TENFOLD_OF_VOTES = 0.15
GREATEST_STANDING = 1.2
VOTES = ("stars", "points", "likes")


@dataclass(frozen=True)
class Batch:
    cases: list[Case]
    events: dict[int, int]  # By candidate id, as is `sources`.
    sources: dict[int, frozenset[int]]
    doubts: list[tuple[int, int]]
    embedded: list[gists.Gist]  # Earlier candidates that had no vector, having been triaged without the model.


def _standing(candidate: Candidate, sources: int) -> float:
    votes = max([0, *(candidate.facts.get(key) or 0 for key in VOTES)])
    earned = PER_DOUBLING_OF_SOURCES * math.log2(max(1, sources)) + PER_TENFOLD_OF_VOTES * math.log10(1 + votes)
    return min(earned, GREATEST_STANDING)


def _leans(batch: Sequence[gists.Gist], rubric: Rubric, by_meaning: bool) -> list[taste.Lean]:
    examples = {example.candidate_id: example for example in learning.examples(rubric)}
    decided = gists.read(Candidate.objects.filter(pk__in=examples), by_meaning=by_meaning)
    return taste.leans(batch, [(examples[gist.candidate.pk], gist) for gist in decided])


def weigh(ids: Sequence[int], interests: Sequence[Interest], rubric: Rubric, *, by_meaning: bool) -> Batch:
    batch = gists.read(Candidate.objects.filter(pk__in=ids).order_by("pk"), by_meaning=by_meaning)
    if not batch:
        return Batch([], {}, {}, [], [])
    covered = recall.covered()
    recent = gists.read(recall.neighbours([gist.candidate for gist in batch], covered), by_meaning=by_meaning)
    sources = recall.sources([gist.candidate.pk for gist in (*batch, *recent)])
    searches = set(Query.objects.values_list("source", flat=True))
    for gist in (*batch, *recent):
        gist.was_sought = gist.candidate.pk in sources and sources[gist.candidate.pk] <= searches

    familiar = frozenset[str]().union(
        *(interest.stems for interest in interests if interest.role and not interest.is_stand_in)
    )
    reports = sameness.describe([*batch, *recent], sources, set(covered), familiar)
    # An alert is an event of its own, and whatever already has an event keeps it.
    events = {gist.candidate.pk: gist.candidate.event or gist.candidate.pk for gist in (*batch, *recent)}
    new = [
        each for each in reports if each.gist.candidate.state == Candidate.State.NEW and not each.gist.candidate.event
    ]
    grouped = grouping.group(new, [each for each in reports if each.gist.candidate.event])
    events |= grouped.events

    citing = defaultdict[int, set[int]](set)
    for pk, event in events.items():
        citing[event] |= sources.get(pk, frozenset())
    cases = [
        Case(gist, match, lean, _standing(gist.candidate, len(citing[events[gist.candidate.pk]])))
        for gist, match, lean in zip(
            batch, relevance.match(batch, interests, recent), _leans(batch, rubric, by_meaning), strict=True
        )
    ]
    return Batch(cases, events, sources, grouped.doubts, [gist for gist in recent if gist.is_newly_embedded])
