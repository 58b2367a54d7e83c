import threading
import time

import pytest

from radar_site.core import killswitch
from radar_site.core.fetch import FetchError
from radar_site.core.fetch.crawling import IN_MEMORY, Ask, run_lanes
from tests.loopback import Site

pytestmark = pytest.mark.django_db


def lane(results, *urls):
    for url in urls:
        try:
            results.append((yield Ask(url)).body)
        except FetchError as error:
            results.append(error)


def test_hosts_are_asked_at_the_same_time(site):
    both, results = threading.Barrier(2, timeout=10), []

    def answer(asked):
        both.wait()
        return 200, {}, b"ok"

    with Site() as other:
        run_lanes(lane(results, server.route("/", answer)) for server in (site, other))
    assert results == [b"ok", b"ok"]


def test_lanes_that_are_redirected_to_one_host_take_turns(site):
    busy, results = threading.Lock(), []

    def answer(asked):
        if not busy.acquire(blocking=False):
            return 200, {}, b"overlap"
        time.sleep(0.05)
        busy.release()
        return 200, {}, b"alone"

    with Site() as one, Site() as two:
        moved = {"Location": site.route("/", answer)}
        run_lanes(lane(results, server.serve("/", status=302, headers=moved)) for server in (one, two))
    assert results == [b"alone", b"alone"]


def test_a_lane_goes_on_after_an_error_and_gets_a_large_body_whole(site):
    results, large = [], b"x" * (IN_MEMORY * 2)
    run_lanes([lane(results, "nonsense", site.serve("/", large))])
    assert isinstance(results[0], FetchError)
    assert results[1] == large


def test_the_kill_switch_ends_a_crawl(site):
    url = site.route("/", lambda asked: killswitch.stop_file().touch() or (200, {}, b""))
    with pytest.raises(killswitch.Stopped):
        run_lanes([lane([], url, url)])
    assert len(site.requests) == 1
