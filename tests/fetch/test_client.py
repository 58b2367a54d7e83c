import gzip
import socket
import ssl
import time
import tracemalloc
import zlib
from email.utils import formatdate

import pytest
import trustme

from radar_site.core import killswitch, limits
from radar_site.core.fetch import FetchError, Reply, Unreachable, connection, fetch, retry_after
from tests.loopback import Site

pytestmark = pytest.mark.django_db

TEXT = b"news " * 200_000


def redirect(site, path, status, to):
    return site.serve(path, status=status, headers={"Location": to})


def test_any_status_is_returned(site):
    reply = fetch(site.serve("/a", {"error": "teapot"}, status=418))
    assert (reply.ok, reply.status, reply.json()) == (False, 418, {"error": "teapot"})
    assert reply.headers["content-TYPE"] == "application/json"


def test_json_is_posted(site):
    fetch(site.serve("/hook"), method="POST", json={"text": "é"})
    assert site.requests[0].json == {"text": "é"}


def test_a_path_is_escaped_once(site):
    assert fetch(site.serve("/caf%C3%A9%20a%2Fb").replace("%C3%A9%20", "é ")).ok


@pytest.mark.parametrize(("first", "second", "moved_to"), [(301, 308, "/c"), (301, 302, "/b"), (307, 301, None)])
def test_only_an_unbroken_run_of_permanent_redirects_is_a_move(site, first, second, moved_to):
    redirect(site, "/b", second, site.serve("/c"))
    reply = fetch(redirect(site, "/a", first, "/b"))
    assert (reply.url, reply.moved_to) == (f"{site.url}/c", moved_to and site.url + moved_to)


def test_a_redirect_loop_ends(site):
    with pytest.raises(FetchError, match="redirected more than"):
        fetch(redirect(site, "/a", 302, "/a"))


def test_credentials_follow_a_redirect_only_within_their_origin(site):
    with Site() as other:
        redirect(site, "/b", 302, other.serve("/c"))
        fetch(redirect(site, "/a", 302, "/b").replace("//", "//me:p%40ss@"), headers={"X-Key": "k"})
        assert (site.requests[1].headers["Authorization"], site.requests[1].headers["X-Key"]) == (
            "Basic bWU6cEBzcw==",
            "k",
        )
        assert not {"Authorization", "X-Key"} & set(other.requests[0].headers)


def test_a_post_is_neither_turned_into_a_get_nor_sent_to_another_origin(site):
    with Site() as other:
        assert fetch(redirect(site, "/a", 302, site.serve("/b")), method="POST", json={}).status == 302
        assert fetch(redirect(site, "/c", 307, other.url), method="POST", json={}).status == 307
        assert fetch(redirect(site, "/d", 307, "/b"), method="POST", json={}).status == 200


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(TEXT)),
        ("gzip", gzip.compress(TEXT[:5]) + gzip.compress(TEXT[5:]) + b"\0\0"),
        ("deflate", zlib.compress(TEXT)),
        ("deflate", zlib.compress(TEXT, wbits=-15)),
        ("gzip, gzip", gzip.compress(gzip.compress(TEXT))),
        ("UTF-8", TEXT),
    ],
    ids=range(6),
)
def test_compression_is_undone(site, encoding, body):
    assert fetch(site.serve("/a", body, headers={"Content-Encoding": encoding})).body == TEXT


def test_a_compressed_reply_that_is_cut_short_is_a_fault(site):
    with pytest.raises(FetchError, match="damaged"):
        fetch(site.serve("/a", gzip.compress(TEXT)[:-20], headers={"Content-Encoding": "gzip"}))


