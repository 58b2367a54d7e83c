"""Kill a real cluster at random points of whole cycles, break what it stands on, and then audit what it left.

    python -m benchmarks.faults [--kills 200] [--seed 1] [--postgresql]

On SQLite the home is a small tmpfs that is filled up, which needs root. On PostgreSQL the server is stopped instead.
The clock is moved on between starts, so that each day has its own cycle, digest and budget.
"""

import argparse
import atexit
import ctypes
import logging
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
import time_machine

from benchmarks import harness
from benchmarks.audit import audit
from tests.operations.outside import Outside
from tests.postgres import Postgres
from tests.program import wait_until

START = datetime(2027, 3, 1, 3, 1, tzinfo=UTC)
STARTS_A_DAY, READERS = 8, 40
DAILY_CAP = "0.08"  # Low enough to bind.
RECOVERY_SECONDS = 120
PR_SET_CHILD_SUBREAPER = 36


class Ordeal:
    def __init__(self, outside: Outside, server: Postgres | None, home: Path, clock, seed: int) -> None:
        from radar_site.console.supervisor import Workers

        self.outside, self.server, self.home, self.clock = outside, server, home, clock
        self.chance, self.workers = random.Random(seed), Workers()
        self.landed, self.faults, self.killed_stories = Counter(), Counter(), set()
        self.longest_wait = 1.0
        self.deliveries = {}  # Noted each day, since pruning removes old rows.

    def settled(self) -> bool:
        from digests.models import Digest
        from radar_site.console import schedule
        from radar_site.core.models import Run

        cycle = Run.objects.filter(slot=schedule.last_slot()).first()
        return bool(cycle and cycle.succeeded) and not Digest.objects.filter(mail_status="sending").exists()

    def backing_off(self) -> bool:
        from django.utils import timezone

        from radar_site.core.models import Run

        just_now = timezone.now() - timedelta(minutes=10)
        return Run.objects.filter(status="failed", attempts__gt=1, finished_at__gt=just_now).exists()

    def run_for(self, seconds: float) -> bool:
        """Whether the day's work was finished in that time."""
        deadline = time.monotonic() + seconds
        while not self.settled():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    @contextmanager
    def cluster(self):
        self.clock.shift(timedelta(minutes=70))
        self.workers.start()
        try:
            yield
        finally:
            self.workers.kill()

    def into_the_work(self) -> bool:
        """Wait for a random point of a cycle or a mailing. False if there is none to wait for."""
        from radar_site.core.leases import is_held

        def at_work() -> bool:
            return is_held("cycle") or is_held("mailing")

        with suppress(TimeoutError):
            wait_until(lambda: at_work() or self.settled() or self.backing_off(), 20)
        if not at_work():
            return False
        finished = self.run_for(self.chance.uniform(0, self.longest_wait))
        # It settles, on any machine, where about three waits in four end inside the work.
        self.longest_wait *= 0.85 if finished else 1.055
        return not finished

    def kill_once(self) -> None:
        from digests.models import Delivery
        from radar_site.core.models import Step

        with self.cluster():
            if not self.into_the_work():
                return
        step, mailing = Step.objects.filter(status="running").last(), Delivery.objects.filter(status="pending").exists()
        self.landed[step.name if step else "mail" if mailing else "between steps"] += 1

    @contextmanager
    def no_network(self):
        self.outside.set_network(False)
        yield
        self.outside.set_network(True)

    @contextmanager
    def no_database(self):
        self.server.stop()
        yield
        self.server.start()

    @contextmanager
    def full_disk(self):
        with suppress(OSError), (self.home / "ballast").open("wb", buffering=0) as ballast:
            while ballast.write(bytes(1 << 20)):
                pass
        yield
        (self.home / "ballast").unlink()

    def break_once(self) -> None:
        from django.db import connection

        fault = self.chance.choice([self.no_network, self.no_database if self.server else self.full_disk])
        with self.cluster():
            self.into_the_work()
            with fault():
                time.sleep(1.5)
            connection.close()
        self.faults[fault.__name__] += 1

    def recover(self) -> None:
        from digests import delivery
        from digests.models import Delivery, Digest
        from radar_site.core.models import Event

        for digest in Digest.objects.filter(mail_status="paused"):
            delivery.carry_on(digest)  # As the editor does, on being told.
        # A cycle that was cut short again waits some minutes to go on, and only a new start moves the clock.
        for _ in range(2):
            with self.cluster(), suppress(TimeoutError):
                wait_until(lambda: self.settled() or self.backing_off(), RECOVERY_SECONDS)
            if self.settled():
                rows = Delivery.objects.values_list("digest", "subscriber__email", "status")
                self.deliveries |= {(digest, email): status for digest, email, status in rows}
                return
        events = [f"{event.created_at:%d %H:%M} {event.step}: {event}" for event in Event.objects.reverse()[:20]]
        sys.exit("\n".join(["The day's cycle did not recover. Its last events:", *reversed(events)]))

    def decide(self) -> None:
        from stories import decisions
        from stories.models import Story

        if story := Story.objects.queue().last():
            decisions.kill(story, "editor")
            self.killed_stories.add(story.pk)

    def day(self, number: int) -> None:
        self.clock.move_to(START + timedelta(days=number))
        self.outside.add_news(tools=3, noise=30)
        if number % 3 == 2:
            self.break_once()
        for start in range(STARTS_A_DAY):
            if not self.settled():
                self.kill_once()
            if start == STARTS_A_DAY // 2:
                self.decide()
        self.recover()


