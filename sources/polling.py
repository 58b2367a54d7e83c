"""One poll of one source: its requests, its pages, and what went wrong in plain words. It writes nothing."""

import logging
import time
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from http.client import responses
from typing import Any

from django.utils import timezone

from radar_site.core import killswitch
from radar_site.core.errors import RadarError
from radar_site.core.fetch import FetchError, Refused, Reply, Unreachable, fetch, retry_after
from radar_site.core.fetch.crawling import Ask, host_of
from radar_site.core.redaction import redact
from radar_site.core.text import one_line
from sources.identity import digest
from sources.kinds import KINDS, bridge
from sources.models import Source
from sources.values import Item, Kind, Page, Request, Skipped, Unreadable

logger = logging.getLogger("radar")

MOST_PAGES = 10
LONGEST_PAUSE = 10  # Seconds. A scan waits this long for a host, and otherwise comes back to it later.
UNTOLD_WAIT = 60  # After a rate limit that doesn't say how long.
LONGEST_ERROR = 500
VALIDATOR_LIFE = timedelta(days=7)
STATUSES = {
    401: "It needs a login, or refused the one given",
    403: "The site refuses to serve it to Radar",
    404: "Nothing is at this address",
    410: "The site says that it is gone for good",
    429: "The site asks for fewer requests",
}


@dataclass
class Pace:
    """When one host may next be asked."""

    ready_at: float = 0  # By `time.monotonic`.

    @property
    def wait(self) -> float:
        return max(self.ready_at - time.monotonic(), 0)

    def hold(self, seconds: float) -> None:
        self.ready_at = max(self.ready_at, time.monotonic() + seconds)


@dataclass
class Outcome:
    source: Source
    items: list[Item] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)  # Of the source's fields.
    moved_to: str = ""
    error: str = ""
    skipped: bool = False
    gone: bool = False
    is_bridge: bool = False  # Followed as a plain feed, and found to be a bridge.
    unreachable: bool = False

    def fail(self, error: Exception) -> "Outcome":
        self.error = in_plain_words(self.source, error)
        self.skipped, self.unreachable = isinstance(error, Skipped), isinstance(error, Unreachable)
        return self


def kind_of(source: Source) -> Kind:
    if source.kind not in KINDS:
        raise Unreadable(f"Radar has no kind of source called {source.kind!r}.")
    return KINDS[source.kind]


def in_plain_words(source: Source, error: Exception) -> str:
    if not isinstance(error, RadarError):
        logger.error("Reading source %s failed.", source.pk, exc_info=error)
        return f"Radar failed while reading it ({type(error).__name__}). The log has the details."
    kind = KINDS.get(source.kind)
    # The fetcher's own words name the host.
    if kind and kind.secret and not kind.transport and isinstance(error, FetchError):
        if isinstance(error, Refused):
            return "Radar may not connect to its address. If you trust it, add its host to RADAR_ALLOWED_NETWORKS."
        return "Its server could not be reached, or did not give a whole answer within the limits."
    return one_line(redact(str(error)))[:LONGEST_ERROR]


def complaint(kind: Kind, reply: Reply) -> str:
    if kind.explain and (words := kind.explain(reply)):
        return words
    if reply.headers.get("cf-mitigated") == "challenge":
        words = "The site is behind a bot wall that lets only browsers through"
    else:
        words = STATUSES.get(
            reply.status, "The site has a fault" if reply.status >= 500 else "The site did not serve it"
        )
    return f"{words} ({reply.status} {responses.get(reply.status, 'status')})."


def _read(source: Source, kind: Kind, reply: Reply) -> Page:
    if not reply.ok:
        raise Unreadable(complaint(kind, reply))
    return kind.read(source, reply)


def _ask(source: Source, request: Request, pace: Pace) -> Generator[Ask, Reply, Reply]:
    kind = kind_of(source)
    transport = partial(kind.transport, source, request) if kind.transport else None
    try:
        reply = yield Ask(request.url, request.headers, pace.wait, transport)
    finally:
        pace.hold(kind.pause)
    asked = retry_after(reply)
    is_throttled = reply.status == 429 or (reply.status == 403 and b"rate limit" in reply.body[:1000].lower())
    pace.hold(UNTOLD_WAIT if asked is None and is_throttled else asked or 0)
    return reply


