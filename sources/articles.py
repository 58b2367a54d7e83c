"""The text behind a link: an article, a repository's README or a model's card."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from radar_site.core import killswitch, markup
from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply, fetch, github_headers, retry_after
from radar_site.core.fetch.crawling import Ask, Lane, host_of, run_lanes
from sources import extraction, hosts
from sources.feeds.plain import summary_text
from sources.identity import digest, thing_at, web_address
from sources.models import Candidate
from sources.polling import LONGEST_PAUSE, UNTOLD_WAIT, Pace
from sources.values import Item

logger = logging.getLogger("radar")

TEASER = 1_000  # A feed that gives less than this has probably left the rest on the page.
MOST_SECONDS = 120
PATIENCE = 20  # Seconds to wait for a host that a scan is busy with.
README_NAMES = ("README.md", "readme.md", "README.rst", "Readme.md", "README")
# These show a robot nothing but a login or a script.
CLOSED = re.compile(r"(^|\.)(news\.google\.com|x\.com|twitter\.com|bsky\.app|reddit\.com|linkedin\.com)$")
# Their source has already given all that there is to read.
COMPLETE = (Candidate.Kind.RELEASE, Candidate.Kind.VIDEO)


@dataclass(frozen=True, slots=True)
class Wanted:
    candidate: Candidate
    places: list[Ask]  # On one host, likeliest first.
    read: Callable[[Reply], Item]


def _repository_readmes(repo: str, folder: str = "") -> list[Ask]:
    if settings.RADAR_GITHUB_TOKEN:
        headers = {**github_headers(), "Accept": "application/vnd.github.raw+json"}
        return [Ask(f"{settings.RADAR_GITHUB_API_URL}/repos/{repo}/readme{folder}", headers)]
    # The API would allow only sixty an hour.
    return [Ask(f"{settings.RADAR_GITHUB_RAW_URL}/{repo}/HEAD{folder}/{name}") for name in README_NAMES]


def _readmes(url: str) -> list[Ask]:
    """Where the README may be, if the link is to a repository or a model."""
    thing = thing_at(url)
    if thing.kind == Candidate.Kind.REPOSITORY:
        folder = re.search(r"/tree/[^/]+(/.+?)/?$", urlsplit(url).path)
        return _repository_readmes(thing.repo, folder[1] if folder else "")
    if thing.kind == Candidate.Kind.MODEL and thing.package:
        return [Ask(f"{settings.RADAR_HUGGINGFACE_URL}/{thing.package[1]}/resolve/main/README.md")]
    return []


def _text_at(url: str) -> Item:
    for place in _readmes(url):
        if (reply := fetch(place.url, headers=place.headers)).ok:
            thing = thing_at(url)
            return replace(extraction.readme(reply), title=thing.package[1] if thing.package else thing.repo)
        if reply.status != 404:
            break
    if not (reply := fetch(url)).ok:
        raise RadarError(f"{urlsplit(url).hostname} answered with error {reply.status}.")
    return extraction.article(reply)


def read_url(url: str) -> Item:
    """The title and text at any address. Raises `RadarError` if it can't be read."""
    item = _text_at(url := web_address(url))
    opening = next((block for block in item.body.split("\n\n") if block[:1].isalpha()), "")
    summary = item.summary or summary_text(markup.to_html(opening))
    return replace(item, url=url, title=item.title or url, summary=summary)


def _wanted(candidate: Candidate) -> Wanted | None:
    if candidate.facts.get("fetched") or len(candidate.body) >= TEASER or candidate.kind in COMPLETE:
        return None
    if candidate.kind == Candidate.Kind.PAPER and candidate.summary:
        return None
    if places := _readmes(candidate.url):
        return Wanted(candidate, places, extraction.readme)
    if (repo := candidate.facts.get("repo")) and not thing_at(candidate.url).repo:
        return Wanted(candidate, _repository_readmes(repo), extraction.readme)
    if CLOSED.search(urlsplit(candidate.url).hostname or ""):
        return None
    return Wanted(candidate, [Ask(candidate.url)], extraction.article)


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


def _find(wanted: Wanted, pace: Pace) -> Generator[Ask, Reply, Item | None]:
    """None if the host asks for time, and an empty item if it has no text to give."""
    for place in wanted.places:
        reply = yield replace(place, wait=pace.wait)
        pace.hold(retry_after(reply) or (UNTOLD_WAIT if reply.status == 429 else 0))
        if reply.ok:
            return wanted.read(reply)
        if pace.wait:
            return None
        if reply.status != 404:
            break
    return Item(wanted.candidate.url, "")


def _lane(host: str, quiet_until: datetime, queue: list[Wanted], deadline: float) -> Lane:
    pace = Pace()
    pace.hold((quiet_until - timezone.now()).total_seconds())
    for wanted in queue:
        if pace.wait > LONGEST_PAUSE or time.monotonic() > deadline:
            return  # The rest can be asked for again.
        try:
            found = yield from _find(wanted, pace)
        except killswitch.Stopped:
            raise
        except Exception as error:  # One odd page must not cost triage all the others.
            if not isinstance(error, RadarError):
                logger.exception("Reading the text of candidate %s failed.", wanted.candidate.pk)
            found = Item(wanted.candidate.url, "")
        if pace.wait:
            hosts.keep_quiet(host, timezone.now() + timedelta(seconds=pace.wait))
        if found:
            _keep(wanted.candidate, found)


def fill_bodies(candidates: Iterable[Candidate]) -> None:
    """Fetch each one's text, once, taking turns with scans for its host. One that fails keeps what it had."""
    waiting: dict[str, list[Wanted]] = defaultdict(list)
    for wanted in filter(None, map(_wanted, candidates)):
        waiting[digest(host_of(wanted.places[0].url))].append(wanted)
    if not waiting:
        return
    started = time.monotonic()
    hosts.register(waiting)
    with hosts.claimant() as claimant:
        while True:
            hosts.free_abandoned()
            won = hosts.claim(list(waiting), claimant)
            run_lanes(_lane(host, quiet, waiting.pop(host), started + MOST_SECONDS) for host, quiet in won.items())
            hosts.release(won, claimant)
            if not waiting or time.monotonic() > started + PATIENCE:
                return
            killswitch.check()
            time.sleep(0.25)
