import itertools
import socket
import threading
import time
from urllib.parse import quote

import pytest
from django.core import serializers

from radar_site.core.fetch import guard
from radar_site.core.fetch.connection import tls_context
from sources.adding import ensure_source
from sources.discovery import preview
from sources.kinds import imap
from sources.kinds.imap.mailbox import wire_name
from sources.models import Candidate, Sighting, Source
from tests.kinds import dovecot
from tests.kinds.samples import letter, story, titles

users = itertools.count()


@pytest.fixture(scope="module")
def server(needs):
    with dovecot.running(needs("dovecot")) as running:
        yield running


@pytest.fixture
def mailbox(server, settings, monkeypatch):
    """A logged-in client of an empty mailbox that Radar is set up to read."""
    user = f"ada{next(users)}@home.example"
    settings.RADAR_IMAP_URL = f"imaps://{user}:{quote(dovecot.PASSWORD, safe='')}@127.0.0.1:{server.port}"
    monkeypatch.setenv("SSL_CERT_FILE", str(server.authority))
    tls_context.cache_clear()
    with server.client(user) as client:
        yield client
    tls_context.cache_clear()


@pytest.fixture
def inbox(db):
    return ensure_source("imap", "")


def deliver(mailbox, name, folder="INBOX", url=None, arrived=None):
    message = letter(story(url or f"https://kiln.example/{name}", f"All about {name}"))
    assert mailbox.append(folder, None, arrived, message)[0] == "OK"


def test_each_message_is_read_once_and_is_left_unread(mailbox, poll, inbox, site):
    tracked = site.serve(
        "/ss/c/Zx81kQ", status=302, headers={"Location": "https://kiln.example/all-about-clay?reader=Zx81kQ"}
    )
    deliver(mailbox, "clay", url=tracked)
    assert titles(poll(inbox)) == ["All about clay"]
    assert poll(inbox) == []
    deliver(mailbox, "glaze")
    assert titles(poll(inbox)) == ["All about glaze"]

    assert len(site.requests) == 1
    assert mailbox.status("INBOX", "(UNSEEN RECENT)")[1] == [b"INBOX (RECENT 2 UNSEEN 2)"]
    rows = [*Source.objects.all(), *Candidate.objects.all(), *Sighting.objects.all()]
    assert "Zx81kQ" not in serializers.serialize("json", rows)


def test_old_mail_is_not_read_and_a_backlog_is_finished_by_later_polls(mailbox, poll, inbox, monkeypatch):
    monkeypatch.setattr(imap, "MOST_MESSAGES", 2)
    deliver(mailbox, "history", arrived=time.time() - 90 * 86400)
    for name in ("clay", "glaze", "fire"):
        deliver(mailbox, name)
    assert [len(poll(inbox)) for _ in range(3)] == [2, 1, 0]


def test_a_folder_that_was_made_anew_is_read_from_its_start(mailbox, poll):
    name = 'Bücher & "Werkzeug"'
    source = ensure_source("imap", name)
    for post in ("clay", "glaze"):
        mailbox.create(wire_name(name))
        deliver(mailbox, post, wire_name(name))
        assert titles(poll(source)) == [f"All about {post}"]
        mailbox.delete(wire_name(name))


def test_a_link_whose_tracker_was_down_is_tried_again_without_holding_up_other_mail(mailbox, poll, inbox, site):
    deliver(mailbox, "clay", url=site.serve("/ss/c/Zx81kQ", status=503))
    deliver(mailbox, "glaze")
    assert titles(poll(inbox)) == ["All about glaze"]
    site.serve("/ss/c/Zx81kQ", status=302, headers={"Location": "https://kiln.example/clay"})
    assert titles(poll(inbox)) == ["All about clay"]
    assert inbox.cursor["again"] == []


def test_a_preview_shows_the_newest_mail_and_moves_nothing_on(mailbox, poll, inbox):
    deliver(mailbox, "clay")
    deliver(mailbox, "glaze")
    assert titles(preview(inbox).items) == ["All about glaze", "All about clay"]
    assert len(poll(inbox)) == 2


def test_the_plain_port_is_upgraded_with_starttls(mailbox, server, settings, poll, inbox):
    url = settings.RADAR_IMAP_URL.replace("imaps:", "imap:").rpartition(":")[0]
    settings.RADAR_IMAP_URL = f"{url}:{server.plain_port}"
    deliver(mailbox, "clay")
    assert len(poll(inbox)) == 1


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("authority", "can't be trusted"),
        ("name", "can't be trusted"),
        ("password", "refused the login"),
        ("folder", "no folder named “Nowhere”"),
        ("network", "RADAR_ALLOWED_NETWORKS"),
        ("unescaped", "/ is %2F"),
    ],
)
def test_a_fault_is_named_without_the_password(mailbox, settings, monkeypatch, poll, fault, words):
    url = settings.RADAR_IMAP_URL
    if fault == "authority":
        monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setattr(guard, "resolve", lambda host, port: ["127.0.0.1"])
    settings.RADAR_ALLOWED_NETWORKS = "public" if fault == "network" else "127.0.0.0/8,mail.example"
    settings.RADAR_IMAP_URL = {
        "name": url.replace("127.0.0.1", "mail.example"),
        "password": url.replace("same", "same2"),
        "unescaped": url.replace("%2F", "/"),
    }.get(fault, url)
    source = ensure_source("imap", "Nowhere" if fault == "folder" else "INBOX")

    poll(source)

    assert words in source.last_error
    assert "same" not in source.last_error


def test_a_server_without_encryption_is_never_sent_the_password(settings, poll, inbox):
    heard = []

    def answer(listener):
        with listener.accept()[0] as connection, connection.makefile("rb") as lines:
            connection.sendall(b"* OK Hello\r\n")
            for line in lines:
                heard.append(line.split()[1])
                connection.sendall(b"* CAPABILITY IMAP4rev1\r\n%s OK Done\r\n" % line.split()[0])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, args=(listener,), daemon=True).start()
        settings.RADAR_IMAP_URL = f"imap://ada:sesame@127.0.0.1:{listener.getsockname()[1]}"
        poll(inbox)

    assert "offers no encryption" in inbox.last_error
    assert heard == [b"CAPABILITY", b"LOGOUT"]


def test_with_no_mailbox_the_source_is_skipped(poll, inbox):
    poll(inbox)
    assert (inbox.failures, "RADAR_IMAP_URL" in inbox.last_error) == (0, True)


def test_a_folders_name_is_encoded_as_rfc_3501_shows():
    assert wire_name("~peter/mail/台北/日本語") == '"~peter/mail/&U,BTFw-/&ZeVnLIqe-"'
