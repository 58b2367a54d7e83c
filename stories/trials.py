"""Which stories get a trial, in the cycle and on request."""

import logging
import time
from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from radar_site.core import jobs, killswitch, limits, runlog
from radar_site.core.errors import RadarError
from radar_site.core.models import Step
from radar_site.core.runlog import Result
from sandbox import backends, finding, trial
from sandbox.box import Backend
from sandbox.models import SandboxRun, TrialRequest
from sources.identity import package_of
from stories import decisions
from stories.models import Rubric, Story

logger = logging.getLogger("radar")
Verdict, Kind = SandboxRun.Verdict, SandboxRun.Kind

# A pick that has no package, or that broke, gives its turn to the next, down to this many picks for each turn.
PICKS_PER_TURN = 3
SHORTEST_TRIAL = 30  # Seconds. With less of the cycle's time left, none is begun.
# A request that is older than this has lost its worker. The next cycle takes it up, or the editor asks again.
PENDING_FOR = timedelta(seconds=limits.CYCLE_TRIAL_SECONDS + limits.TRIAL_SECONDS)

MINUTES_BY_KIND = {Kind.CLI: 2, Kind.MCP: 5, Kind.LIBRARY: 15, Kind.MODEL: 30}
MINUTES_FOR_A_KEY = 10
MINUTES_BY_EASE = {5: 5, 4: 15, 3: 45, 2: 120, 1: 360, 0: 960}


def _attempt(story: Story, backend: Backend | None, attended: bool, seconds: float) -> SandboxRun:
    is_model = (package_of(story.candidate.url) or ("",))[0] == "hf"
    if not backend and not is_model:
        return trial.not_tested(trial.no_sandbox())
    started = time.monotonic()
    try:
        subject = finding.of_candidate(story.candidate)
        return trial.try_subject(subject, backend, attended=attended, seconds=seconds - (time.monotonic() - started))
    except killswitch.Stopped:
        raise
    except RadarError as error:
        return trial.not_tested(str(error))
    except Exception:  # One odd package must not cost the others their turn, night after night.
        logger.exception("The trial of story %s failed.", story.pk)
        return trial.not_tested("Radar failed while trying it. The log has the details.")


def _try(step: Step, story: Story, backend: Backend | None, *, attended: bool, seconds: float) -> SandboxRun:
    run = _attempt(story, backend, attended, seconds)
    with transaction.atomic():
        # Another worker's verdict is never replaced by a mere "not tested".
        open_to_it = Story.objects.filter(pk=story.pk)
        if run.can_retry:
            open_to_it = open_to_it.filter(trial=story.trial_id)
        open_to_it.exclude(trial=run).update(trial=run, trial_note="")
        if story.trial_id:
            SandboxRun.objects.filter(pk=story.trial_id, name="", stories=None).delete()
        TrialRequest.objects.filter(candidate=story.candidate_id).delete()
    runlog.note(step, f"{run if run.name else story.title}: {run.in_brief}")
    return run


def _backend(step: Step) -> Backend | None:
    backend, advice = backends.self_test()
    if not backend and not backends.is_off():
        runlog.flag(step, f"Nothing could be tried, for want of a sandbox. {advice}")
    return backend


def _summary(runs: list[SandboxRun]) -> Result:
    verdicts = Counter(run.get_verdict_display().lower() for run in runs)
    told = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    return Result(f"Trials: {told}." if runs else "Nothing to try.", {"tried": sum(not run.can_retry for run in runs)})


def _picks() -> QuerySet[Story]:
    waiting = Story.objects.filter(status__in=decisions.OPEN, adopted_at=None).awake()
    picks = waiting.filter(is_pick=True, breaking=False, category=Story.Category.LAUNCH)
    return picks.ranked().select_related("candidate", "trial")


def _takes_a_turn(run: SandboxRun, backend: Backend | None) -> bool:
    return not backend or (bool(run.name) and run.verdict not in SandboxRun.BROKE)


def trial_step(step: Step) -> Result:
    deadline, turns = time.monotonic() + limits.CYCLE_TRIAL_SECONDS, Rubric.load().trials_per_cycle
    picks = list(_picks()[: turns * PICKS_PER_TURN])
    forgotten = Story.objects.filter(candidate__trial_request__created_at__lt=timezone.now() - PENDING_FOR)
    requested = list(forgotten.exclude(pk__in=[story.pk for story in picks]).select_related("candidate", "trial"))
    backend = _backend(step) if picks or requested else None
    runs: list[SandboxRun] = []
    taken = 0
    for story in [*picks, *requested]:
        if story in picks and max(taken, sum(bool(run.name) for run in runs)) >= turns:
            continue
        if not (run := story.trial) or run.can_retry:
            if (left := deadline - time.monotonic()) < SHORTEST_TRIAL:
                runlog.flag(step, "The cycle's time for trials ran out. The other picks wait for the next cycle.")
                break
            runs.append(run := _try(step, story, backend, attended=False, seconds=left))
        taken += _takes_a_turn(run, backend)
    return _summary(runs)


def request_trial(story: Story) -> None:
    with transaction.atomic():
        if not is_pending(story):
            TrialRequest.objects.update_or_create(
                candidate_id=story.candidate_id, defaults={"created_at": timezone.now()}
            )
            jobs.enqueue(try_requested, story.pk)


def try_requested(story_id: int) -> None:
    """The job behind `request_trial`."""
    asked = Story.objects.filter(pk=story_id, candidate__trial_request__isnull=False)
    if not (story := asked.select_related("candidate").first()):
        return

    def work(step: Step) -> Result:
        return _summary([_try(step, story, _backend(step), attended=True, seconds=limits.TRIAL_SECONDS)])

    runlog.perform_alone("sandbox", work)
    TrialRequest.objects.filter(candidate=story.candidate_id).delete()


def pending() -> QuerySet[TrialRequest]:
    return TrialRequest.objects.filter(created_at__gte=timezone.now() - PENDING_FOR)


def is_pending(story: Story) -> bool:
    return pending().filter(candidate=story.candidate_id).exists()


def minutes_to_adopt(story: Story) -> int | None:
    """A rough guess: from the trial where there is one, and otherwise from the mark for ease of adoption."""
    run = story.trial
    if run and run.verdict in SandboxRun.BROKE:
        return None
    if run and run.kind and not run.can_retry:
        needs_key = run.verdict == Verdict.NEEDS_CREDENTIAL or run.credentials
        return MINUTES_BY_KIND[Kind(run.kind)] + (MINUTES_FOR_A_KEY if needs_key else 0)
    return MINUTES_BY_EASE.get(story.criteria.get("ease"))
