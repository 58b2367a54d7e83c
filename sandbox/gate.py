"""The only way out of a sandbox: a proxy on Radar's side that reaches the registry, and only during downloads."""

import re
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import SimpleQueue

from radar_site.core import limits
from radar_site.core.fetch import FetchError, permitted_address
from radar_site.core.fetch.target import parse
from sandbox.agent import CHUNK, Frame, in_background

END_OF_HEAD = b"\r\n\r\n"
LONGEST_HEAD = 64 * 1024
CONNECT_SECONDS = 10
REQUEST = re.compile(r"CONNECT (?P<tunnel>\S+) |(?:GET|HEAD) (?P<url>http://\S+) ")
KEEP_ALIVE = re.compile(rb"\r\n(?:proxy-)?connection:[^\r]*", re.IGNORECASE)


class Gate:
    def __init__(self, urls: Iterable[str], send: Callable[[Frame, bytes, int], None]) -> None:
        self._allowed = {(target.host, target.port) for target in map(parse, urls)}
        self._send = send
        self._inboxes: dict[int, SimpleQueue[bytes]] = {}
        self.is_open = True
        self.trouble = ""  # Why the latest request did not get through.

    def close(self) -> None:
        """For good. Connections that are still open end too."""
        self.is_open = False
        for inbox in list(self._inboxes.values()):
            inbox.put(b"")

    def handle(self, kind: int, payload: bytes, channel: int) -> None:
        if not self.is_open:
            return
        if kind == Frame.OPEN:
            self._inboxes[channel] = SimpleQueue()
            in_background(self._serve, channel, self._inboxes[channel])
        elif inbox := self._inboxes.get(channel):
            inbox.put(payload)

    def _serve(self, channel: int, inbox: SimpleQueue[bytes]) -> None:
        try:
            request = b""
            while END_OF_HEAD not in request and len(request) < LONGEST_HEAD:
                if not (data := inbox.get()):
                    return
                request += data
            with self._connect(request) as registry:
                if request.startswith(b"CONNECT"):
                    self._send(Frame.DATA, b"HTTP/1.1 200 OK" + END_OF_HEAD, channel)
                else:  # One request a connection, since the next could be meant for another host.
                    head = KEEP_ALIVE.sub(b"", request.partition(END_OF_HEAD)[0])
                    registry.sendall(head + b"\r\nConnection: close" + END_OF_HEAD)
                self._relay(registry, channel, inbox)
        except (FetchError, OSError) as error:
            self.trouble = str(error) if isinstance(error, FetchError) else "The registry could not be reached."
            self._send(Frame.DATA, b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0" + END_OF_HEAD, channel)
        finally:
            del self._inboxes[channel]
            self._send(Frame.CLOSE, b"", channel)

    def _connect(self, request: bytes) -> socket.socket:
        if not (asked := REQUEST.match(request.decode("latin-1"))):
            raise FetchError("Its installer asked for something other than a download.")
        target = parse(asked["url"] or f"https://{asked['tunnel']}")
        if (target.host, target.port) not in self._allowed:
            raise FetchError(f"It needs a download from {target.host}, and a trial may reach only the registry.")
        address = permitted_address(target.host, target.port, configured=True)
        registry = socket.create_connection((address, target.port), CONNECT_SECONDS)
        registry.settimeout(limits.TRIAL_SECONDS)
        registry.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return registry

    def _relay(self, registry: socket.socket, channel: int, inbox: SimpleQueue[bytes]) -> None:
        def upstream() -> None:
            with suppress(OSError):
                for data in iter(inbox.get, b""):
                    registry.sendall(data)
                registry.shutdown(socket.SHUT_RDWR)

        sender = in_background(upstream)
        with suppress(OSError):
            while data := registry.recv(CHUNK):
                self._send(Frame.DATA, data, channel)
        inbox.put(b"")
        sender.join()
