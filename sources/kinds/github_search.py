"""Young repositories that match a search, as they gather stars."""

import re
from datetime import timedelta
from urllib.parse import SplitResult, urlencode

from django.conf import settings
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply, github_headers
from radar_site.core.github import OWN_PAGES
from sources.kinds import github, paging
from sources.kinds.replies import count, each, entries, headline, known, moment, required, text
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Unreadable

SERVICE = "GitHub's search"
YOUNG = timedelta(days=180)
LEAST_STARS = 10
PAGE_SIZE = 100
MOST_PAGES = 3  # Without a token there are ten searches a minute for all sources.
GAP_HITS = 30
QUALIFIER = re.compile(r"(?<!\S)-?(\w+):\S+")
OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")


def clean(target: str) -> str:
    query = " ".join(target.split())
    if not query:
        raise RadarError("Give words to search GitHub for, such as: topic:mcp-server")
    if len(OPERATOR.sub("", QUALIFIER.sub("", query)).strip()) > 256 or len(OPERATOR.findall(query)) > 5:
        raise RadarError("GitHub takes searches of up to 256 characters, with at most five of AND, OR and NOT.")
    return query


def recognise(url: SplitResult) -> str | None:
    if url.hostname not in github.HOSTS:
        return None
    match url.path.strip("/").split("/"):
        case ["search"]:
            return paging.parameter(url.geturl(), "q") or None
        case ["topics", topic]:
            return f"topic:{topic}"
        case [owner] | ["orgs", owner, *_] if re.fullmatch(r"[\w-]+", owner) and not OWN_PAGES.fullmatch(owner):
            return f"user:{owner}"
    return None


def request(source: Source) -> Request:
    given = set(QUALIFIER.findall(source.target))
    defaults = {"archived": "false"}
    if not given & {"user", "org"}:
        defaults["stars"] = f">={LEAST_STARS}"
    if not paging.hunts_gap(source):
        defaults["created"] = f">{timezone.now() - YOUNG:%Y-%m-%d}"
    query = " ".join([source.target, *(f"{name}:{value}" for name, value in defaults.items() if name not in given)])
    size = GAP_HITS if paging.hunts_gap(source) else PAGE_SIZE
    url = f"{settings.RADAR_GITHUB_API_URL}/search/repositories"
    return Request(paging.with_query(url, q=query, sort="stars", order="desc", per_page=size), github_headers())


def _item(repository: dict) -> Item:
    name, description = required(repository["full_name"]), text(repository.get("description"))
    topics = ", ".join(filter(None, map(text, repository.get("topics") or [])))
    licence = text((repository.get("license") or {}).get("spdx_id"))
    return Item(
        url=required(repository["html_url"]),
        title=f"{name}: {headline(description)}" if description else name,
        summary=f"{description} (Topics: {topics})".strip() if topics else description,
        published=moment(repository.get("created_at")),
        facts=known(
            repo=name,
            stars=count(repository.get("stargazers_count")),
            archived=repository.get("archived") is True,
            license=licence.replace("NOASSERTION", ""),
            created=text(repository.get("created_at")),
        ),
    )


def read(source: Source, reply: Reply) -> Page:
    found, document = entries(reply, SERVICE, "items")
    incomplete = document.get("incomplete_results") is True
    if incomplete and not found:
        raise Unreadable("GitHub's search ran out of time. Radar will try again by itself.")
    items = each(found, SERVICE, _item)
    if paging.last_read(source):
        # A repository is news on the day it first makes the list, which can be months after it was created.
        for item in items:
            item.published = None
    more = found and not paging.hunts_gap(source) and paging.number(reply.url, "page", 1) < MOST_PAGES
    if more and (following := github.next_page(reply)):
        return Page(items, next=following)
    return Page(items, cursor=None if incomplete and paging.hunts_gap(source) else paging.caught_up())


KIND = Kind(
    "GitHub search",
    request,
    read,
    pause=2,  # Thirty searches a minute. Past the lower limit for those with no token, GitHub says how long to wait.
    explain=github.explain,
    hint="A repository search, such as topic:mcp-server or browser automation language:python.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"https://github.com/search?{urlencode({'q': target, 'type': 'repositories'})}",
)
