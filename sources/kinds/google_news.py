"""A Google News search. Radar never adds one by itself: Google allows the feed for personal reading only."""

from urllib.parse import SplitResult, urlencode

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.kinds import feed, paging
from sources.models import Source
from sources.values import Item, Kind, Page, Request

EDITION = {"hl": "en-US", "gl": "US", "ceid": "US:en"}


def clean(target: str) -> str:
    if not target.strip():
        raise RadarError("Give words to search Google News for.")
    return " ".join(target.split())


def recognise(url: SplitResult) -> str | None:
    if url.hostname != "news.google.com" or url.path not in ("/search", "/rss/search"):
        return None
    query, edition = (paging.parameter(url.geturl(), name) for name in ("q", "ceid"))
    return (f"{query} edition:{edition}" if query and edition not in ("", EDITION["ceid"]) else query) or None


def _address(base: str, target: str) -> str:
    words, _, edition = target.partition(" edition:")
    country, _, language = edition.partition(":")
    chosen = {"hl": language, "gl": country, "ceid": edition} if language else EDITION
    return f"{base}/rss/search?{urlencode({'q': words, **chosen})}"


def request(source: Source) -> Request:
    recent = "" if "when:" in source.target else "when:7d "
    return Request(_address(settings.RADAR_GOOGLE_NEWS_URL, recent + source.target))


def read(source: Source, reply: Reply) -> Page:
    """Google's links can't be resolved, and one article can have several, so it is known by title and publisher."""
    articles: dict[tuple[str, str], Item] = {}
    for entry in feed.read(source, reply).items:
        publisher = entry.facts.get("publisher", "")
        title = entry.title.removesuffix(f" - {publisher}")
        # Its description only repeats the title.
        articles.setdefault(
            (title.casefold(), publisher), Item(entry.url, title, published=entry.published, facts=entry.facts)
        )
    return Page(list(articles.values()))


KIND = Kind(
    "Google News search",
    request,
    read,
    hint="Words to search for. Google allows this feed for personal, non-commercial reading only.",
    clean=clean,
    recognise=recognise,
    address=lambda target: _address("https://news.google.com", target),
)
