"""Single HTTP exchanges, over sockets that the guard has passed and that share one deadline.

This sits on httpcore, httpx's transport, which lets the caller open the socket and reads no proxy settings.
"""

import ssl
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

import certifi
import httpcore

from radar_site.core import limits
from radar_site.core.fetch import guard
from radar_site.core.fetch.errors import FetchError, Unreachable
from radar_site.core.fetch.target import Target

CONNECT_SECONDS = 10
MOST_ADDRESSES = 4


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities and certifi's, since some Pythons come with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class Connections(httpcore.NetworkBackend):
    """Keeps connections open between requests. For one thread at a time."""

    def __init__(self, configured: Target | None = None) -> None:
        self.deadline = 0.0
        self._configured = (configured.host, configured.port) if configured else None
        self._has_connected = False
        self._pools: dict[str, httpcore.ConnectionPool] = {}

    def time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise httpcore.TimeoutException
        return left

    def connect_tcp(self, host: str, port: int, *args: Any, **kwargs: Any) -> httpcore.NetworkStream:
        self._has_connected = True
        # The two families take turns, so that a network without working IPv6 still gets through.
        found = guard.permitted_addresses(host, port, configured=(host, port) == self._configured)
        addresses = sorted(found, key=lambda one: [a for a in found if (":" in a) == (":" in one)].index(one))
        addresses = addresses[:MOST_ADDRESSES]
        for address in addresses:
            seconds = min(self.time_left(), CONNECT_SECONDS / len(addresses))
            try:
                return TimedStream(httpcore.SyncBackend().connect_tcp(address, port, seconds), self)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        raise Unreachable(f"Could not connect to {host}. It may be down, or this machine may be offline.")

    def _pool(self, scheme: str) -> httpcore.ConnectionPool:
        if scheme not in self._pools:
            context = tls_context() if scheme == "https" else None
            self._pools[scheme] = httpcore.ConnectionPool(
                context, max_keepalive_connections=2, keepalive_expiry=2, network_backend=self
            )
        return self._pools[scheme]

    @contextmanager
    def exchange(
        self, method: str, target: Target, headers: Iterable[tuple[str, str]], content: bytes | None
    ) -> Iterator[httpcore.Response]:
        url = httpcore.URL(scheme=target.scheme, host=target.host, port=target.port, target=target.path)
        try:
            # Latin-1 gives a validator back byte for byte.
            raw = [(name.encode(), value.encode("latin-1")) for name, value in headers]
            send = partial(self._pool(target.scheme).stream, method, url, headers=raw, content=content)
            with ExitStack() as stack:
                self._has_connected = False
                try:
                    response = stack.enter_context(send())
                except (httpcore.NetworkError, httpcore.RemoteProtocolError):
                    if self._has_connected or method != "GET":
                        raise
                    # The kept connection was closed, or held the rest of a reply that was longer than it said.
                    response = stack.enter_context(send())
                yield response
        except httpcore.TimeoutException as error:
            raise FetchError(f"{target.host} took longer than {limits.REPLY_SECONDS} s to answer.") from error
        except httpcore.ConnectError as error:
            raise Unreachable(_handshake_fault(target.host, error)) from error
        except (httpcore.LocalProtocolError, UnicodeError):
            # The cause would quote the header, which may be a token.
            raise FetchError(f"The request to {target.host} holds a character that HTTP does not allow.") from None
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            raise FetchError(f"{target.host} broke off the connection, or sent something other than HTTP.") from error

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()


def _handshake_fault(host: str, error: httpcore.ConnectError) -> str:
    if error.args and isinstance(cause := error.args[0], ssl.SSLCertVerificationError):
        return f"The certificate of {host} is not trusted: {cause.verify_message.rstrip('.')}."
    return f"Could not make a secure connection to {host}."


class TimedStream(httpcore.NetworkStream):
    """A time limit for each read would let a server drip bytes for ever, so each gets only the time that is left."""

    def __init__(self, stream: httpcore.NetworkStream, owner: Connections) -> None:
        self._stream, self._owner = stream, owner

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._owner.time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._owner.time_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return TimedStream(self._stream.start_tls(ssl_context, server_hostname, self._owner.time_left()), self._owner)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
