import socket
import threading
import time
from contextlib import suppress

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


@pytest.mark.parametrize("rest", [b"", b"more than it said\r\n\r\n"], ids=["dropped", "overlong"])
def test_a_kept_connection_that_has_gone_bad_is_replaced(rest):
    def serve():
        for _ in range(2):
            with suppress(ConnectionError), listener.accept()[0] as peer:
                peer.recv(4096)
                peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi" + rest)
                peer.recv(4096)

    def lane():
        for _ in range(2):
            bodies.append((yield Ask(f"http://127.0.0.1:{listener.getsockname()[1]}/")).body)

    bodies = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        run_lanes([lane()])
    assert bodies == [b"hi", b"hi"]
