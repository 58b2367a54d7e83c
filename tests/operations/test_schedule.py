from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from digests.models import Dispatch
from radar_site.console import pipeline, schedule
from radar_site.core import killswitch
from radar_site.core.models import Preferences, Run
from stories.models import Tool
from tests.factories import make_source

NOON = datetime(2027, 1, 5, 12, tzinfo=UTC)


@pytest.fixture
def tick(steps, jobs):
    def at(moment):
        steps.clear()
        with time_machine.travel(moment, tick=False):
            schedule.tick()
            jobs.run()
        return list(steps)

    return at


def test_the_cycle_runs_at_three_in_the_editors_zone(tick):
    Preferences.objects.create(time_zone="Asia/Tokyo")
    tick(NOON)
    assert tick(NOON.replace(hour=17, minute=59)) == []
    assert tick(NOON.replace(hour=18)) == list(pipeline.STEPS)
    assert tick(NOON.replace(hour=18, minute=1)) == []


def test_a_laptop_that_slept_for_days_catches_up_once(tick):
    tick(NOON)
    assert tick(NOON + timedelta(days=5)) == list(pipeline.STEPS)
    assert tick(NOON + timedelta(days=5, minutes=1)) == []


def test_a_cycle_run_by_hand_leaves_only_the_sending(tick):
    with time_machine.travel(NOON):
        pipeline.run_now()
    assert tick(NOON + timedelta(minutes=5)) == ["deliver"]


def test_a_new_home_waits_for_the_welcome_pages_and_then_runs_one_cycle(tick, admin_user):
    Preferences.objects.create(seeded_at=NOON)
    Tool.objects.create(name="Kiln")
    assert tick(NOON) == []
    with time_machine.travel(NOON + timedelta(minutes=2)):
        Preferences.objects.update(onboarded_at=NOON)
        pipeline.request_cycle()
    assert tick(NOON + timedelta(minutes=3)) == pipeline.ON_REQUEST
    assert tick(NOON + timedelta(minutes=4)) == ["deliver"]


def test_a_new_home_without_a_stack_waits_only_for_the_next_cycle_time(tick):
    Preferences.objects.create(seeded_at=NOON)
    assert tick(NOON) == []
    assert tick(NOON + timedelta(days=1)) == list(pipeline.STEPS)


def test_a_failing_cycle_is_resumed_with_growing_pauses(tick, steps):
    tried = []
    for minute in range(30):
        steps.errors["triage"] = OSError()
        if "triage" in tick(NOON + timedelta(minutes=minute)):
            tried.append(minute)
    assert tried == [0, 1, 3, 9, 23]
    assert Run.objects.count() == 1


def test_a_fault_in_queueing_the_cycle_does_not_stop_the_scans(tick):
    Run.objects.create(kind="cycle", status="failed", slot=NOON, finished_at=NOON)
    make_source(next_poll_at=NOON)
    assert tick(NOON) == ["scan"]


def test_nothing_starts_while_the_kill_switch_is_on(tick):
    make_source(next_poll_at=NOON)
    killswitch.stop()
    assert tick(NOON) == []
    killswitch.go()
    assert tick(NOON + timedelta(minutes=1)) == list(pipeline.STEPS)


def test_sources_are_scanned_between_cycles_only_when_one_is_due(tick):
    tick(NOON)
    make_source(next_poll_at=NOON + timedelta(minutes=20))
    assert tick(NOON + timedelta(minutes=19)) == []
    assert tick(NOON + timedelta(minutes=21)) == ["scan"]


def test_a_cycle_that_found_the_network_down_is_done_again_once_it_is_back(tick, steps):
    steps.counts = {"polled": 3, "failed": 3}
    tick(NOON)
    make_source(next_poll_at=NOON)
    assert tick(NOON + timedelta(minutes=20)) == ["scan"]
    steps.counts = {"polled": 3, "failed": 0, "scanned": 9}
    assert tick(NOON + timedelta(minutes=40)) == ["scan", "triage", *pipeline.STEPS]
    assert tick(NOON + timedelta(minutes=60)) == ["scan", "triage"]


@pytest.mark.django_db
@given(
    zone=st.sampled_from(["America/New_York", "Europe/London", "Australia/Lord_Howe", "Pacific/Kiritimati"]),
    at=st.builds(time, st.integers(0, 23), st.sampled_from([0, 30])),
    day=st.sampled_from([(3, 14), (3, 28), (4, 4), (10, 3), (10, 31), (11, 7)]),
)
def test_each_day_around_a_clock_change_has_one_slot(zone, at, day):
    Preferences.objects.update_or_create(defaults={"time_zone": zone, "cycle_time": at})
    moment, days = datetime(2027, *day, tzinfo=UTC) - timedelta(days=3), []
    for _ in range(6):
        with time_machine.travel(moment, tick=False):
            assert schedule.last_slot() <= moment
            moment = schedule.next_cycle()
        days.append(moment.astimezone(ZoneInfo(zone)).date())
    assert days == [days[0] + timedelta(days=n) for n in range(6)]


def test_the_notice_of_the_kill_switch_is_retried_while_the_switch_is_on(tick, site, settings):
    settings.RADAR_WEBHOOK_URL = site.serve("/hook", "Busy", 503)
    with time_machine.travel(NOON):
        killswitch.stop()
    tick(NOON)
    site.serve("/hook")
    tick(NOON + timedelta(minutes=2))
    assert [asked.json["subject"] for asked in site.requests] == ["Radar's kill switch is on"] * 2
    assert Dispatch.objects.get().status == "sent"
