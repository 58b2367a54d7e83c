"""Receive a reply's body without ever holding more of it than the limit."""

import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import IO

from radar_site.core import limits
from radar_site.core.fetch.errors import FetchError

PIECE = 256 * 1024


def too_large() -> FetchError:
    return FetchError(f"The reply is larger than the limit of {limits.REPLY_BYTES // limits.MB} MB.")


def _capped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limits.REPLY_BYTES:
            raise too_large()
        yield chunk


def _window(first_byte: int) -> int:
    # Servers send "deflate" both with zlib's header and bare.
    has_header = first_byte == 0x1F or first_byte & 0x0F == zlib.DEFLATED
    return zlib.MAX_WBITS | 32 if has_header else -zlib.MAX_WBITS


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    stream = None
    for chunk in chunks:
        while chunk:
            if stream is not None and stream.eof and chunk[0] != 0x1F:
                return  # Padding, not a further gzip member.
            if stream is None or stream.eof:
                stream = zlib.decompressobj(_window(chunk[0]))
            yield stream.decompress(chunk, PIECE)
            chunk = stream.unused_data if stream.eof else stream.unconsumed_tail
    if stream is not None:
        yield stream.flush()
        if not stream.eof:
            raise zlib.error("cut short")


def receive(chunks: Iterable[bytes], encodings: str, into: IO[bytes]) -> None:
    # Other values are mistakes such as "UTF-8": no other compression was offered.
    layers = [name for name in encodings.lower().replace(",", " ").split() if name in ("gzip", "x-gzip", "deflate")]
    if len(layers) > 2:
        raise FetchError("The reply is compressed too many times over.")
    chunks = _capped(chunks)
    for _ in layers:
        chunks = _capped(_inflated(chunks))
    try:
        for chunk in chunks:
            into.write(chunk)
    except zlib.error as error:
        raise FetchError("The reply's compression is damaged.") from error


def unpacked(data: bytes) -> bytes:
    """What a .gz file holds, within a reply's limit. Anything else is returned as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    receive([data], "gzip", held := BytesIO())
    return held.getvalue()
