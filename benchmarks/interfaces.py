"""The console, the command line, MCP and the public site, on a generated home of a given number of candidates.

    python -m benchmarks.interfaces [CANDIDATES] [console|commands|mcp|server ...]

The load on the public pages comes from `wrk`, which must be installed.
"""

import asyncio
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters, stdio_client

from benchmarks import console, harness
from tests.program import PROGRAM, Radar

IDLE_SECONDS = 120


def commands(home: Path) -> None:
    from stories.models import Story

    def median(*args: object) -> float:
        return statistics.median(harness.radar(*args)[0] for _ in range(5))

    waiting = list(Story.objects.queue()[:3])
    for args in (
        ["search", "model"],
        ["why", waiting[0].url],
        ["sources", "list"],
        ["sources", "export"],
        ["stack", "export"],
    ):
        harness.report(f"radar {' '.join(args)[:40]}", median(*args), "s", at_most=0.7)
    changes = [[action, story.pk] for action, story in zip(("approve", "kill", "adopted"), waiting, strict=True)]
    exports = [["export", what] for what in ("candidates", "stories", "events", "spend")]
    for args in (*changes, ["now", "--only", "digest"], ["publish", "--yes"], *exports, ["backup"]):
        harness.report(f"radar {' '.join(map(str, args))}", harness.radar(*args)[0], "s")


async def _converse(story_ids: list[int]) -> None:
    calls = {
        "latest_brief": lambda n: {},
        "search_archive": lambda n: {"text": "model"},
        "find_tool": lambda n: {"need": f"an agent server for {n} models"},
        "read_stack": lambda n: {},
        "add_gap": lambda n: {"name": f"need number {n}"},
        "mark_adopted": lambda n: {"story_id": story_ids[n]},
    }
    start = time.perf_counter()
    server = StdioServerParameters(command=str(PROGRAM), args=["mcp"], env=dict(os.environ))
    async with Client(stdio_client(server)) as client:
        harness.report("radar mcp, to the handshake", time.perf_counter() - start, "s")
        for tool, arguments in calls.items():
            times = []
            for n in range(len(story_ids)):
                start = time.perf_counter()
                reply = await client.call_tool(tool, arguments(n))
                times.append(time.perf_counter() - start)
                assert not reply.is_error, reply.content
            harness.report(f"MCP {tool}", harness.percentile_95(times[1:]) * 1000, "ms", at_most=50)


def mcp(home: Path) -> None:
    from stories.models import Story

    asyncio.run(_converse([story.pk for story in Story.objects.filter(status="published", adopted_at=None)[:21]]))


def _idle(supervisor: psutil.Process) -> None:
    def cpu_seconds() -> float:
        return sum(sum(process.cpu_times()[:4]) for process in [supervisor, *supervisor.children(recursive=True)])

    time.sleep(10)
    before = cpu_seconds()
    time.sleep(IDLE_SECONDS)
    harness.report("idle, of one core", (cpu_seconds() - before) / IDLE_SECONDS * 100, "%", at_most=2)
    shared_out = sum(process.memory_full_info().pss for process in [supervisor, *supervisor.children(recursive=True)])
    harness.report("idle memory, all processes (PSS)", shared_out / 1e6, "MB", at_most=300)


def server(home: Path) -> None:
    from django.utils import timezone
    from django_q.models import OrmQ

    from digests.models import Digest
    from radar_site.console import schedule
    from radar_site.core.models import Run
    from sources.models import Source

    # Nothing is due, as for most of the day.
    Source.objects.update(enabled=False)
    OrmQ.objects.all().delete()
    Run.objects.create(kind="cycle", status="done", slot=schedule.last_slot(), finished_at=timezone.now())
    radar = Radar(home)
    with radar.served() as browser:
        for path in ("/", "/latest", Digest.objects.public().last().get_absolute_url(), "/feed.xml"):
            load = ["wrk", "--threads", "1", "--connections", "16", "--duration", "5s", f"{browser.base_url}{path}"]
            figures = subprocess.run(load, capture_output=True, text=True, check=True).stdout
            assert "Non-2xx" not in figures, figures
            harness.report(f"GET {path}", float(re.search(r"Requests/sec:\s*(\S+)", figures)[1]), "a s", at_least=500)
        _idle(psutil.Process(radar.server.pid))


PARTS = {"console": lambda home: console.measure([""]), "commands": commands, "mcp": mcp, "server": server}


def main() -> None:
    size, *parts = sys.argv[1:] or ["200000"]
    home = harness.start_django()
    from benchmarks import old_home

    old_home.fill(int(size))
    for part in parts or PARTS:
        PARTS[part](home)


if __name__ == "__main__":
    main()
