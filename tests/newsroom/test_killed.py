"""A worker process, killed while Claude is answering."""

import multiprocessing
import signal

import pytest
from django.db import connection

from radar_site.core.claude import sdk
from radar_site.core.models import Run, Spend, Step
from stories.models import Story, Tool
from stories.newsroom import judging, writing
from tests.newsroom.conftest import ARTICLE


def cycle():
    step = Step.objects.create(run=Run.objects.create(kind=Run.Kind.CYCLE), name="test")
    judging.judge(step, final=True)
    writing.write_step(step)


@pytest.mark.parametrize(("kind", "marked"), [("Scores", "judged_by"), ("Draft", "written_by")])
def test_a_call_in_flight_at_a_sigkill_is_counted_and_not_made_again(claude, transactional_db, pick, kind, marked):
    pick()
    Tool.objects.create(name="uv")
    # A fork starts with the SDK already imported, and must open its own connection.
    sdk.connect().close()
    connection.close()
    worker = multiprocessing.get_context("fork").Process(target=cycle, daemon=True)
    claude.before_reply = lambda call: call.kind == kind and worker.kill()
    worker.start()
    worker.join(60)
    assert worker.exitcode == -signal.SIGKILL

    cycle()
    assert (len(claude.asked(kind)), claude.paid_twice()) == (1, [])
    assert Spend.objects.filter(state=Spend.State.RESERVED, usd__gt=0).count() == 1
    story = Story.objects.get()
    assert (getattr(story, marked), story.status) == ("local", "in_review")
    assert story.summary.startswith(ARTICLE[:40])
