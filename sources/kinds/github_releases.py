"""A repository's releases: from the REST API with a token, else from the Atom feed, which has no hourly limit."""

import re
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import SplitResult, quote

from django.conf import settings

from radar_site.core import markup
from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply, github_headers
from radar_site.core.github import repository_of
from sources.feeds.plain import summary_text
from sources.identity import thing_at
from sources.kinds import feed, github, html, paging
from sources.kinds.replies import each, entries, moment, required, text
from sources.models import Source
from sources.values import Item, Kind, Page, Request

PAGE_SIZE = 20
MOST_PAGES = 5
# The feed has no flag for this.
PRERELEASE = re.compile(r"\d[._-]?(alpha|beta|rc|dev|pre|preview|nightly|canary|next|[ab]\d)(?![a-z])", re.IGNORECASE)


def clean(target: str) -> str:
    typed = target.strip()
    if repo := repository_of(typed) or repository_of(f"https://github.com/{typed.lstrip('/')}"):
        return repo.lower()
    raise RadarError("Give the repository as owner/name, such as astral-sh/uv.")


def recognise(url: SplitResult) -> str | None:
    # The feeds of a repository's commits or tags are feeds like any other.
    other_feed = re.fullmatch(r"/[^/]+/[^/]+/(?!releases\.atom).+\.(atom|xml|rss|json)", url.path)
    return None if other_feed else repository_of(url.geturl()) or None


def request(source: Source) -> Request:
    if settings.RADAR_GITHUB_TOKEN:
        url = f"{settings.RADAR_GITHUB_API_URL}/repos/{source.target}/releases?per_page={PAGE_SIZE}"
        return Request(url, github_headers())
    return Request(f"{settings.RADAR_GITHUB_URL}/{source.target}/releases.atom")


def _title(repo: str, tag: str, name: str) -> str:
    """The tool and its version, since a release's own name is often only one of them, or neither."""
    tool = repo.partition("/")[2]
    name = name if tag.removeprefix("v") in name else f"{tag}: {name}" if name else tag
    return name if tool.lower() in name.lower() else f"{tool} {name}"


def _release(repo: str, tag: str, name: str, notes: str, when: datetime | None, *, prerelease: bool) -> Item:
    return Item(
        url=f"https://github.com/{repo}/releases/tag/{quote(tag)}",
        title=_title(repo, tag, name),
        summary=summary_text(markup.to_html(re.sub(r"(?s)<!--.*?-->|</?[a-z][^<>]*>", "", notes[:4000]))),
        body=notes.replace("\r\n", "\n"),
        published=when,
        facts={"repo": repo, "version": tag, "prerelease": prerelease},
    )


def _from_api(repo: str, release: dict) -> Item | None:
    if release.get("draft"):
        return None
    item = _release(
        repo,
        required(release["tag_name"]),
        text(release.get("name")),
        text(release.get("body")),
        moment(release.get("published_at") or release.get("created_at")),
        prerelease=release.get("prerelease") is True,
    )
    item.url = text(release.get("html_url")) or item.url
    return item


def _from_feed(repo: str, entry: Item) -> Item:
    # The title need not be the tag, but the id always ends in it.
    tag = thing_at(entry.url).version or entry.guid.split("/", 2)[-1]
    notes = html.as_markdown(entry.html).removeprefix("No content.")
    item = _release(repo, required(tag), entry.title, notes, entry.published, prerelease=bool(PRERELEASE.search(tag)))
    item.url = entry.url if repository_of(entry.url) else item.url
    return item


def read(source: Source, reply: Reply) -> Page:
    if not settings.RADAR_GITHUB_TOKEN:
        items = each(feed.read(source, reply).items, "GitHub", partial(_from_feed, source.target))
        return Page(items, cursor=paging.caught_up())
    items = each(entries(reply, "GitHub")[0], "GitHub", partial(_from_api, source.target))
    # After a long sleep, read back to the last poll: the release that breaks things may be on the second page.
    read_at = paging.last_read(source)
    following = github.next_page(reply) if read_at and paging.all_after(items, read_at - timedelta(days=1)) else None
    if following and paging.number(reply.url, "page", 1) < MOST_PAGES:
        return Page(items, next=following)
    return Page(items, cursor=paging.caught_up())


KIND = Kind(
    "GitHub releases",
    request,
    read,
    explain=github.explain,
    hint="A repository, as owner/name.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"https://github.com/{target}/releases.atom",
)
