"""Runs, their steps, and the events that people read."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.utils import timezone

from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.models import Event, Run, Step
from radar_site.core.redaction import redact
from radar_site.core.text import one_line

logger = logging.getLogger("radar")

LONGEST_MESSAGE = 2000
INTERRUPTED = "Interrupted before it finished."


@dataclass(frozen=True)
class Result:
    """What a step did: a sentence for people, and counts for code."""

    summary: str
    counts: dict[str, int] = field(default_factory=dict)


Work = Callable[[Step], Result]


def _clean(message: str) -> str:
    return one_line(redact(message))[:LONGEST_MESSAGE]


def note(step: Step | None, message: str, level: str = Event.Level.INFO) -> None:
    event = Event.objects.create(step=step, level=level, message=_clean(message))
    logger.info("%s%s", f"{step.name}: " if step else "", event.message)


def flag(step: Step, message: str) -> None:
    """Record something that the editor must hear of in the brief. The step goes on."""
    if (warning := _clean(message)) not in step.warnings:
        step.warnings.append(warning)
        step.save(update_fields=["warnings"])
        note(step, warning, Event.Level.WARNING)


def perform(run: Run, name: str, work: Work) -> Step:
    """Do one step and record how it ended. A failure is returned in the row, not raised."""
    fresh = {"status": Step.Status.RUNNING, "started_at": timezone.now(), "finished_at": None, "warnings": []}
    step, _ = Step.objects.update_or_create(run=run, name=name, defaults=fresh)
    # These stand if a timeout or Ctrl-C passes by the `except` clauses.
    status, result = Step.Status.FAILED, Result(INTERRUPTED)
    try:
        killswitch.check()
        result = work(step)
        status = Step.Status.FLAGGED if step.warnings else Step.Status.DONE
    except killswitch.Stopped as error:
        status, result = Step.Status.STOPPED, Result(str(error))
    except RadarError as error:
        result = Result(str(error))
    except Exception as error:
        logger.exception("The %s step of run %s failed.", name, run.pk)
        result = Result(f"{type(error).__name__}: {error}")
    finally:
        step.status, step.summary, step.counts = status, _clean(result.summary), result.counts
        step.finished_at = timezone.now()
        step.save()
        note(step, step.summary, Event.Level.ERROR if status == Step.Status.FAILED else Event.Level.INFO)
    return step


@contextmanager
def running(run: Run) -> Iterator[None]:
    """Mark the run as alive for the block, then give it the worst status of its steps."""
    with leases.held(str(run)):
        run.status, run.finished_at = Run.Status.RUNNING, None
        run.save()
        try:
            yield
        finally:
            run.status, run.finished_at = _outcome(run), timezone.now()
            run.save()


def _outcome(run: Run) -> str:
    steps = list(run.steps.all())
    if any(step.status == Step.Status.STOPPED for step in steps):
        return Run.Status.STOPPED
    if not steps or not steps[-1].succeeded:
        return Run.Status.FAILED
    return Run.Status.DONE if all(step.status == Step.Status.DONE for step in steps) else Run.Status.FLAGGED


def perform_alone(name: str, work: Work, kind: str = Run.Kind.REQUEST) -> Step:
    """Do one step in a run of its own, such as a trial that the editor asked for."""
    run = Run.objects.create(kind=kind)
    with running(run):
        return perform(run, name, work)


def close_abandoned() -> None:
    """Close the runs whose process died."""
    for run in Run.objects.filter(status=Run.Status.RUNNING):
        # A run that has only just been created has no step, and may not hold its lease yet.
        if not run.steps.exists() and run.started_at > timezone.now() - leases.LIFETIME:
            continue
        with suppress(leases.Busy), leases.held(str(run)):
            ended = {"status": Run.Status.FAILED, "finished_at": timezone.now()}
            run.steps.filter(status=Step.Status.RUNNING).update(summary=INTERRUPTED, **ended)
            # It may have died after its last step, and then has nothing to resume.
            Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING).update(**ended | {"status": _outcome(run)})
