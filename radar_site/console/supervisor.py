"""Keep the web server and the django-q cluster running, and stop them together."""

import logging
import multiprocessing
import os
import random
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from django.db import Error, connections
from django.utils import timezone
from django_q.models import OrmQ

from radar_site.console import health, homelocks, schedule
from radar_site.core import jobs, leases
from radar_site.core.errors import RadarError
from radar_site.core.models import Heartbeat

logger = logging.getLogger("radar")

GRACE_SECONDS = 10
SHORTEST_LIFE_SECONDS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _lead_group(work: Callable[[], object], supervisor: int) -> None:
    def die_with_supervisor() -> None:
        while os.getppid() == supervisor:
            time.sleep(1)
        os.killpg(0, signal.SIGKILL)

    os.setsid()
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=die_with_supervisor, daemon=True).start()
    work()


class Child:
    """A process group. django-q's processes outlive a killed parent, so only the group can be stopped for sure."""

    def __init__(self, name: str, work: Callable[[], object]) -> None:
        self.name, self.work = name, work

    def start(self) -> None:
        connections.close_all()
        # Forked, so that they share one copy of Django's memory. django-q's queues follow this setting too.
        multiprocessing.set_start_method("fork", force=True)
        self.process = multiprocessing.Process(target=_lead_group, args=(self.work, os.getpid()))
        self.process.start()
        self.started = time.monotonic()

    def fault(self) -> str:
        # The wait keeps a child that can't start from spinning.
        return (
            "ended" if time.monotonic() - self.started > SHORTEST_LIFE_SECONDS and not self.process.is_alive() else ""
        )

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid or 0, signal.SIGKILL)
        self.process.kill()
        self.process.join()


def _run_cluster() -> None:
    from django_q.cluster import Cluster

    if not health.other_clusters().exists() and not any(map(leases.is_alive, jobs.in_progress())):
        # Whoever had taken these jobs is gone, and django-q would wait hours to be sure.
        OrmQ.objects.update(lock=timezone.now())
    schedule.start()
    connections.close_all()
    cluster = Cluster()
    cluster.start()
    cluster.sentinel.join()


class Workers(Child):
    """A cluster can look alive and take no job, as when a killed worker held the queue's lock."""

    def __init__(self) -> None:
        super().__init__("cluster of workers", _run_cluster)
        self.seen_at: datetime | None = None
        # django-q deletes a job whose signature it can't verify.
        if other := health.other_clusters().exclude(key_mark=jobs.key_mark()).first():
            raise RadarError(f"The workers at {other} have another secret key. Give both the same RADAR_SECRET_KEY.")

    def start(self) -> None:
        super().start()
        # A monotonic clock, so that a night's sleep is not taken for a stall.
        self.heard = time.monotonic()

    def fault(self) -> str:
        try:
            return super().fault() or self._stall()
        except Error:
            connections.close_all()
            self.heard = time.monotonic()  # The database is down, which a restart won't mend.
            return ""

    def _stall(self) -> str:
        home = leases.this_home()
        seen_at = Heartbeat.objects.filter(home=home).values_list("seen_at", flat=True).first()
        if seen_at != self.seen_at or any(map(leases.is_alive, jobs.in_progress().filter(home=home))):
            self.seen_at, self.heard = seen_at, time.monotonic()
        silence = (time.monotonic() - self.heard) / health.SILENCE.total_seconds()
        if silence > 0.5:
            # The schedule may be lost. Or other clusters took every tick, and this one needs more chances to answer.
            schedule.start()
        return "stalled" if silence > 1 else ""


def supervise(children: Sequence[Child]) -> None:
    """Run until told to stop, restarting any child that ends or stalls."""
    with homelocks.held("running", shared=True):
        _keep_running(children)
    # A home's clusters share one heartbeat, so only the last to stop takes it away.
    with suppress(Error, RadarError), homelocks.held("running", refusal="Another cluster runs in this home."):
        Heartbeat.objects.filter(home=leases.this_home()).delete()


def _keep_running(children: Sequence[Child]) -> None:
    stopping = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stopping.set())
    started = []
    try:
        for child in children:
            child.start()
            started.append(child)
        # Uneven waits keep heartbeats out of step with any one cluster's polling.
        while not stopping.wait(random.uniform(2, 4)):
            for child in children:
                if fault := child.fault():
                    logger.warning("The %s %s. Starting it again.", child.name, fault)
                    child.kill()
                    child.start()
    finally:
        _stop(started)


def _stop(children: Sequence[Child]) -> None:
    logger.info("Stopping. Work that is cut short goes on at the next start.")
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.process.terminate()
    for child in children:
        child.process.join(max(0, deadline - time.monotonic()))
        child.kill()
    with suppress(Error):
        leases.sweep()
