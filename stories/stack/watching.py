"""Keep the sources that watch releases and hunt gaps in step with the stack. No request is made."""

import re

from django.db import transaction
from django.db.models import Q, QuerySet

from sources.adding import ensure_source
from sources.models import Source
from stories.models import Gap, Query, Tool

RELEASES = "github_releases"
MOST_WORDS = 6
SHORTEST_REGISTRY_SEARCH = 3
# These services match every word, so the words of a wish ("I need a way to...") would find nothing.
FILLER = set(
    "a an and any anything are better can could do easy find for from good have how i in into is it like looking "  # noqa: SIM905
    "me my need no not of on or our some something that the to tool tools use want way we which with would".split()
)
ACTIVITIES = set(
    "access agent agents analysis app automation check checks control data extraction generation handling "  # noqa: SIM905
    "integration llm local management mcp model models processing server support".split()
)


def keywords(wish: str) -> list[str]:
    words = re.findall(r"\w[\w+#.'’-]{0,38}[\w+#]|\w", wish)
    return ([word for word in words if word.lower() not in FILLER] or [*map(str.lower, words)])[:MOST_WORDS]


def name_word(wish: str) -> str:
    """The word likeliest to be in a tool's name, since the MCP registry searches only names."""
    words = [word for word in re.findall(r"\w+", " ".join(keywords(wish))) if len(word) >= SHORTEST_REGISTRY_SEARCH]
    return max(words, key=lambda word: (word.lower() not in ACTIVITIES, word.isupper(), len(word)), default="").lower()


def add_queries(gap: Gap) -> None:
    phrase = " ".join(keywords(gap.name))
    texts = {Query.Service.HN: phrase, Query.Service.GITHUB: phrase, Query.Service.MCP_REGISTRY: name_word(gap.name)}
    Query.objects.bulk_create(Query(gap=gap, service=service, text=text) for service, text in texts.items() if text)


def watched_tools() -> QuerySet[Tool]:
    return Tool.objects.exclude(repo="")


def _watch_releases() -> None:
    wanted = {repo.lower(): repo for repo in watched_tools().values_list("repo", flat=True)}
    for source in Source.objects.filter(kind=RELEASES).only("target", "origin"):
        if not wanted.pop(source.target.lower(), None) and source.origin == Source.Origin.STACK:
            source.delete()
    for repo in wanted.values():
        ensure_source(RELEASES, repo, name=f"{repo} releases", origin=Source.Origin.STACK, tier=Source.Tier.B)


def _hunt_gaps() -> None:
    Query.objects.filter(gap__closed_at__isnull=False).update(source=None)
    for query in Query.objects.filter(Q(gap=None) | Q(gap__closed_at=None), source=None):
        query.source = ensure_source(query.service, query.text, origin=Source.Origin.GAP, tier=Source.Tier.B)
        query.save(update_fields=["source"])
    Source.objects.filter(origin=Source.Origin.GAP, queries=None).delete()


@transaction.atomic
def sync() -> None:
    """Sources that the user added, or switched off, are left as they are."""
    _watch_releases()
    _hunt_gaps()
