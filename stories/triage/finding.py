"""“Is there a tool for X?”, answered from what Radar has seen."""

import re

from django.db.models import Q

from sources.models import Candidate
from stories.triage import embedding, gists, relevance, signs, words
from stories.triage.case import NEAR
from stories.triage.profile import Interest

ASKING = re.compile(r"(?i)\b(?:tools?|apps?|library|something|anything|need|want|looking|find|way|good|best)\b")
MOST_WORDS = 6
PER_WORD = 100
BY_MEANING = 2000


def find_tools(question: str, limit: int = 10) -> list[Candidate]:
    """Things to use that match the need, best first. What the editor killed is left out."""
    wanted = words.content(ASKING.sub(" ", question))[:MOST_WORDS]
    if not wanted:
        return []
    offers = Q(kind__in=signs.INSTALLABLE) | Q(story__isnull=False) | Q(title__istartswith="Show HN")
    tools = Candidate.objects.filter(offers).exclude(story__status="killed").order_by("-id")
    searches = [tools.search(text)[:PER_WORD] for text in (" ".join(wanted), *map(words.stem, wanted), *wanted)]
    if by_meaning := embedding.status().ready:
        searches.append(tools.filter(assessment__isnull=False).exclude(assessment__vector=b"")[:BY_MEANING])
    ids = {pk for search in searches for pk in search.values_list("pk", flat=True)}
    found = gists.read(Candidate.objects.filter(pk__in=ids).order_by("-id"), by_meaning=by_meaning)
    if not found:
        return []
    strengths = [match.signals["need"] for match in relevance.match(found, [Interest(" ".join(wanted))])]
    least = NEAR if by_meaning else NEAR / 4
    best: dict[object, Candidate] = {}
    for strength, gist in sorted(zip(strengths, found, strict=True), key=lambda pair: -pair[0]):
        if strength >= least:
            tool = gist.candidate
            best.setdefault(tool.facts.get("repo") or tool.event or tool.pk, tool)
    return list(best.values())[:limit]
