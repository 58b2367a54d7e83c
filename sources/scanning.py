"""The ways to start a scan."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from radar_site.core import killswitch, runlog
from radar_site.core.models import Step
from radar_site.core.runlog import Result
from sources import hosts
from sources.halving import in_halves, is_worth_halving
from sources.kinds import KINDS
from sources.models import Source, SourceQuerySet
from sources.recording import SWITCHED_OFF, Report
from sources.scanner import Plan, Scanner, plan

MOST_NAMED = 5
MOST_NOTED = 50


def _scan(sources: SourceQuerySet, *, obey_holds: bool = True, may_fork: bool = False) -> Report:
    def work(share: Plan) -> Report:
        with hosts.claimant() as name:
            return Scanner(sources, share, name, obey_holds=obey_holds).run()

    killswitch.check()
    whole = plan(sources)
    return in_halves(work, whole) if may_fork and is_worth_halving(whole) else work(whole)


def scan(
    *, everything: bool = False, tier: str | None = None, ids: Iterable[int] | None = None, may_fork: bool = False
) -> Report:
    """Poll what is due. `everything` ignores schedules and back-off; so do `ids`, for those sources."""
    if ids is not None:
        sources = Source.objects.filter(pk__in=list(ids))
    else:
        sources = Source.objects.filter(enabled=True) if everything else Source.objects.due()
    return _scan(sources.filter(tier=tier) if tier else sources, obey_holds=not everything, may_fork=may_fork)


def _result(step: Step, report: Report) -> Result:
    for source, error in report.problems[:MOST_NOTED]:
        runlog.note(step, f"{source}: {error}")
    return Result(str(report), {"scanned": report.new, "polled": report.polled, "failed": report.failed})


def scan_due(step: Step) -> Result:
    return _result(step, scan())


def _flag_failing(step: Step) -> None:
    # One that a 410 switched off is told of for a week.
    lately = timezone.now() - timedelta(days=7)
    failing = Source.objects.filter(Q(enabled=True) | Q(last_polled_at__gt=lately, last_error__endswith=SWITCHED_OFF))
    failing = failing.filter(failures__gt=0).defer("cursor").order_by("failures", "pk")
    count = failing.count()
    if count > 1 and not Source.objects.filter(enabled=True, last_error="").exists():
        runlog.flag(step, f"All {count} sources are failing. This machine may be offline.")
    for source in failing[:MOST_NAMED]:
        runlog.flag(step, f"The source “{source}” is failing. {source.last_error}")
    if count > MOST_NAMED:
        runlog.flag(step, f"{count - MOST_NAMED} more of your sources are failing. The list of sources says why.")


def scan_step(step: Step) -> Result:
    """The cycle's scan: every source, due or not, but those backing off or that their service wants left longer."""
    now = timezone.now()
    resting = Q(failures__gt=0)
    for name, kind in KINDS.items():
        if kind.every:
            resting |= Q(
                kind=name, last_success_at__isnull=False, last_success_at__gt=now - timedelta(seconds=kind.every)
            )
    report = _scan(Source.objects.filter(~resting | Q(next_poll_at__lte=now), enabled=True))
    _flag_failing(step)
    if report.postponed:
        runlog.flag(step, f"{report.postponed} of your sources will be polled later, as their sites asked for a pause.")
    return _result(step, report)


def poll_now(*source_ids: int) -> None:
    """The job behind "poll now"."""
    runlog.perform_alone("scan", lambda step: _result(step, scan(ids=source_ids)))
