"""How far the editor's past decisions move an item's score."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stories.triage.embedding import Vectors
from stories.triage.gists import Gist, Rarity, matrix
from stories.triage.learning import Example

GREATEST_SHIFT = 3.0  # In log-odds: about two marks of stack fit.
DOUBT = 0.5  # As much likeness as this is needed for half of the greatest shift.
UNRELATED_MEANING = 0.25
UNRELATED_WORDING = 0.05
NOTICEABLE = 0.5


@dataclass(frozen=True)
class Lean:
    shift: float = 0
    example: Example | None = None  # The decision that moved it most, if it moved noticeably.

    def __str__(self) -> str:
        if self.example is None:
            return ""
        if self.example.liked:
            return f"Ranked up: it is like “{self.example.title}”, which you approved."
        return f"Ranked down: it is like “{self.example.title}”, which you killed."


def _shared_wording(gists: Sequence[Gist], decided: Sequence[Gist]) -> Vectors:
    """The cosine of each item's terms with each decided item's, rare terms counting most."""
    rarity, holders = Rarity([*gists, *decided]), defaultdict(list)
    for column, gist in enumerate(decided):
        for term in gist.terms:
            holders[term].append(column)
    shared = np.zeros((len(gists), len(decided)), np.float32)
    for row, gist in enumerate(gists):
        for term in gist.terms & holders.keys():
            shared[row, holders[term]] += rarity[term] ** 2
    rows, columns = ([sum(rarity[term] ** 2 for term in gist.terms) or 1 for gist in side] for side in (gists, decided))
    return np.asarray(shared / np.sqrt(np.outer(rows, columns)), np.float32)


def leans(gists: Sequence[Gist], taught: Sequence[tuple[Example, Gist]]) -> list[Lean]:
    """Each decision votes on the items that resemble it, so one kill can't sink a whole subject."""
    if not taught:
        return [Lean()] * len(gists)
    decided = [gist for _, gist in taught]
    likeness = np.maximum(_shared_wording(gists, decided) - UNRELATED_WORDING, 0)
    likeness += np.maximum(matrix(gists) @ matrix(decided).T - UNRELATED_MEANING, 0)
    likeness[np.equal.outer([gist.candidate.pk for gist in gists], [gist.candidate.pk for gist in decided])] = 0
    votes = likeness**2 * [1 if example.liked else -1 for example, _ in taught]
    shifts = GREATEST_SHIFT * votes.sum(axis=1) / (np.abs(votes).sum(axis=1) + DOUBT**2)
    return [
        Lean(float(shift), taught[int((row * shift).argmax())][0] if abs(shift) >= NOTICEABLE else None)
        for shift, row in zip(shifts, votes, strict=True)
    ]
