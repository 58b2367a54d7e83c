"""“Is there a tool for X?”, answered from what Radar has seen."""

import re

import numpy as np
from django.db.models import Q

from sources.models import Candidate, CandidateQuerySet
from stories.triage import embedding, gists, relevance, signs, words
from stories.triage.case import NEAR
from stories.triage.embedding import Vectors
from stories.triage.profile import Interest

ASKING = re.compile(r"(?i)\b(?:tools?|apps?|library|something|anything|need|want|looking|find|way|good|best)\b")
MOST_WORDS = 6
PER_SEARCH = 15
BY_MEANING = 1000  # The newest tools, whose stored vectors are compared with the need.


def _root(word: str) -> str:
    """What its other forms start with: "quer" for "query", whose stem is "queri"."""
    stem = words.stem(word)
    return stem if word.startswith(stem) else stem[:-1]


def _with_words(tools: CandidateQuerySet, wanted: list[str], many: int) -> set[int]:
    """Those with every word, and if they are few, those with any."""
    roots = [_root(word) for word in wanted]
    found = set(tools.search(" ".join(roots)).values_list("pk", flat=True)[:many])
    if len(found) < many and len(roots) > 1:
        found.update(pk for root in roots for pk in tools.search(root).values_list("pk", flat=True)[:many])
    return found


def _with_meaning(tools: CandidateQuerySet, need: Interest, many: int) -> tuple[set[int], Vectors]:
    """The closest, and the vectors of all that were compared."""
    stored = tools.filter(assessment__isnull=False).exclude(assessment__vector=b"")
    rows = list(stored.values_list("pk", "assessment__vector")[:BY_MEANING])
    vectors = gists.unpacked(b"".join(vector for _, vector in rows)).reshape(-1, embedding.DIMENSIONS)
    closest = np.argsort(-vectors @ embedding.embed([need.text])[0])[:many]
    return {rows[row][0] for row in closest}, vectors


def find_tools(question: str, limit: int = 10) -> list[Candidate]:
    """Things to use that match the need, best first. What the editor killed is left out."""
    wanted = words.content(ASKING.sub(" ", question))[:MOST_WORDS]
    if not wanted:
        return []
    need, many, by_meaning = Interest(" ".join(wanted)), max(limit, PER_SEARCH), embedding.status().ready
    offers = Q(kind__in=signs.INSTALLABLE) | Q(story__isnull=False) | Q(title__istartswith="Show HN")
    tools = Candidate.objects.filter(offers).exclude(story__status="killed").order_by("-id")
    close, usual = _with_meaning(tools, need, many) if by_meaning else (set(), None)
    shortlist = Candidate.objects.filter(pk__in=close | _with_words(tools, wanted, many)).order_by("-id")
    # Embedding takes milliseconds an item, so one whose vector was pruned is matched by its words.
    found = gists.read(shortlist, by_meaning=by_meaning, embed=False)
    if not found:
        return []
    rarity = gists.Rarity(found)
    strengths = relevance.closeness_by_words(found, [need.stems], rarity)[:, 0]
    if usual is not None:
        has_vector = [gist.vector is not None for gist in found]
        strengths[has_vector] = relevance.closeness_by_meaning(found, [need], usual, rarity)[has_vector, 0]
    best: dict[object, Candidate] = {}
    for strength, gist in sorted(zip(strengths, found, strict=True), key=lambda pair: -pair[0]):
        if strength >= (NEAR / 4 if gist.vector is None else NEAR):
            tool = gist.candidate
            best.setdefault(tool.facts.get("repo") or tool.event or tool.pk, tool)
    return list(best.values())[:limit]