def mount_small_disk(home: Path) -> None:
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m,mode=700", "tmpfs", home], check=True)
    atexit.register(subprocess.run, ["umount", "--lazy", home])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # Orphans stay this process's, so that the audit finds them.
    server = Postgres() if options.postgresql else None
    with Outside(seed=options.seed) as outside:
        settings = {"RADAR_EMBEDDINGS": "0", "RADAR_DAILY_BUDGET_USD": DAILY_CAP, **outside.env}
        home = harness.scratch_home(**settings, RADAR_DATABASE_URL=server.new_database() if server else "")
        os.environ["RADAR_SANDBOX"] = "bubblewrap"
        if server:
            atexit.register(server.close)
        else:
            mount_small_disk(home)
        harness.radar("go")
        django.setup()
        with time_machine.travel(START) as clock:
            run(Ordeal(outside, server, home, clock, options.seed), options.kills)


def run(ordeal: Ordeal, kills: int) -> None:
    from django_q.conf import Conf

    from benchmarks import newsletter
    from digests.models import Digest
    from radar_site.console import pipeline
    from sandbox.models import SandboxRun

    logging.disable(logging.CRITICAL)
    Conf.POLL = 0.05  # So that kills land in work and not in waiting.
    newsletter.set_up(ordeal.outside, READERS)
    ordeal.outside.add_news(tools=3, noise=30)
    pipeline.run_now()  # Loads every library once, here, for the forked workers to share.
    days = 0
    while ordeal.landed.total() < kills:
        ordeal.day(days)
        days += 1
    # One calm day, for the sources that were still backing off.
    ordeal.clock.move_to(START + timedelta(days=days))
    ordeal.recover()
    print(f"{days} days. Kills by step: {dict(ordeal.landed)}. Faults: {dict(ordeal.faults)}.")
    statuses = Counter(ordeal.deliveries.values())
    trials = SandboxRun.objects.filter(verdict="worked").count()
    print(f"{Digest.objects.public().count()} digests, {trials} trials that worked, mail: {dict(statuses)}.")
    broken = audit(ordeal)
    for promise, times in broken.items():
        harness.report(promise, times, "", at_most=0)
    sys.exit(any(broken.values()))


if __name__ == "__main__":
    main()
