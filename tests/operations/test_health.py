from datetime import timedelta

import pytest
from django.utils import timezone

from radar_site.console import watch
from radar_site.core import jobs, killswitch, leases
from radar_site.core.models import Heartbeat, Run

pytestmark = pytest.mark.django_db


def health(client):
    reply = client.get("/healthz")
    return reply.status_code, reply.json()["status"], reply.json()["faults"]


def test_health_needs_a_recent_job(client):
    jobs.run(jobs.path_of(leases.sweep))
    assert health(client) == (200, "ok", [])
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=10))
    assert health(client) == (503, "failing", ["no worker is taking jobs"])


def test_workers_in_a_long_job_are_healthy(client):
    with leases.held("job long"):
        assert health(client) == (200, "ok", [])


def test_a_failed_cycle_is_unhealthy_unless_it_was_run_by_hand(client):
    jobs.beat()
    Run.objects.create(kind="cycle", status="failed", finished_at=timezone.now())
    assert health(client) == (200, "ok", [])
    Run.objects.update(slot=timezone.now())
    assert health(client) == (503, "failing", ["the last scheduled cycle failed"])


def test_the_kill_switch_is_shown_and_is_no_fault(client):
    jobs.beat()
    killswitch.stop()
    assert health(client) == (200, "stopped", [])


def test_the_monitor_is_pinged_only_while_all_is_well(settings, site):
    settings.RADAR_PING_URL = site.serve("/ping/abcdef")
    watch.look()
    assert not site.requests
    jobs.beat()
    watch.look()
    killswitch.stop()
    watch.look()
    assert len(site.requests) == 1
