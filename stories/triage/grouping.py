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
BLOCK = 256  # Rows of similarities held at once.
LEADING_TERMS = 12
HOLDERS_PER_TERM = 100
COMPARED_MEMBERS = 8


@dataclass(frozen=True)
class Grouping:
    events: dict[int, int]  # For each new candidate's id, its event.
    doubts: list[tuple[int, int]]  # The ids of an older and a newer candidate that stayed apart, narrowly.


def _close_in_meaning(reports: Sequence[Report], new: int) -> Iterator[list[int]]:
    vectors = matrix([report.gist for report in reports])
    for start in range(0, new, BLOCK):
        for similarity in vectors[start : min(new, start + BLOCK)] @ vectors.T:
            close = np.flatnonzero(similarity > LEAST_SIMILARITY)
            yield close[np.argsort(-similarity[close], kind="stable")[: NEIGHBOURS + 1]].tolist()


def _close_in_words(reports: Sequence[Report], new: int) -> Iterator[list[int]]:
    holders = defaultdict(list)
    for position, report in enumerate(reports):
        for term in report.terms:
            holders[term].append(position)
    for report in reports[:new]:
        rarest = sorted(report.terms, key=lambda term: (len(holders[term]), term))[:LEADING_TERMS]
        shared = Counter(other for term in rarest for other in holders[term][:HOLDERS_PER_TERM])
        yield [other for other, _ in shared.most_common(NEIGHBOURS + 1)]


def _pairs(reports: Sequence[Report], new: int) -> set[tuple[int, int]]:
    """Each of the first `new` reports, with the few others that are worth a closer look."""
    close = _close_in_meaning if new and reports[0].gist.vector is not None else _close_in_words
    return {(min(a, b), max(a, b)) for a, others in enumerate(close(reports, new)) for b in others if a != b}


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

    odds = {(a, b): sameness.log_odds(reports[a], reports[b]) for a, b in _pairs(reports, len(new))}
    likely = [pair for pair in odds if odds[pair] > DOUBTFUL]
    # A rehash goes to what was covered before a new development can claim it.
    likely.sort(key=lambda pair: (not reports[pair[1]].covered, -odds[pair], pair))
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
