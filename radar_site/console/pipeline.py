"""The order of the steps, and how a cycle is started, queued and resumed."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import dropwhile

from django.db import transaction
from django.db.models import F
from django.utils.module_loading import import_string

from radar_site.console import upkeep
from radar_site.core import jobs, killswitch, leases, runlog
from radar_site.core.errors import RadarError
from radar_site.core.models import Run, Step

# Named by path, so that a page that only queues a cycle doesn't load the parsers and the SDKs.
STEPS = {
    "scan": "sources.scanning.scan_step",
    "triage": "stories.triage.pipeline.triage",
    "sandbox": "stories.trials.trial_step",
    "write": "stories.newsroom.writing.write_step",
    "digest": "digests.composing.digest_step",
    "deliver": "digests.unattended.after_cycle",
}
# The rest is what a cycle does on request: only the schedule sends the brief or publishes unattended.
SCHEDULED_ONLY = {"deliver"}
ON_REQUEST = [name for name in STEPS if name not in SCHEDULED_ONLY]
OPTIONAL = {"sandbox", "write"}

CYCLE_LEASE = "cycle"


@transaction.atomic
def plan(names: Iterable[str], *, slot: datetime | None = None) -> Run:
    """A waiting run. Its step rows say what it is to do, and later how far it got."""
    wanted = set(names)
    run = Run.objects.create(kind=Run.Kind.CYCLE, status=Run.Status.PENDING, slot=slot)
    Step.objects.bulk_create(Step(run=run, name=name, status=Step.Status.PENDING) for name in STEPS if name in wanted)
    return run


def _go_on(run: Run) -> Run:
    """Do the run from its first unfinished step. Later steps are repeated, since they build on it."""
    steps = list(dropwhile(lambda step: step.succeeded, run.steps.all()))
    with runlog.running(run):
        if {"scan", "digest"} <= {step.name for step in steps} and not killswitch.is_stopped():
            upkeep.run_if_due()
        for name in (step.name for step in steps):
            step = runlog.perform(run, name, import_string(STEPS[name]))
            if step.status == Step.Status.STOPPED or not (step.succeeded or name in OPTIONAL):
                break
    return run


def run_now(names: Iterable[str] = ON_REQUEST) -> Run:
    killswitch.check()
    with leases.held(CYCLE_LEASE):
        return _go_on(plan(names))


def _check_resumable(run: Run) -> None:
    if run.kind != Run.Kind.CYCLE:
        raise RadarError(f"{run} is not a cycle, so it can't be resumed. Ask for its work again.")
    if all(step.succeeded for step in run.steps.all()):
        raise RadarError(f"{run} has finished every step. There is nothing to resume.")


def resume_now(run: Run) -> Run:
    killswitch.check()
    with leases.held(CYCLE_LEASE):
        _check_resumable(run)
        run.attempts += 1
        return _go_on(run)


def waiting_runs() -> Iterable[Run]:
    while run := Run.objects.filter(kind=Run.Kind.CYCLE, status=Run.Status.PENDING).last():
        yield run


def run_waiting() -> None:
    """The job. If a cycle is under way, its worker or the next tick takes what waits."""
    with suppress(leases.Busy), leases.held(CYCLE_LEASE):
        for run in waiting_runs():
            killswitch.check()
            _go_on(run)


def request_cycle(names: Iterable[str] = ON_REQUEST) -> Run:
    """Queue a cycle, unless the same one is already waiting."""
    killswitch.check()
    wanted = set(names)
    waiting = Run.objects.filter(kind=Run.Kind.CYCLE, status=Run.Status.PENDING).prefetch_related("steps")
    run = next((run for run in waiting if wanted <= {step.name for step in run.steps.all()}), None) or plan(wanted)
    jobs.enqueue(run_waiting)
    return run


def request_resume(run: Run) -> Run:
    killswitch.check()
    _check_resumable(run)
    Run.objects.filter(pk=run.pk).exclude(finished_at=None).update(
        status=Run.Status.PENDING, finished_at=None, attempts=F("attempts") + 1
    )
    jobs.enqueue(run_waiting)
    return run


def request_retry(step: Step) -> Run:
    """Queue one step again as a new run, with the digest after it so that the brief shows the result."""
    if step.name not in ON_REQUEST:
        raise RadarError(f"The {step.name} step can't be retried by itself.")
    return request_cycle([step.name, "digest"])


def _last_cycle_was_offline() -> bool:
    scan = Step.objects.filter(name="scan", run__kind=Run.Kind.CYCLE).select_related("run").order_by("pk").last()
    return bool(scan and scan.run.slot and 0 < scan.counts.get("failed", 0) == scan.counts["polled"])


def scan_and_triage() -> None:
    """The job between cycles: poll what is due, then triage if that found something."""
    run = Run.objects.create(kind=Run.Kind.SCAN)
    with runlog.running(run):
        scan = runlog.perform(run, "scan", import_string("sources.scanning.scan_due"))
        if scan.counts.get("scanned"):
            triage = import_string(STEPS["triage"])
            runlog.perform(run, "triage", lambda step: triage(step, final=False))
    # A laptop wakes before its network does, and would otherwise have an empty brief until tomorrow.
    if scan.counts.get("scanned") and _last_cycle_was_offline():
        request_cycle(STEPS)
