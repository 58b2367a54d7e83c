import socket
import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from radar_site.core import killswitch, limits
from radar_site.core.fetch.connection import Connections
from sources import hosts, recording, scanner, starter
from sources.kinds import KINDS
from sources.models import Candidate, Host, Source
from sources.scanning import poll_now, scan, scan_due, scan_step
from sources.values import Item, Page
from tests.factories import make_source
from tests.loopback import Site
from tests.sources.following import feed, follow, now, paths

pytestmark = pytest.mark.django_db


def test_a_source_is_polled_when_due_by_its_tier(site, time_machine):
    follow(site, "/a", tier="A"), follow(site, "/b", name=""), follow(site, "/off", enabled=False)
    assert (scan().new, scan().polled) == (2, 0)
    time_machine.move_to(timezone.now() + timedelta(minutes=21))
    scan()
    scan(everything=True, tier="B")
    assert paths(site) == ["/a", "/b", "/a", "/b"]
    assert Source.objects.get(tier="B", enabled=True).name == "Tool news"


def test_retry_after_quietens_the_whole_host_across_scans(site, time_machine):
    follow(site, "/a", status=429, headers={"Retry-After": "3600"}), follow(site, "/b")
    assert scan().postponed == 1
    time_machine.move_to(timezone.now() + timedelta(minutes=30))
    follow(site, "/c")
    assert (scan().polled, paths(site)) == (0, ["/a"])
    time_machine.shift(timedelta(minutes=31))
    assert scan().new == 2


def test_one_host_is_asked_once_at_a_time_and_a_slow_one_holds_up_no_other(site, monkeypatch):
    monkeypatch.setattr(limits, "REPLY_SECONDS", 120)
    busy, finished = threading.Lock(), threading.Event()

    def answer(asked):
        alone = busy.acquire(blocking=False)
        time.sleep(0.01)
        busy.release()
        if len(site.requests) == 5:
            finished.set()
        return 200 if alone else 500, {}, feed(asked.path[1:])

    with Site() as slow:
        make_source(target=slow.route("/", lambda asked: (200 if finished.wait(60) else 500, {}, feed())))
        for n in range(5):
            make_source(target=site.route(f"/{n}", answer))
        report = scan()
    assert (report.new, report.failed) == (6, 0)


def test_a_fault_in_reading_or_storing_one_source_loses_no_other(site, paged, monkeypatch):
    def store(citations, real=recording.store):
        return 1 / 0 if any(one.item.title == "poison" for one in citations) else real(citations)

    monkeypatch.setattr(recording, "store", store)
    follow(site, "/bug", {}, kind="paged"), follow(site, "/odd", kind="unheard-of"), follow(site, "/good")
    poisoned = follow(site, "/poison", headers={"ETag": '"1"'})
    make_source(target="nonsense")
    report = scan()
    assert (report.new, report.failed, now(poisoned).etag) == (1, 4, "")


def test_a_host_that_is_down_is_not_tried_for_each_source_but_one_that_redirects_there_is(site, monkeypatch):
    tried, connect = [], Connections.connect_tcp
    monkeypatch.setattr(
        Connections, "connect_tcp", lambda *args, **to: tried.append(to["port"]) or connect(*args, **to)
    )
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        port = unheard.getsockname()[1]
        for n in range(5):
            make_source(target=f"http://127.0.0.1:{port}/{n}")
            follow(site, f"/{n}", status=302, headers={"Location": f"http://127.0.0.1:{port}/"})
        follow(site, "/good")
        report = scan()
    assert (report.failed, report.new, tried.count(port)) == (10, 1, scanner.MOST_UNREACHABLE + 5)


def test_a_pause_is_kept_between_sources_and_between_scans(site, paged):
    paged(pause=0.2)
    times = []
    for path in ("/a", "/b"):
        url = site.route(path, lambda asked: times.append(time.monotonic()) or (200, {}, {"word": "x"}))
        make_source(target=url, kind="paged")
    scan(), scan(everything=True)
    assert min(times[n + 1] - times[n] for n in range(3)) >= 0.19


def test_the_kill_switch_ends_a_scan_and_keeps_what_was_read(site):
    follow(site, "/a")
    make_source(target=site.route("/b", lambda asked: killswitch.stop_file().touch() or (304, {}, b"")))
    last = follow(site, "/c")
    with pytest.raises(killswitch.Stopped):
        scan()
    assert (paths(site), Candidate.objects.count(), now(last).failures) == (["/a", "/b"], 1, 0)
    assert not Host.objects.exclude(claimed_by="").exists()


def test_a_living_scan_keeps_its_hosts_and_a_dead_one_does_not(site, monkeypatch):
    monkeypatch.setattr(scanner, "PATIENCE", 0.1)
    follow(site)
    scan()
    with hosts.claimant() as other:
        Host.objects.update(claimed_by=other)
        assert scan(everything=True).postponed == 1
    monkeypatch.setattr(scanner, "PATIENCE", 10)
    Host.objects.update(claimed_by="scan that was killed")
    assert scan(everything=True).polled == 1


@pytest.mark.django_db(transaction=True)
def test_two_scans_at_once_poll_each_source_once(site):
    def work():
        reports.append(scan())
        connection.close()

    reports = []
    with Site() as other:
        for n in range(10):
            follow(site, f"/{n}"), follow(other, f"/{n}")
        threads = [threading.Thread(target=work) for _ in range(2)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        assert len(site.requests) == len(other.requests) == 10
    assert sum(report.new for report in reports) == Candidate.objects.count() == 10


def test_a_source_deleted_during_its_poll_is_let_go(site, paged):
    paged(read=lambda source, reply: Source.objects.all().delete() and Page([Item("https://a.example/", "A")]))
    follow(site, kind="paged")
    assert scan().new == 0


def test_the_cycle_polls_all_but_those_resting_and_flags_failures(site, step, paged):
    paged(every=3600)
    (
        follow(site, "/good"),
        follow(site, "/bad", status=500, name="Bad"),
        follow(site, "/hourly", {"word": "x"}, kind="paged"),
    )
    assert scan_due(step).counts == {"scanned": 2, "polled": 3, "failed": 1}
    assert scan_step(step).counts == {"scanned": 0, "polled": 1, "failed": 0}
    assert step.warnings == ["The source “Bad” is failing. The site has a fault (500 Internal Server Error)."]


def test_poll_now_ignores_the_schedule(site):
    source = follow(site, next_poll_at=timezone.now() + timedelta(days=1), failures=3)
    follow(site, "/other")
    poll_now(source.pk)
    assert paths(site) == ["/feed"]


def test_starter_sources_are_valid_and_seeded_once():
    starter.seed(), starter.seed()
    sources = list(Source.objects.all())
    assert 40 < len(sources) < 60
    assert all(KINDS[one.kind].clean(one.target) == one.target and KINDS[one.kind].request(one) for one in sources)
