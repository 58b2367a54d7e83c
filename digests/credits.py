"""Whom an entry's "via" may name. A source's own name can hold a known gap, a stack tool or a private mailbox."""

import re
from collections.abc import Iterable

from radar_site.core.text import one_line
from sources.models import Sighting, Source

MOST_CREDITS = 3
# Searches and watches are credited alike whoever set them up, so that a credit can't tell of a gap or a tool.
SERVICES = {
    "arxiv": "arXiv",
    "github_releases": "GitHub",
    "github_search": "GitHub",
    "google_news": "Google News",
    "hf_models": "Hugging Face",
    "hf_papers": "Hugging Face",
    "hn": "Hacker News",
    "mcp_registry": "the MCP registry",
    "reddit": "Reddit",
}
PUBLICATIONS = ("feed", "sitemap", "page", "youtube", "mastodon", "bluesky")
FOLLOWED = (Source.Origin.USER, Source.Origin.STARTER)
# A search's feed is titled with its query, and a personal one often with its owner.
PERSONAL_ADDRESS = re.compile(r"\?|//[^/]*@|/(search|alerts|query|tags?|private)(?=[/.]|$)", re.IGNORECASE)


def _credit(source: Source) -> str:
    if source.kind in SERVICES:
        return SERVICES[source.kind]
    if source.kind not in PUBLICATIONS or source.origin not in FOLLOWED or "://" in source.name:
        return ""
    return "" if source.kind == "feed" and PERSONAL_ADDRESS.search(source.target) else one_line(source.name)


def via(sightings: Iterable[Sighting]) -> list[str]:
    names = (_credit(sighting.source) for sighting in sightings if sighting.source)
    return list(dict.fromkeys(filter(None, names)))[:MOST_CREDITS]
