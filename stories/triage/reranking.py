"""Asking the workers to rank again. The web server imports this, and so never loads the ranking itself."""

from django.utils.module_loading import import_string

from radar_site.core import runlog
from radar_site.core.jobs import enqueue


def rerank() -> None:
    runlog.perform_alone("triage", import_string("stories.triage.pipeline.triage_locally"))


def request_rerank() -> None:
    """Call it after the stack or the rubric changes. Without it the next triage does the same."""
    enqueue(rerank)
