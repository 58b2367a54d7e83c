"""Hacker News, through Algolia's search."""

import re
from datetime import timedelta
from functools import partial
from urllib.parse import SplitResult, urlencode

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources.feeds.plain import summary_text
from sources.identity import thing_at
from sources.kinds import paging
from sources.kinds.replies import count, each, entries, known, moment, required, text
from sources.models import Source
from sources.values import Item, Kind, Page, Request

SERVICE = "Hacker News search"
PAGE_SIZE = 100
MOST_PAGES = 10  # The service stops at 1,000 hits.
GAP_HITS = 30
SHORT_WORD = 5
POINTS = re.compile(r"\bpoints(?::|:?(>=?))(\d{1,6})\b")
TAG = re.compile(r"\btag:(\w+)")
TAGS = ("story", "show_hn", "ask_hn", "launch_hn", "front_page")
LISTS = {"/show": "tag:show_hn", "/shownew": "tag:show_hn", "/ask": "tag:ask_hn", "/launches": "tag:launch_hn"}


def _words(target: str) -> str:
    # Every word is required anyway, and AND would be one more.
    return " ".join(word for word in TAG.sub("", POINTS.sub("", target)).split() if word != "AND")


def _least_points(target: str) -> int:
    found = POINTS.search(target)
    return int(found[2]) + (found[1] == ">") if found else 0


def clean(target: str) -> str:
    if not target.strip():
        raise RadarError("Give words to search Hacker News for, such as: MCP points:>20")
    if {"OR", "NOT"} & set(target.split()):
        raise RadarError("Hacker News search has no OR or NOT. Add a source for each search, or leave out a -word.")
    if set(TAG.findall(target)) - set(TAGS):
        raise RadarError(f"Hacker News has these tags: {', '.join(TAGS)}.")
    return " ".join(target.split())


def recognise(url: SplitResult) -> str | None:
    if url.hostname == "hn.algolia.com":
        return paging.parameter(url.geturl(), "query") or paging.parameter(url.geturl(), "q") or None
    return LISTS.get(url.path) if url.hostname == "news.ycombinator.com" else None


def request(source: Source) -> Request:
    tags = ",".join(TAG.findall(source.target)) or "story"
    query = {"query": _words(source.target), "tags": f"({tags})" if "," in tags else tags}  # Brackets mean any of them.
    if paging.hunts_gap(source):
        return Request(paging.with_query(f"{settings.RADAR_HN_API_URL}/api/v1/search", **query, hitsPerPage=GAP_HITS))
    # A story needs a day or two to gather the points that are asked for.
    since = paging.since(source, timedelta(hours=48 if _least_points(source.target) else 3))
    url = f"{settings.RADAR_HN_API_URL}/api/v1/search_by_date"
    newer = f"created_at_i>{since.timestamp():.0f}"
    return Request(paging.with_query(url, **query, numericFilters=newer, hitsPerPage=PAGE_SIZE, page=0))


def _item(target: str, hit: dict) -> Item | None:
    points = count(hit.get("points"))
    item = Item(
        url=text(hit.get("url")) or f"https://news.ycombinator.com/item?id={int(hit['objectID'])}",
        title=required(hit["title"]),
        summary=summary_text(text(hit.get("story_text"))),
        published=moment(hit.get("created_at")),
        facts=known(points=points, comments=count(hit.get("num_comments"))),
    )
    # Both filters are ours: the service has refused `points>N`, and it takes "MCP" for a typo of "MVP".
    short = [word for word in re.findall(r"(?<![\w-])\w+", _words(target)) if len(word) <= SHORT_WORD]
    said = f"{item.title} {item.url} {item.summary}"
    matches = all(re.search(rf"(?<![^\W_]){re.escape(word)}", said, re.IGNORECASE) for word in short)
    return item if matches and (points or 0) >= _least_points(target) else None


def read(source: Source, reply: Reply) -> Page:
    hits, document = entries(reply, SERVICE, "hits")
    # A link that was submitted twice is one thing, and its best showing counts.
    stories = sorted(each(hits, SERVICE, partial(_item, source.target)), key=lambda item: item.facts.get("points", 0))
    items = list({thing_at(item.url).name: item for item in stories}.values())
    items.sort(key=lambda item: str(item.published), reverse=True)
    following = paging.number(reply.url, "page") + 1
    if hits and not paging.hunts_gap(source) and following < min(count(document.get("nbPages")) or 0, MOST_PAGES):
        return Page(items, next=Request(paging.with_query(reply.url, page=following)))
    return Page(items, cursor=paging.caught_up())


KIND = Kind(
    "Hacker News search",
    request,
    read,
    hint="Words to search for. Add points:>20 or tag:show_hn to narrow it.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"https://hn.algolia.com/?{urlencode({'query': target})}",
)
