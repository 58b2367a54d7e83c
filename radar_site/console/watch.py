"""Tell the editor what they would want to be woken for, and an outside monitor that all is well."""

import logging
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from digests.notices import tell_editor
from radar_site.console import health
from radar_site.core import killswitch, links
from radar_site.core.claude import budget
from radar_site.core.fetch import FetchError, fetch
from radar_site.core.models import KillSwitch, Preferences, Run, Step
from stories.models import Story

logger = logging.getLogger("radar")

# Older news is left to the brief, so that switching a channel on doesn't replay the past.
RECENT = timedelta(days=1)


def _failed_runs() -> None:
    failed = Run.objects.exclude(slot=None).filter(status=Run.Status.FAILED, finished_at__gt=timezone.now() - RECENT)
    for run in failed:
        causes = [f"{step.name}: {step.summary}" for step in run.steps.filter(status=Step.Status.FAILED)]
        text = "\n".join([*causes, links.absolute(f"/console/runs/{run.pk}/")])
        tell_editor(f"failed:{run.pk}", f"Radar's cycle failed ({run})", text)


def _spent_budget() -> None:
    if budget.exhausted():
        text = "Radar judges and writes without Claude until the budget is renewed. The brief still arrives."
        tell_editor(f"budget:{Preferences.load().today()}", "Radar's budget for Claude is spent", text)


def _breaking_releases() -> None:
    for story in Story.objects.undecided().filter(breaking=True, created_at__gt=timezone.now() - RECENT):
        text = f"{story.alert_quote}\n{links.console_story(story.pk)}"
        tell_editor(f"breaking:{story.pk}", f"This breaks your version: {story.title}", text)


def _ping() -> None:
    if settings.RADAR_PING_URL and not health.faults():
        try:
            reply = fetch(settings.RADAR_PING_URL, configured=True)
        except FetchError as error:
            logger.warning("The monitor could not be pinged: %s", error)
        else:
            if not reply.ok:
                logger.warning("The monitor answered the ping with status %s.", reply.status)


def look() -> None:
    if killswitch.is_stopped():
        text = "It makes no requests, paid calls, trials or messages until you run `radar go`."
        tell_editor(f"stop:{KillSwitch.load().stopped_at}", "Radar's kill switch is on", text, despite_stop=True)
        return
    _failed_runs()
    _spent_budget()
    _breaking_releases()
    _ping()
