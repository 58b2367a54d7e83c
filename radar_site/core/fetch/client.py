"""A request, followed through its redirects."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import replace
from io import BytesIO
from json import dumps
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import quote, urljoin

from django.conf import settings

from radar_site.core import killswitch, limits
from radar_site.core.fetch import body
from radar_site.core.fetch.errors import FetchError, Unreachable
from radar_site.core.fetch.reply import Reply
from radar_site.core.fetch.target import UNESCAPED, Target, parse

if TYPE_CHECKING:
    from radar_site.core.fetch.connection import Connections

MOST_REDIRECTS = 10
USUAL_HEADERS = {
    "User-Agent": "Radar/0.1 (self-hosted feed reader)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate",
}
# Any other header may be a credential, so it stays with the origin that it was meant for.
HARMLESS_HEADERS = {*USUAL_HEADERS, "If-None-Match", "If-Modified-Since"}
PERMANENT = (301, 308)

# Entered around each hop. It may wait, or raise to stop the request.
Turn = Callable[[Target], AbstractContextManager[object]]


def github_headers() -> dict[str, str]:
    headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
    if settings.RADAR_GITHUB_TOKEN:
        headers["Authorization"] = f"Bearer {settings.RADAR_GITHUB_TOKEN}"
    return headers


def _redirect(reply: Reply, method: str, target: Target) -> str | None:
    if reply.status not in (301, 302, 303, 307, 308) or not (location := reply.headers.get("Location")):
        return None
    try:
        url = urljoin(reply.url, quote(location, safe=UNESCAPED + "#", encoding="latin-1"))
    except ValueError as error:
        raise FetchError(f"{target.host} redirected to an address that is not valid.") from error
    # A POST that turned into a GET would look delivered, and its body is not for another origin.
    if method in ("GET", "HEAD") or (reply.status in (307, 308) and target.trusts(parse(url))):
        return url
    return None


def _joined(raw: list[tuple[bytes, bytes]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in raw:
        name, value = raw_name.decode("latin-1").lower(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if headers.get(name, value) != value else value
    return headers


@contextmanager
def _after_redirect() -> Iterator[None]:
    """`Unreachable` speaks of the host that was asked for, and that one has answered."""
    try:
        yield
    except Unreachable as error:
        raise FetchError(str(error)) from error


def download(
    url: str,
    headers: Mapping[str, str],
    connections: "Connections",
    turn: Turn,
    into: IO[bytes],
    method: str = "GET",
    content: bytes | None = None,
    follow: bool = True,
) -> Reply:
    """The reply without its body, which is written to `into`."""
    target, seconds_left = parse(url), float(limits.REPLY_SECONDS)
    sent = USUAL_HEADERS | {name.title(): value for name, value in headers.items()}
    moved_to, permanent = None, True
    for hop in range(MOST_REDIRECTS + 1):
        if target.login:
            sent.setdefault("Authorization", target.login)
        with turn(target), _after_redirect() if hop else nullcontext():
            connections.deadline = time.monotonic() + seconds_left
            with connections.exchange(method, target, {"Host": target.authority, **sent}.items(), content) as response:
                reply = Reply(url, response.status, _joined(response.headers), moved_to=moved_to)
                if not (onward := _redirect(reply, method, target) if follow else None):
                    length = reply.headers.get("Content-Length", "")
                    if method != "HEAD" and length.isdecimal() and int(length) > limits.REPLY_BYTES:
                        raise body.too_large()
                    body.receive(response.iter_stream(), reply.headers.get("Content-Encoding", ""), into)
                    return reply
            seconds_left = connections.deadline - time.monotonic()
        url, previous, target = onward, target, parse(onward)
        if not previous.trusts(target):
            sent = {name: value for name, value in sent.items() if name in HARMLESS_HEADERS}
        if permanent := permanent and reply.status in PERMANENT:
            moved_to = url
    raise FetchError(f"{target.host} redirected more than {MOST_REDIRECTS} times.")


def _unless_stopped(target: Target) -> AbstractContextManager[None]:
    killswitch.check()
    return nullcontext()


def fetch(
    url: str,
    *,
    method: str = "GET",
    headers: Mapping[str, str] | None = None,
    json: Any = None,
    content: bytes | None = None,
    follow: bool = True,
    configured: bool = False,
) -> Reply:
    """Make one request. Every HTTP status is returned; network faults and passed limits raise `FetchError`.

    `configured` says that the URL's host is from the user's own settings. It does not extend to redirects elsewhere.
    """
    from radar_site.core.fetch.connection import Connections  # Commands that only read start without httpcore.

    if json is not None:
        content, headers = dumps(json).encode(), {"Content-Type": "application/json", **(headers or {})}
    received = BytesIO()
    with closing(Connections(parse(url) if configured else None)) as connections:
        reply = download(url, headers or {}, connections, _unless_stopped, received, method.upper(), content, follow)
    return replace(reply, body=received.getvalue())
