"""Scan generated feeds from slow loopback hosts, beside newsboat if it is installed. Needs Linux's 127.0.0.0/8.

`python -m benchmarks.scan` takes 500 feeds and then 5,000; other counts can be given as arguments.
"""

import asyncio
import multiprocessing
import random
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from multiprocessing.synchronize import Event
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.harness import radar, report, scratch_home, seconds

FEEDS_A_HOST = 10
ENTRIES = 50
DELAY = 0.1
TEMPLATES = 40
NUMBER = b"@feed@"


def template(seed: int) -> bytes:
    """RSS or Atom with a post every five days. Half carry whole articles, and one in ten is ill-formed."""
    chance = random.Random(seed)
    vocabulary = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(2000)]

    def words(count: int) -> str:
        return " ".join(chance.choices(vocabulary, k=count))

    entries = []
    for n in range(ENTRIES):
        link, title = f"https://site{NUMBER.decode()}.example/posts/{n}", words(8) + " R&D" * (seed % 10 == 9)
        date = datetime.now(UTC) - timedelta(days=5 * n + chance.uniform(0, 5))
        text = escape("".join(f'<p>{words(50)} <a href="/">{words(2)}</a></p>' for _ in range(1 + seed // 2 % 2 * 9)))
        entries.append(
            f"<item><title>{title}</title><link>{link}</link><guid>{link}</guid>"
            f"<pubDate>{format_datetime(date)}</pubDate><description>{text}</description></item>"
            if seed % 2 == 0
            else f'<entry><title>{title}</title><link href="{link}"/><id>{link}</id>'
            f'<updated>{date.isoformat(timespec="seconds")}</updated><content type="html">{text}</content></entry>'
        )
    if seed % 2 == 0:
        return f'<rss version="2.0"><channel><title>Blog</title>{"".join(entries)}</channel></rss>'.encode()
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title>{"".join(entries)}</feed>'.encode()


async def answer(templates: list[bytes], reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while request := await reader.readuntil(b"\r\n\r\n"):
            await asyncio.sleep(DELAY)
            number = re.findall(rb"GET /(\d+)", request)[0]
            status, body = b"304 Not Modified", b""
            if b"if-none-match" not in request.lower():
                status, body = b"200 OK", templates[int(number) % TEMPLATES].replace(NUMBER, number)
            writer.write(b'HTTP/1.1 %s\r\nETag: "1"\r\nContent-Length: %d\r\n\r\n%s' % (status, len(body), body))
            await writer.drain()
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


def serve(hosts: list[str], port: int, ready: Event) -> None:
    async def run() -> None:
        server = await asyncio.start_server(partial(answer, [template(n) for n in range(TEMPLATES)]), hosts, port)
        ready.set()
        await server.serve_forever()

    asyncio.run(run())


def newsboat(home: Path, urls: list[str]) -> tuple[float, float]:
    """Its seconds on new feeds and on unchanged ones. It sends validators only from its third reload."""
    (home / "urls").write_text("\n".join(urls))
    (home / "config").write_text("reload-threads 16\n")
    command = ["newsboat", "-u", "urls", "-c", "cache.db", "-C", "config", "-x", "reload"]
    reload = partial(subprocess.run, command, cwd=home, env={"HOME": str(home)}, check=True)
    new, _, unchanged = (seconds(reload) for _ in range(3))
    return new, unchanged


def measure(feeds: int, *, compare: bool) -> float:
    hosts = [f"127.0.{1 + n // 250}.{1 + n % 250}" for n in range(max(feeds // FEEDS_A_HOST, 1))]
    with socket.create_server((hosts[0], 0)) as probe:
        port = probe.getsockname()[1]
    ready = multiprocessing.Event()
    server = multiprocessing.Process(target=serve, args=(hosts, port, ready), daemon=True)
    server.start()
    ready.wait()

    home, urls = scratch_home(), [f"http://{hosts[n % len(hosts)]}:{port}/{n}" for n in range(feeds)]
    (home / "feeds.opml").write_text("".join(f'<outline text="Blog" xmlUrl="{url}"/>' for url in urls))
    radar("sources", "add", home / "feeds.opml")
    (new, memory), (unchanged, _) = radar("scan", "--all"), radar("scan", "--all")
    stored = stored_entries(home)
    if stored != feeds * ENTRIES:
        raise SystemExit(f"Only {stored:,} of {feeds * ENTRIES:,} entries were stored.")
    report(f"{feeds:,} new feeds ({stored:,} entries)", new, "s")
    report(f"{feeds:,} unchanged feeds", unchanged, "s")
    report(f"{feeds:,} new feeds, peak memory of the larger process", memory, "MB", at_most=250)
    if compare and shutil.which("newsboat"):
        peer_new, peer_unchanged = newsboat(home, urls)
        report("Speed beside newsboat, new", peer_new / new, "x", at_least=2)
        report("Speed beside newsboat, unchanged", peer_unchanged / unchanged, "x", at_least=6)
    server.terminate()
    return new


def stored_entries(home: Path) -> int:
    with closing(sqlite3.connect(home / "radar.sqlite3")) as database:
        return int(database.execute("SELECT count(*) FROM sources_candidate").fetchone()[0])


def main() -> None:
    first, *others = [int(count) for count in sys.argv[1:]] or [500, 5000]
    base = measure(first, compare=True)
    for feeds in others:
        report(
            f"Time of {feeds:,} over that of {first:,}",
            measure(feeds, compare=False) / base,
            "x",
            at_most=feeds / first,
        )


if __name__ == "__main__":
    main()
