"""The text behind a link: an article, a repository's README or a model's card."""

import logging
import re
import time
import warnings
from collections.abc import Iterable
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from radar_site.core import killswitch, markup
from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply, fetch, github_headers, retry_after
from radar_site.core.fetch.crawling import Ask, Lane, host_of, run_lanes
from radar_site.core.text import one_line, printable
from sources.feeds.plain import summary_text
from sources.identity import thing_at
from sources.kinds import html
from sources.kinds.replies import moment
from sources.models import Candidate
from sources.values import Item

logger = logging.getLogger("radar")

LONGEST_BODY = 40_000
TEASER = 1_000  # A feed that gives less than this has probably left the rest on the page.
MOST_SECONDS = 120
README_NAMES = ("README.md", "readme.md", "README.rst", "Readme.md", "README")
FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\s*", re.DOTALL)
# These show a robot nothing but a login or a script.
CLOSED = re.compile(r"(^|\.)(news\.google\.com|x\.com|twitter\.com|bsky\.app|reddit\.com|linkedin\.com)$")
# Their source has already given all that there is to read.
COMPLETE = (Candidate.Kind.RELEASE, Candidate.Kind.VIDEO)


def _readme_asks(repo: str, folder: str = "") -> list[Ask]:
    if settings.RADAR_GITHUB_TOKEN:
        headers = {**github_headers(), "Accept": "application/vnd.github.raw+json"}
        return [Ask(f"{settings.RADAR_GITHUB_API_URL}/repos/{repo}/readme{folder}", headers)]
    # The API would allow only sixty an hour.
    return [Ask(f"{settings.RADAR_GITHUB_RAW_URL}/{repo}/HEAD{folder}/{name}") for name in README_NAMES]


def _markdown_asks(url: str) -> list[Ask]:
    """Where the README of a repository or a model may be, likeliest first."""
    thing = thing_at(url)
    if thing.kind == Candidate.Kind.REPOSITORY:
        folder = re.search(r"/tree/[^/]+(/.+?)/?$", urlsplit(url).path)
        return _readme_asks(thing.repo, folder[1] if folder else "")
    if thing.kind == Candidate.Kind.MODEL and thing.package:
        return [Ask(f"{settings.RADAR_HUGGINGFACE_URL}/{thing.package[1]}/resolve/main/README.md")]
    return []


def _markdown(reply: Reply) -> str:
    return printable(FRONT_MATTER.sub("", reply.text))[:LONGEST_BODY].strip()


def _first_markdown(asks: list[Ask]) -> str:
    for ask in asks:
        if (reply := fetch(ask.url, headers=ask.headers)).status != 404:
            return _markdown(reply) if reply.ok else ""
    return ""


def readme(repo: str) -> str:
    """Empty if the repository has none, or GitHub won't send it. Raises `FetchError` if GitHub can't be reached."""
    return _first_markdown(_readme_asks(repo))


def _article(reply: Reply) -> Item:
    with warnings.catch_warnings(action="ignore"):  # It warns on import that urllib3 has no SOCKS support.
        import trafilatura

    kind = reply.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    if kind in ("text/plain", "text/markdown"):
        return Item(reply.url, "", body=_markdown(reply))
    if "html" not in kind and not reply.body.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return Item(reply.url, "")
    page = html.document(reply)

    def meta(name: str) -> str:
        found = page.css_first(f'meta[property="{name}"], meta[name="{name}"]')
        return one_line(found.attributes.get("content") or "") if found else ""

    # Links and code are kept, as they tell which package an article is about.
    body = trafilatura.extract(
        page.html or "", reply.url, output_format="markdown", include_links=True, include_comments=False, fast=True
    )
    return Item(
        url=reply.url,
        title=meta("og:title") or html.title_of(page),
        summary=meta("og:description") or meta("description"),
        body=printable(body or "")[:LONGEST_BODY],
        published=moment(meta("article:published_time")),
    )


def read_url(url: str) -> Item:
    """The title and text at any address. Raises `RadarError` if it can't be read."""
    thing = thing_at(url := html.web_address(url))
    if body := _first_markdown(_markdown_asks(url)):
        item = Item(url, thing.package[1] if thing.package else thing.repo, body=body)
    elif (reply := fetch(url)).ok:
        item = _article(reply)
    else:
        raise RadarError(f"{urlsplit(url).hostname} answered with error {reply.status}.")
    prose = (block for block in item.body.split("\n\n") if block[:1].isalpha())
    item.url, item.title, item.summary = (
        url,
        item.title or url,
        item.summary or summary_text(markup.to_html(next(prose, ""))),
    )
    return item


def _plan(candidate: Candidate) -> tuple[list[Ask], bool]:
    """What to ask for, and whether the answer is Markdown."""
    if candidate.facts.get("fetched") or len(candidate.body) >= TEASER or candidate.kind in COMPLETE:
        return [], False
    if candidate.kind == Candidate.Kind.PAPER and candidate.summary:
        return [], False
    if asks := _markdown_asks(candidate.url):
        return asks, True
    if (repo := candidate.facts.get("repo")) and not thing_at(candidate.url).repo:
        return _readme_asks(repo), True
    return ([] if CLOSED.search(urlsplit(candidate.url).hostname or "") else [Ask(candidate.url)]), False


def _keep(candidate: Candidate, found: Item) -> None:
    with transaction.atomic():
        # A scan may have added facts since this candidate was loaded.
        row = Candidate.objects.select_for_update().filter(pk=candidate.pk)
        facts = {**(row.values_list("facts", flat=True).first() or {}), "fetched": True}
        if found.title and facts.pop("guessed_title", False):
            candidate.title = found.title
        candidate.facts, candidate.summary = facts, candidate.summary or found.summary
        candidate.body = max(candidate.body, found.body, key=len)
        row.update(title=candidate.title, summary=candidate.summary, body=candidate.body, facts=facts)


def _lane(plans: list[tuple[Candidate, list[Ask], bool]], deadline: float) -> Lane:
    for candidate, asks, is_markdown in plans:
        if time.monotonic() > deadline:
            return
        found = Item(candidate.url, "")
        try:
            for ask in asks:
                if (reply := (yield ask)).status != 404:
                    break
            if reply.status == 429 or (not reply.ok and retry_after(reply)):
                return  # The rest of this host's pages wait for another day.
            if reply.ok:
                found = Item(candidate.url, "", body=_markdown(reply)) if is_markdown else _article(reply)
        except killswitch.Stopped:
            raise
        except RadarError:
            pass
        except Exception:  # One odd page must not cost triage all the others.
            logger.exception("Reading the text of candidate %s failed.", candidate.pk)
        _keep(candidate, found)


def fill_bodies(candidates: Iterable[Candidate]) -> None:
    """Fetch each one's text, once, with one request at a time to each host. One that fails keeps what it had."""
    by_host: dict[str, list[tuple[Candidate, list[Ask], bool]]] = {}
    for candidate in candidates:
        asks, is_markdown = _plan(candidate)
        if asks:
            by_host.setdefault(host_of(asks[0].url), []).append((candidate, asks, is_markdown))
    deadline = time.monotonic() + MOST_SECONDS
    run_lanes(_lane(plans, deadline) for plans in by_host.values())
