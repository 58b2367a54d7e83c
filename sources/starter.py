"""The sources that a new home starts with."""

from pathlib import Path

from sources.models import Source

# Searches find the tools that have no blog to follow: (kind, target, name, tier).
SEARCHES = [
    ("hn", "MCP", "Hacker News: MCP", Source.Tier.A),
    ("github_search", "topic:mcp-server", "New MCP servers on GitHub", Source.Tier.B),
    ("mcp_registry", "", "The MCP registry", Source.Tier.B),
    ("hf_models", "", "Trending models", Source.Tier.B),
    ("hf_papers", "", "Daily papers", Source.Tier.B),
]


def seed() -> None:
    lines = Path(__file__).with_suffix(".tsv").read_text().splitlines()
    feeds = [
        Source(folder=folder, tier=tier, name=name, target=url)
        for folder, tier, name, url in (line.split("\t") for line in lines if not line.startswith("#"))
    ]
    searches = [
        Source(folder="Searches", tier=tier, name=name, kind=kind, target=target)
        for kind, target, name, tier in SEARCHES
    ]
    for source in (*feeds, *searches):
        source.origin = Source.Origin.STARTER
    Source.objects.bulk_create([*feeds, *searches], ignore_conflicts=True)