def test_a_small_reply_that_inflates_past_the_limit_is_never_held_whole(site, monkeypatch):
    monkeypatch.setattr(limits, "REPLY_BYTES", limits.MB)
    url = site.serve("/a", gzip.compress(bytes(30 * limits.MB)), headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    with pytest.raises(FetchError, match="limit of 1 MB"):
        fetch(url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * limits.MB


def test_a_declared_length_past_the_limit_is_refused_unread(site):
    with pytest.raises(FetchError, match="limit of 15 MB"):
        fetch(site.serve("/a", headers={"Content-Length": 16 * limits.MB}))


def test_an_endless_reply_stops_at_the_limit(raw_server):
    def talk(peer):
        peer.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            peer.sendall(TEXT)

    with pytest.raises(FetchError, match="limit of 15 MB"):
        fetch(f"http://127.0.0.1:{raw_server(talk)}/")


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_a_dripping_reply_stops_at_the_deadline(raw_server, monkeypatch, start):
    def talk(peer):
        peer.sendall(start)
        while True:
            peer.sendall(b"x")
            time.sleep(0.02)

    monkeypatch.setattr(limits, "REPLY_SECONDS", 0.3)
    with pytest.raises(FetchError, match="took longer"):
        fetch(f"http://127.0.0.1:{raw_server(talk)}/")


def test_redirects_share_one_deadline(site, monkeypatch):
    monkeypatch.setattr(limits, "REPLY_SECONDS", 0.3)
    with pytest.raises(FetchError, match="took longer"):
        fetch(site.route("/a", lambda asked: time.sleep(0.1) or (302, {"Location": "/a"}, b"")))


def test_a_reply_shorter_than_its_length_is_a_fault(site):
    with pytest.raises(FetchError, match="broke off"):
        fetch(site.serve("/a", b"half", headers={"Content-Length": 8}))


def test_an_error_does_not_show_the_path():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(Unreachable) as error:
            fetch(f"http://127.0.0.1:{unheard.getsockname()[1]}/hooks/hunter2")
    assert "hunter2" not in str(error.value)


def test_a_header_cannot_add_another(site):
    with pytest.raises(FetchError, match="does not allow"):
        fetch(site.serve("/a"), headers={"If-None-Match": "a\r\nX: b"})
    assert not site.requests


@pytest.mark.parametrize(("name", "trusted"), [("blog.example", True), ("other.example", False)])
def test_the_certificate_must_be_for_the_name(settings, names, raw_server, monkeypatch, name, trusted):
    authority, server, client = (
        trustme.CA(),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert(name).configure_cert(server)
    authority.configure_trust(client)
    monkeypatch.setattr(connection, "tls_context", lambda: client)
    settings.RADAR_ALLOWED_NETWORKS, names["blog.example"] = "blog.example", ["127.0.0.1"]

    def talk(peer):
        with server.wrap_socket(peer, server_side=True) as secure:
            secure.recv(4096)
            secure.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi")

    url = f"https://blog.example:{raw_server(talk)}/"
    if trusted:
        assert fetch(url).text == "hi"
    else:
        with pytest.raises(FetchError, match=r"certificate of blog\.example is not trusted"):
            fetch(url)


def test_certificates_are_verified_by_default():
    assert (connection.tls_context().verify_mode, connection.tls_context().check_hostname) == (ssl.CERT_REQUIRED, True)


def test_the_kill_switch_stops_the_next_hop(site):
    url = site.route("/a", lambda asked: killswitch.stop_file().touch() or (302, {"Location": "/b"}, b""))
    with pytest.raises(killswitch.Stopped):
        fetch(url)
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "120"}, 120),
        ({"Retry-After": formatdate(1_800_000_090, usegmt=True)}, 90),
        ({"Retry-After": "-5"}, 0),
        ({"Retry-After": "9" * 400}, 86_400),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": "soon"}, None),
        ({"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1800000030"}, 30),
        ({"x-ratelimit-remaining": "7", "x-ratelimit-reset": "1800000030"}, None),
        ({"RateLimit": '"api";r=0;t=45'}, 45),
        ({"RateLimit": '"api";r=10;t=45'}, None),
    ],
)
def test_the_wait_that_a_service_asks_for_is_read(time_machine, headers, seconds):
    time_machine.move_to(1_800_000_000, tick=False)
    assert retry_after(Reply("", 429, headers)) == seconds