def _read_pages(outcome: Outcome, reply: Reply, pace: Pace) -> Generator[Ask, Reply, bool]:
    """Says whether the first page was the only one. What was read stays in `outcome` if a later page fails."""
    source = outcome.source
    for number in range(1, MOST_PAGES + 1):
        page = _read(source, kind_of(source), reply)
        outcome.items += page.items
        if page.cursor is not None:
            source.cursor = outcome.changes["cursor"] = page.cursor
        if page.title and not source.name:
            outcome.changes.setdefault("name", one_line(page.title)[:300])
        if not page.next or number == MOST_PAGES or pace.wait > LONGEST_PAUSE:
            break
        reply = yield from _ask(source, page.next, pace)
    return number == 1 and not page.next


def _links_back(items: list[Item], reply: Reply) -> bool:
    host = host_of(reply.url)
    return any(host in f"{item.url} {item.title} {item.summary}" for item in items)


def _validators(source: Source) -> dict[str, str]:
    """Some servers answer 304 for ever, whatever has changed. So the first poll of each week goes without."""
    then = source.last_success_at or source.created_at
    if len({(moment - source.created_at) // VALIDATOR_LIFE for moment in (then, timezone.now())}) > 1:
        return {}
    known = {"If-None-Match": source.etag, "If-Modified-Since": source.last_modified}
    return {name: value for name, value in known.items() if value}


def _poll(outcome: Outcome, pace: Pace) -> Generator[Ask, Reply, None]:
    source, kind = outcome.source, kind_of(outcome.source)
    request = kind.request(source)
    request_digest = digest(f"{source.kind} {request.url} {source.selector}")
    is_repeat = request_digest == source.request_digest
    headers = request.headers | (_validators(source) if is_repeat else {})
    reply = yield from _ask(source, replace(request, headers=headers), pace)

    outcome.gone = reply.status == 410 and kind.gone_is_final
    if reply.status != 304 or not is_repeat:
        body_digest = digest(reply.body)
        is_unchanged = reply.ok and is_repeat and body_digest == source.body_digest
        # An unchanged first page says nothing of later ones.
        is_whole = is_unchanged or (yield from _read_pages(outcome, reply, pace))
        # Such items would publish the bridge's address. Its own kind knows how to keep that out.
        if source.kind == "feed" and bridge.signs(reply) and _links_back(outcome.items, reply):
            outcome.items, outcome.changes, outcome.is_bridge = [], {}, True
            return
        outcome.changes |= {
            "request_digest": request_digest if is_whole else "",
            "body_digest": body_digest,
            "etag": reply.headers.get("ETag", "")[:1000],
            "last_modified": reply.headers.get("Last-Modified", "")[:100],
        }
    # A login in the address would be lost with it.
    if reply.moved_to and kind.follows_moves and not kind.secret and "@" not in request.url.split("/")[2]:
        outcome.moved_to = reply.moved_to


def poll(source: Source, pace: Pace) -> Generator[Ask, Reply, Outcome]:
    """A part of a crawl's lane. Whatever goes wrong is in the outcome, so that it costs no other source anything."""
    outcome = Outcome(source)
    try:
        yield from _poll(outcome, pace)
    except killswitch.Stopped:
        raise
    except Exception as error:  # noqa: BLE001 - It is logged, and shown on the source.
        outcome.fail(error)
    return outcome


def preview(source: Source) -> Page:
    """The first page of a source that need not be saved."""
    kind = kind_of(source)
    try:
        killswitch.check()
        request = kind.request(source)
        reply = kind.transport(source, request) if kind.transport else fetch(request.url, headers=request.headers)
        return _read(source, kind, reply)
    except FetchError as error:
        raise type(error)(in_plain_words(source, error)) from None
