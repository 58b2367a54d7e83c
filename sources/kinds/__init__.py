"""The kinds of source. Each asks its service, reads the reply into items, and writes nothing."""

from sources.kinds import (
    arxiv,
    bluesky,
    bridge,
    feed,
    github_releases,
    github_search,
    google_news,
    hf_models,
    hf_papers,
    hn,
    imap,
    mastodon,
    mcp_registry,
    page,
    private,
    reddit,
    sitemap,
    youtube,
)
from sources.values import Kind

# A pasted URL is offered to each in this order.
KINDS: dict[str, Kind] = {
    "feed": feed.KIND,
    "github_releases": github_releases.KIND,
    "github_search": github_search.KIND,
    "hn": hn.KIND,
    "mcp_registry": mcp_registry.KIND,
    "hf_papers": hf_papers.KIND,
    "hf_models": hf_models.KIND,
    "arxiv": arxiv.KIND,
    "google_news": google_news.KIND,
    "youtube": youtube.KIND,
    "mastodon": mastodon.KIND,
    "bluesky": bluesky.KIND,
    "reddit": reddit.KIND,
    "sitemap": sitemap.KIND,
    "page": page.KIND,
    "private": private.KIND,
    "bridge": bridge.KIND,
    "imap": imap.KIND,
}
