"""The "Test it" buttons. A worker does each test, since one can take many seconds, and a step row holds its result."""

from django.db import transaction

from digests import composing, mail
from radar_site.console import doctor
from radar_site.core import jobs, killswitch, runlog
from radar_site.core.errors import RadarError
from radar_site.core.models import Run, Step

COPY = "copy"  # Of the next digest. The others are checks of `radar doctor`.
NAMES = ("key", "mail", "sandbox", COPY)


def latest(name: str) -> Step | None:
    return Step.objects.filter(run__kind=Run.Kind.REQUEST, name=f"test {name}").last()


@transaction.atomic
def request(name: str, address: str = "") -> None:
    killswitch.check()
    run = Run.objects.create(kind=Run.Kind.REQUEST, status=Run.Status.PENDING)
    run.steps.create(name=f"test {name}", status=Step.Status.PENDING)
    jobs.enqueue(perform, run.pk, name, address)


def _test(name: str, address: str) -> str:
    if name == COPY:
        composing.refresh(draft := composing.current_draft())
        return f"Sent to {mail.send_test(draft, address)}."
    finding = doctor.check(name)
    if finding.level != "ok":
        raise RadarError(f"{finding.text} {finding.fix}")
    return finding.text


def perform(run_id: int, name: str, address: str) -> None:
    if Run.objects.filter(pk=run_id, status=Run.Status.PENDING).update(status=Run.Status.RUNNING):
        with runlog.running(run := Run.objects.get(pk=run_id)):
            runlog.perform(run, f"test {name}", lambda step: runlog.Result(_test(name, address)))
