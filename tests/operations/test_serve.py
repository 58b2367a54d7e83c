import os
import re
import signal
import socket
import time
from datetime import timedelta

import httpx
import psutil
import pytest
from django.utils import timezone
from django_q.models import Schedule

from radar_site.console import health, supervisor, webserver
from radar_site.core import jobs, leases
from radar_site.core.errors import RadarError
from radar_site.core.models import Heartbeat
from tests.loopback import free_port
from tests.operations.morning import brief, follow_the_news
from tests.program import wait_until


def gone(processes):
    return all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in processes)


def test_scheduled_jobs_leave_a_brief_and_ctrl_c_stops_everything(radar, site):
    follow_the_news(radar, site)
    with radar.served() as browser:
        wait_until(lambda: "Tabwright" in brief(radar))
        assert "Sundays" not in brief(radar)
        assert "Tabwright" not in browser.get("/").text
        link = re.search(r"http://\S+/setup/\S+", radar.log.read_text())[0]
        assert "Create your account" in browser.get(link).text
        family = psutil.Process(radar.server.pid).children(recursive=True)
        radar.server.send_signal(signal.SIGINT)
        assert radar.server.wait(30) == 0
    wait_until(lambda: gone(family))
    assert "Traceback" not in radar.log.read_text()
    radar.run("now")


def leaders(supervisor):
    """Since Python 3.14 it has one more child, multiprocessing's resource tracker."""
    return [child for child in supervisor.children() if os.getsid(child.pid) == child.pid]


def test_killed_children_are_replaced_and_none_outlives_the_supervisor(radar):
    with radar.served() as browser:
        server = psutil.Process(radar.server.pid)
        first = [member for leader in leaders(server) for member in (leader, *leader.children(recursive=True))]
        for leader in leaders(server):
            leader.kill()
        wait_until(lambda: gone(first) and len(leaders(server)) == 2 and browser.get("/").is_success)
        second = server.children(recursive=True)
        server.kill()
        wait_until(lambda: gone(second))


def test_a_second_serve_points_to_the_first(radar):
    with radar.served() as browser:
        refused = radar.run("serve", "--port", free_port(), check=False)
        assert refused.stderr == f"radar: Radar is already running at {browser.base_url}/console/\n"
        assert browser.get("/healthz").is_success
        assert "RADAR_PUBLIC_URL" in browser.get("/", headers={"Host": "mybox.example"}).text


def test_the_heartbeat_goes_with_the_last_cluster_of_a_home(radar):
    def heartbeats():
        return int(radar.run("manage", "shell", "-v0", "-c", "print(Heartbeat.objects.count())").stdout)

    with radar.served() as browser:
        with radar.started("worker") as worker:
            wait_until(lambda: leaders(psutil.Process(worker.pid)))
        assert browser.get("/healthz").is_success
    assert heartbeats() == 0


def test_a_mistyped_host_is_refused():
    with pytest.raises(RadarError, match="--host takes"):
        webserver.claim("127..0.1", 8000)


def test_it_answers_to_the_host_that_it_was_given(radar):
    port = free_port()
    with radar.started("serve", "--host", "127.0.0.7", "--port", port):
        assert wait_until(lambda: httpx.get(f"http://127.0.0.7:{port}/", trust_env=False)).status_code == 200


def test_a_port_in_use_is_one_clear_line(radar):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = radar.run("serve", "--port", taken.getsockname()[1], check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--port" in done.stderr


@pytest.fixture
def silent_workers(db, monkeypatch):
    monkeypatch.setattr(health, "SILENCE", timedelta(seconds=30))
    workers = supervisor.Workers()
    workers.started = time.monotonic()
    workers.heard = time.monotonic() - 31
    return workers


def test_a_cluster_that_takes_no_heartbeat_has_stalled(silent_workers, jobs):
    assert silent_workers.fault() == "stalled"
    assert jobs == [("radar_site.console.schedule.tick", ())]
    assert Schedule.objects.get().next_run <= timezone.now() + timedelta(minutes=1)


def test_workers_with_another_secret_key_refuse_to_start(db, settings):
    jobs.beat()
    Heartbeat.objects.update(home="other:/home")
    supervisor.Workers()
    settings.SECRET_KEY = "made-on-this-machine"
    with pytest.raises(RadarError, match="same RADAR_SECRET_KEY"):
        supervisor.Workers()


def test_a_cluster_that_took_a_heartbeat_has_not(silent_workers):
    jobs.beat()
    assert silent_workers.fault() == ""


def test_a_cluster_in_a_long_job_has_not(silent_workers):
    with leases.held("job long"):
        assert silent_workers.fault() == ""
