"""Trials of stories, in the cycle and on request."""

import pytest
from django.utils import timezone

from radar_site.core import killswitch, limits
from radar_site.core.models import Step
from sandbox.models import SandboxRun, TrialRequest
from stories import trials
from stories.models import Rubric, Story
from tests.factories import make_candidate, make_story, make_trial
from tests.sandbox.daemons import with_a_daemon


@pytest.fixture
def pick(registry):
    def make(name, score=44, code="", **fields):
        registry.pypi(name, code, repo=f"acme/{name}")
        registry.repository(f"acme/{name}", {"pyproject.toml": f'[project]\nname = "{name}"'})
        return make_story(name, make_candidate(name, url=f"https://github.com/acme/{name}"), score=score, **fields)

    return make


def verdicts():
    return dict(Story.objects.exclude(trial=None).values_list("title", "trial__verdict"))


def test_the_top_three_picks_are_tried_and_only_once(bubblewrap, step, pick, registry):
    for score, name in enumerate(["fourth", "third", "second", "first"], 40):
        pick(name, score)
    pick("mention", 50, is_pick=False)
    pick("killed", 50, status=Story.Status.KILLED)
    assert trials.trial_step(step).counts == {"tried": 3}
    assert verdicts() == dict.fromkeys(["first", "second", "third"], "worked")
    registry.site.requests.clear()
    assert trials.trial_step(step).counts == {"tried": 0}
    assert not registry.site.requests


def test_a_pick_with_no_package_or_that_broke_earlier_gives_its_turn_to_the_next(bubblewrap, step, pick):
    Rubric.objects.update_or_create(pk=Rubric.load().pk, defaults={"trials_per_cycle": 1})
    make_story("essay", make_candidate("essay", body="Only words."), score=50)
    pick("broken", 45, "import nothing_at_all")
    pick("sound", 40)
    trials.trial_step(step)
    assert verdicts() == {"essay": "not_tested", "broken": "failed"}
    trials.trial_step(step)
    assert verdicts() == {"essay": "not_tested", "broken": "failed", "sound": "worked"}
    assert SandboxRun.objects.count() == 3


def test_a_scheduled_trial_waits_for_osv(bubblewrap, step, pick, registry):
    story, healthy = pick("kiln"), registry.site.routes["/v1/query"]
    registry.site.serve("/v1/query", status=503)
    trials.trial_step(step)
    story.refresh_from_db()
    assert (story.trial.verdict, registry.downloads()) == ("not_tested", [])
    assert "waits" in story.trial.reason
    registry.site.route("/v1/query", healthy)
    trials.trial_step(step)
    assert verdicts() == {"kiln": "worked"}


def test_a_fault_in_one_trial_does_not_cost_the_next_its_turn(bubblewrap, step, pick):
    odd = make_candidate("odd", facts={"packages": [None]})
    make_story("odd", odd, score=50)
    pick("kiln")
    trials.trial_step(step)
    assert verdicts() == {"odd": "not_tested", "kiln": "worked"}


def test_with_no_back_end_nothing_runs_and_the_brief_says_how_to_get_one(settings, programs, step, pick, registry):
    settings.RADAR_SANDBOX = "auto"
    story = pick("kiln")
    trials.trial_step(step)
    story.refresh_from_db()
    assert (story.trial.verdict, story.trial.reason) == ("not_tested", "There is no sandbox here to run it in.")
    assert "Install Podman or Docker" in step.warnings[0]
    assert not registry.site.requests


def test_a_sandbox_that_is_switched_off_is_no_cause_for_a_warning(step, pick):
    pick("kiln")
    trials.trial_step(step)
    assert (verdicts(), step.warnings) == ({"kiln": "not_tested"}, [])


def test_the_cycles_limit_cuts_a_trial_short_and_begins_no_other(bubblewrap, step, pick, monkeypatch, skip_ahead, mark):
    monkeypatch.setattr(limits, "CYCLE_TRIAL_SECONDS", limits.TRIAL_SECONDS // 2)
    skip_ahead(limits.CYCLE_TRIAL_SECONDS)
    pick("slow", 50, with_a_daemon(mark))
    pick("next", 40)
    trials.trial_step(step)
    assert verdicts() == {"slow": "not_tested"}
    assert "time for its trial ran out" in SandboxRun.objects.get().reason
    assert "time for trials ran out" in step.warnings[0]


def test_a_request_is_pending_until_its_job_has_run_and_asking_twice_runs_it_once(bubblewrap, pick, jobs):
    story = pick("kiln", is_pick=False, trial_note="Of an earlier trial.")
    trials.request_trial(story)
    trials.request_trial(story)
    assert (trials.is_pending(story), len(jobs)) == (True, 1)
    jobs.append(jobs[0])
    jobs.run()
    story.refresh_from_db()
    assert (trials.is_pending(story), story.trial.verdict, story.trial_note) == (False, "worked", "")
    assert Step.objects.get().counts == {"tried": 1}


def test_a_request_whose_worker_died_is_taken_up_by_the_cycle(bubblewrap, step, pick, jobs):
    story = pick("kiln", is_pick=False)
    trials.request_trial(story)
    TrialRequest.objects.update(created_at=timezone.now() - 2 * trials.PENDING_FOR)
    assert not trials.is_pending(story)
    trials.trial_step(step)
    assert (verdicts(), TrialRequest.objects.count()) == ({"kiln": "worked"}, 0)


def test_the_kill_switch_stops_a_requested_trial(bubblewrap, pick, jobs, registry):
    story = pick("kiln")
    trials.request_trial(story)
    killswitch.stop()
    jobs.run()
    assert (verdicts(), trials.is_pending(story), registry.site.requests) == ({}, False, [])
    assert Step.objects.get().status == "stopped"


def test_time_to_adopt_comes_from_the_trial_or_else_from_the_rubric(db):
    runs = [make_trial(), make_trial(kind="mcp", verdict="needs_credential"), make_trial(verdict="failed"), None]
    assert [trials.minutes_to_adopt(make_story(trial=run)) for run in runs] == [2, 15, None, 15]
