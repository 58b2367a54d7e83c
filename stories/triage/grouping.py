"""Sort new reports into events, old and new."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from stories.triage import sameness
from stories.triage.gists import matrix
from stories.triage.sameness import Report

SAME = -0.9  # The mean log-odds at which two groups become one.
DOUBTFUL = -2.2
NEIGHBOURS = 12
LEAST_SIMILARITY = 0.3
COMMON_TERM = 100  # A term in more headlines than this leads nowhere.
COMPARED_MEMBERS = 8


@dataclass(frozen=True)
class Grouping:
    events: dict[int, int]  # For each new candidate's id, its event.
    doubts: list[tuple[int, int]]  # The ids of an older and a newer candidate that stayed apart, narrowly.


def _neighbours(reports: Sequence[Report], new: int) -> Iterator[tuple[int, int]]:
    """For each of the first `new` reports, the few others worth a closer look."""
    vectors, holders = matrix([report.gist for report in reports]), defaultdict(list)
    for position, report in enumerate(reports):
        for term in report.terms:
            holders[term].append(position)
    for position, report in enumerate(reports[:new]):
        if report.gist.vector is not None:
            similarity = vectors @ vectors[position]
            close = np.flatnonzero(similarity > LEAST_SIMILARITY)
            others = close[np.argsort(-similarity[close], kind="stable")[: NEIGHBOURS + 1]].tolist()
        else:
            rare = (
                sorted(term for term in report.terms if len(holders[term]) <= COMMON_TERM) or sorted(report.terms)[:1]
            )
            shared = Counter(other for term in rare for other in holders[term][:COMMON_TERM])
            others = [other for other, _ in shared.most_common(NEIGHBOURS + 1)]
        yield from ((min(position, other), max(position, other)) for other in others if other != position)


def group(new: Sequence[Report], earlier: Sequence[Report]) -> Grouping:
    """Join the likeliest pairs first, for as long as their groups agree on average.

    Two earlier events are never joined, so what the editor split stays split.
    """
    reports = [*new, *earlier]
    candidates = [report.gist.candidate for report in reports]
    label = [each.pk for each in candidates[: len(new)]] + [each.event or each.pk for each in candidates[len(new) :]]
    settled, members = set(label[len(new) :]), defaultdict(list)
    for position, event in enumerate(label):
        members[event].append(position)

    odds = {(a, b): sameness.log_odds(reports[a], reports[b]) for a, b in set(_neighbours(reports, len(new)))}
    likely = sorted((pair for pair in odds if odds[pair] > DOUBTFUL), key=lambda pair: (-odds[pair], pair))
    for a, b in likely:
        keep, lose = sorted((label[a], label[b]), key=lambda event: (event not in settled, event))
        if odds[a, b] < SAME or keep == lose or lose in settled:
            continue
        across = ((x, y) for x in members[keep][:COMPARED_MEMBERS] for y in members[lose][:COMPARED_MEMBERS])
        if fmean(sameness.log_odds(reports[x], reports[y]) for x, y in across) >= SAME:
            for position in members[lose]:
                label[position] = keep
            members[keep] += members.pop(lose)

    ids = [candidate.pk for candidate in candidates]
    doubts = [(min(ids[a], ids[b]), max(ids[a], ids[b])) for a, b in likely if label[a] != label[b]]
    return Grouping(dict(zip(ids[: len(new)], label, strict=False)), doubts)
