"""Many requests at once, and one at a time to each host.

A lane is a generator that yields what it wants fetched, and is sent the reply or thrown the error. Lanes run on the
caller's thread, so they may use its database connection and parse one reply at a time. Threads only wait on sockets.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from queue import Empty, SimpleQueue
from tempfile import SpooledTemporaryFile
from typing import IO

from radar_site.core import killswitch, limits
from radar_site.core.fetch.client import download
from radar_site.core.fetch.connection import Connections
from radar_site.core.fetch.errors import FetchError
from radar_site.core.fetch.reply import Reply
from radar_site.core.fetch.target import Target, parse

MOST_LANES = 64
WATCH_SECONDS = 0.1  # Between looks at the kill switch's mirror. Its file is looked at before every request.
IN_MEMORY = limits.MB // 2  # A longer body waits on disk, so that many large replies at once don't add up.


@dataclass(frozen=True, slots=True)
class Ask:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    wait: float = 0  # Seconds to let pass first.
    transport: Callable[[], Reply] | None = None  # Called in place of HTTP. It must not use the database.


Lane = Generator[Ask, Reply, None]
Inbox = SimpleQueue[Ask | None]


def host_of(url: str) -> str:
    """The name by which requests take turns. Empty for an address that cannot be fetched."""
    try:
        return parse(url).authority
    except FetchError:
        return ""


def _with_body(reply: Reply, spool: IO[bytes]) -> Reply:
    spool.seek(0)
    return replace(reply, body=spool.read() or reply.body)


class Crawl:
    def __init__(self) -> None:
        self._lanes: dict[Lane, Inbox] = {}
        self._answers: SimpleQueue[tuple[Lane, Reply | Exception, IO[bytes]]] = SimpleQueue()
        self._turns: dict[str, threading.Lock] = {}
        self._closed = threading.Event()
        self._next_watch = 0.0

    def __len__(self) -> int:
        return len(self._lanes)

    @property
    def room(self) -> int:
        return MOST_LANES - len(self)

    def start(self, lane: Lane) -> None:
        self._lanes[lane] = inbox = SimpleQueue[Ask | None]()
        threading.Thread(target=self._serve, args=(lane, inbox), daemon=True).start()
        self._resume(lane, partial(next, lane))

    def advance(self, seconds: float) -> None:
        """Give one lane its answer, waiting at most this long for one."""
        try:
            lane, answer, spool = self._answers.get(timeout=seconds)
        except Empty:
            self._watch()
            return
        with spool:
            if isinstance(answer, Exception):
                self._resume(lane, partial(lane.throw, answer))
            else:
                self._resume(lane, partial(lane.send, _with_body(answer, spool)))

    def close(self) -> None:
        """Does not wait for requests in flight: they end by their deadline, and nothing follows them."""
        self._closed.set()
        for lane, inbox in self._lanes.items():
            inbox.put(None)
            lane.close()

    def _resume(self, lane: Lane, step: Callable[[], Ask]) -> None:
        try:
            ask = step()
        except StopIteration:
            self._lanes.pop(lane).put(None)
        else:
            self._watch()
            self._lanes[lane].put(ask)

    def _watch(self) -> None:
        if time.monotonic() >= self._next_watch:
            killswitch.check()
            self._next_watch = time.monotonic() + WATCH_SECONDS

    def _check(self) -> None:
        # Threads have no database connection. The caller's thread watches the switch's mirror, and closes the crawl.
        if self._closed.is_set() or killswitch.stop_file().exists():
            raise killswitch.Stopped

    @contextmanager
    def _turn(self, target: Target) -> Iterator[None]:
        # Redirects can lead several lanes to one host.
        with self._turns.setdefault(target.authority, threading.Lock()):
            self._check()
            yield

    def _serve(self, lane: Lane, inbox: Inbox) -> None:
        with closing(Connections()) as connections:
            while ask := inbox.get():
                spool = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - `advance` closes it.
                try:
                    if ask.wait > 0:
                        self._closed.wait(ask.wait)
                    if ask.transport:
                        self._check()
                        self._answers.put((lane, ask.transport(), spool))
                    else:
                        self._answers.put((lane, download(ask.url, ask.headers, connections, self._turn, spool), spool))
                except Exception as error:  # noqa: BLE001 - It is raised again in the lane.
                    self._answers.put((lane, error, spool))


def run_lanes(lanes: Iterable[Lane]) -> None:
    """Run each to its end. Give one lane to each host."""
    waiting = deque(lanes)
    with closing(Crawl()) as crawl:
        while waiting or crawl:
            while waiting and crawl.room:
                crawl.start(waiting.popleft())
            if crawl:
                crawl.advance(1)
