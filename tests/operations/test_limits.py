"""Each limit that the manual promises, tried on the installed program under a cap on its memory and processor time."""

import resource
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import zlib
from contextlib import suppress
from functools import partial

import psutil
import pytest

from radar_site.core import limits
from tests.loopback import Site
from tests.program import PROGRAM, Radar
from tests.sources.feeds import item, rss

MEMORY = 250 * limits.MB
PROCESSOR_SECONDS = 60
SECONDS = 300  # Only against a hang, so a busy machine does not fail a test.


@pytest.fixture(scope="module")
def ready_home(tmp_path_factory):
    radar = Radar(tmp_path_factory.mktemp("limits") / "home")
    radar.run("go")
    return radar.home


@pytest.fixture
def capped(radar, ready_home):
    """Runs a command, and gives its exit status and all that it printed. It is killed if it passes a cap."""

    if not radar.env["RADAR_DATABASE_URL"]:
        shutil.copytree(ready_home, radar.home)  # Quicker than migrating for each test.

    def run(*args, memory=MEMORY):
        with tempfile.TemporaryFile("w+") as output:
            cap = partial(resource.setrlimit, resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
            child = psutil.Popen(
                [PROGRAM, *args], env=radar.env, stdout=output, stderr=subprocess.STDOUT, preexec_fn=cap
            )
            deadline, peak = time.monotonic() + SECONDS, 0
            # An address-space limit would count threads' stacks, so the memory in use is watched instead.
            while child.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, child.memory_info().rss)
                if peak > memory or time.monotonic() > deadline:
                    child.kill()
                time.sleep(0.01)
            output.seek(0)
            assert child.returncode >= 0, f"killed, with {peak // limits.MB} MB in use"
            return child.returncode, output.read()

    return run


@pytest.fixture
def scan(radar, capped):
    """Scans an address beside a good feed, which must not suffer. Gives what was printed."""

    def run(url):
        with Site() as other:
            outlines = "".join(
                f'<outline xmlUrl="{one}"/>' for one in (url, other.serve("/feed", rss(item("Good", "/good"))))
            )
            radar.run("sources", "add", "-", input=outlines)
            status, said = capped("scan")
        assert status == 0
        assert "Polled 2 sources" in said
        assert ": 0 new" not in said
        return said

    return run


@pytest.fixture
def give(capped, tmp_path):
    def run(name, text, *command, **caps):
        (path := tmp_path / name).write_text(text)
        status, said = capped(*command, path, **caps)
        assert status == 0 or said.count("\n") == 1, said
        return status, said

    return run


def bomb():
    """A gigabyte in a megabyte."""
    packer = zlib.compressobj(wbits=31)
    start, block = (packer.compress(bytes(limits.MB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return start + block * 1000


@pytest.mark.parametrize("headers", [{"Content-Encoding": "gzip"}, {}], ids=["in transit", "as a file"])
def test_a_compression_bomb_is_refused(site, scan, headers):
    assert "limit of 15 MB" in scan(site.serve("/feed", bomb(), headers=headers))


def test_a_reply_of_the_largest_size_is_read_and_a_larger_one_is_not(site, scan):
    article = f"<description>{'Some words. ' * 240}</description>"
    largest = rss(*(item("Post", f"https://a.example/{n}", article) for n in range(limits.FEED_ENTRIES)))
    assert "5,001 new" in scan(site.serve("/feed", largest.ljust(limits.REPLY_BYTES)))
    assert "limit of 15 MB" in scan(site.serve("/larger", largest.ljust(limits.REPLY_BYTES + 1)))


def test_a_slow_drip_is_given_up(scan):
    def drip():
        with suppress(OSError), listener.accept()[0] as peer:
            peer.sendall(b"HTTP/1.1 200 OK\r\n\r\n<rss>")
            while True:
                peer.sendall(b" ")
                time.sleep(0.5)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        assert "took longer than 30 s" in scan(f"http://127.0.0.1:{listener.getsockname()[1]}/")


NESTED = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 13))
EXPANSIONS = {
    "nested": (NESTED, "&e12;", "2 new"),
    "long": (f'<!ENTITY e "{"ha" * 20_000}">', "&e;" * 50_000, "2 new"),
    "many": (f'<!ENTITY e "{"&" * 100}">', "🚀" + "&e;" * 190_000, "too many mistakes"),
}


@pytest.mark.parametrize("way", EXPANSIONS)
def test_entities_do_not_swell_a_feed(site, scan, way):
    declared, title, words = EXPANSIONS[way]
    assert words in scan(site.serve("/feed", f"<!DOCTYPE rss [{declared}]>".encode() + rss(item(title, "/1"))))


def test_a_feed_of_too_many_entries_is_refused(site, scan):
    feed = rss(*(item("Post", f"/{n}") for n in range(limits.FEED_ENTRIES + 1)))
    assert "5,001 entries, and the limit is 5,000" in scan(site.serve("/feed", feed))


@pytest.mark.parametrize(
    ("start", "part", "end"),
    [(b"<rss><channel>", b"<a/>", b"</channel></rss>"), (b'{"title": "", "items": [', b"{},", b"{}]}")],
    ids=["xml", "json"],
)
def test_a_feed_of_millions_of_parts_is_refused(site, scan, start, part, end):
    assert "1,000,000 parts" in scan(site.serve("/feed", start + part * 3_000_000 + end))


def outlines(count):
    return "".join(f'<outline text="Blog {n}" xmlUrl="https://{n}.example/feed"/>' for n in range(count))


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (partial(outlines, limits.OPML_FEEDS), 0, "Added 20,000 sources"),
        (partial(outlines, limits.OPML_FEEDS + 1), 1, "the limit is 20,000"),
        (lambda: "<outline>" * 2_000_000, 1, "too many outlines"),
        (lambda: " " * 20 * limits.MB, 1, "limit of 20 MB"),
        (lambda: ("<outline " + 'a="x ' * 39_000) * 3 + outlines(1), 0, "Added 1 source"),
        (lambda: '<outline text="&e12;" xmlUrl="https://a.example/"/>', 0, "Added 1 source"),
    ],
    ids=["at the limit", "past it", "folders", "bytes", "open quotes", "entities"],
)
def test_the_limits_of_an_opml_file(give, body, status, words):
    ended, said = give("feeds.opml", f"<!DOCTYPE opml [{NESTED}]><opml>{body()}</opml>", "sources", "add")
    assert (ended, words in said) == (status, True), said


@pytest.mark.parametrize(("more", "status", "words"), [(0, 0, "Added 1 entry"), (1, 1, "limit of 50 MB")])
def test_the_size_of_a_stack_file(give, more, status, words):
    text = ("tools: [kiln]\n" + f"#{'x' * 98}\n" * 500_000)[: limits.STACK_FILE_BYTES + more]
    ended, said = give("stack.yaml", text, "stack", "import", memory=10 * limits.STACK_FILE_BYTES)
    assert (ended, words in said) == (status, True), said


def test_aliases_do_not_swell_a_stack_file(give):
    levels = "".join(f"- &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 13))
    assert give("stack.yaml", f"tools:\n- &a0 kiln\n{levels}", "stack", "import")[0] == 1


@pytest.mark.parametrize(("more", "status", "words"), [(0, 0, "100,000"), (1, 1, "100,000 rows at the most")])
def test_the_rows_of_a_subscriber_file(give, more, status, words):
    text = "email\n" + "".join(f"reader{n}@example.org\n" for n in range(limits.SUBSCRIBER_ROWS + more))
    ended, said = give("readers.csv", text, "subscribers", "import")
    assert (ended, words in said) == (status, True), said
