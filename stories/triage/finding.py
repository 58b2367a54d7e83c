"""“Is there a tool for X?”, answered from what Radar has seen."""

import re
from functools import lru_cache

import numpy as np
from django.db.models import Q

from sources.models import Candidate, CandidateQuerySet
from stories.models import Assessment, Story
from stories.triage import embedding, gists, relevance, signs, words
from stories.triage.case import NEAR
from stories.triage.embedding import Vectors
from stories.triage.gists import Gist, Rarity
from stories.triage.profile import Interest

ASKING = re.compile(r"(?i)\b(?:tools?|apps?|library|something|anything|need|want|looking|find|way|good|best)\b")
MOST_WORDS = 6
PER_SEARCH = 15
BY_MEANING = 5000  # The newest tools, whose stored vectors are compared with the need.


def _root(word: str) -> str:
    """What its other forms start with: "quer" for "query", whose stem is "queri"."""
    stem = words.stem(word)
    return stem if word.startswith(stem) else stem[:-1]


def _tools() -> CandidateQuerySet:
    offers = Q(kind__in=signs.INSTALLABLE) | Q(story__isnull=False) | Q(title__istartswith="Show HN")
    return Candidate.objects.filter(offers).order_by("-id")


def _with_words(wanted: list[str], many: int) -> set[int]:
    """Those with every word, and if they are few, those with any."""
    tools, roots = _tools().exclude(story__status="killed"), [_root(word) for word in wanted]
    found = set(tools.search(" ".join(roots)).values_list("pk", flat=True)[:many])
    if len(found) < many and len(roots) > 1:
        found.update(pk for root in roots for pk in tools.search(root).values_list("pk", flat=True)[:many])
    return found


@lru_cache(1)  # Reading them takes longer than all the rest of a search.
def _stored(version: object) -> tuple[list[int], Vectors]:
    stored = _tools().filter(assessment__isnull=False).exclude(assessment__vector=b"").order_by("-assessment__pk")
    rows = list(stored.values_list("pk", "assessment__vector")[:BY_MEANING])
    vectors = gists.unpacked(b"".join(packed for _, packed in rows)).reshape(-1, embedding.DIMENSIONS)
    return [pk for pk, _ in rows], vectors


def _with_meaning(vector: Vectors, many: int) -> tuple[set[int], Vectors]:
    """The closest, and the vectors of all that were compared."""
    newest_story = Story.objects.order_by("pk").values_list("created_at").last()
    newest = Assessment.objects.order_by("pk").values_list("created_at").last()
    ids, vectors = _stored((Assessment.objects.count(), newest, newest_story))
    return {ids[row] for row in np.argsort(-(vectors @ vector))[:many]}, vectors


def _read(ids: set[int], *, by_meaning: bool) -> list[Gist]:
    return gists.read(_tools().filter(pk__in=ids).exclude(story__status="killed"), by_meaning=by_meaning, embed=False)


def _strongest_first(strengths: Vectors, found: list[Gist]) -> list[tuple[float, Gist]]:
    return sorted(zip(strengths.tolist(), found, strict=True), key=lambda pair: -pair[0])


def _by_words(found: list[Gist], need: Interest, rarity: Rarity) -> list[tuple[float, Gist]]:
    return _strongest_first(relevance.closeness_by_words(found, [need.stems], rarity)[:, 0], found)


def _by_meaning(worded: set[int], need: Interest, limit: int) -> list[tuple[float, Gist]]:
    vector = embedding.embed([need.text])[0]
    close, usual = _with_meaning(vector, max(limit, PER_SEARCH))
    found = _read(close | worded, by_meaning=True)
    rarity = Rarity(found)
    # Embedding takes milliseconds an item, so of those whose vectors were pruned only the best worded get one.
    pruned = [gist for _, gist in _by_words(found, need, rarity) if gist.vector is None][: 2 * limit]
    for gist, fresh in zip(pruned, embedding.embed([gist.text for gist in pruned]), strict=True):
        gist.vector = fresh
    found = [gist for gist in found if gist.vector is not None]
    return _strongest_first(relevance.closeness_by_meaning(found, need, vector, usual, rarity), found)


def find_tools(question: str, limit: int = 10) -> list[Candidate]:
    """Things to use that match the need, best first. What the editor killed is left out."""
    wanted = words.content(ASKING.sub(" ", question))[:MOST_WORDS]
    if not wanted:
        return []
    need = Interest(" ".join(wanted))
    worded = _with_words(wanted, max(limit, PER_SEARCH))
    if embedding.status().ready:
        ranked, least = _by_meaning(worded, need, limit), NEAR
    else:
        found = _read(worded, by_meaning=False)
        ranked, least = _by_words(found, need, Rarity(found)), NEAR / 4
    best: dict[object, Candidate] = {}
    for tool in (gist.candidate for strength, gist in ranked if strength >= least):
        best.setdefault(tool.facts.get("repo") or tool.event or tool.pk, tool)
    return list(best.values())[:limit]
