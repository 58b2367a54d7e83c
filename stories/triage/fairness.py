"""Sharing the queue's places, so that a busy feed can't bury a quiet one."""

import heapq
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

REPEAT_DISCOUNT = 0.85


class Contender(NamedTuple):
    id: int
    merit: float
    sources: frozenset[int]


def winners(contenders: Iterable[Contender], places: int) -> set[int]:
    """Fill the places best first. Each one that a source wins makes its next item count for less."""
    won, taken = set[int](), Counter[int]()
    heap = [(-contender.merit, contender.id, contender) for contender in contenders]
    heapq.heapify(heap)
    while heap and len(won) < places:
        claimed, pk, contender = heapq.heappop(heap)
        # An item with several sources goes by the quietest. One whose source is gone shares place 0.
        source = min(sorted(contender.sources), key=taken.__getitem__, default=0)
        worth = contender.merit * REPEAT_DISCOUNT ** taken[source]
        if worth < -claimed:
            heapq.heappush(heap, (-worth, pk, contender))
        else:
            won.add(pk)
            taken[source] += 1
    return won
