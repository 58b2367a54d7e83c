import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from digests import delivery, pruning
from digests.models import Delivery, Digest, Signup, Subscriber
from digests.subscribers import importing, membership, signups
from radar_site.core import killswitch
from tests.digests.samples import publish, readers
from tests.digests.smtp import part
from tests.loopback import free_port


@pytest.fixture
def visitor():
    """Has no cookies and gets no waiver of the CSRF check, like a mail provider or an exported page."""
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def sign_up(visitor, jobs, smtp):
    def post(email, **extra):
        reply = visitor.post("/subscribe", {"email": email, **extra})
        jobs.run()
        return reply

    return post


def link(smtp, kind):
    return re.search(rf"/{kind}/\S+", part(smtp.messages[-1], "plain"))[0]


def statuses():
    return dict(Subscriber.objects.values_list("email", "status"))


def test_a_reader_joins_only_by_pressing_the_button_behind_the_mailed_link(sign_up, smtp, visitor):
    sign_up(" Bo@Example.org ")
    assert "Confirm my subscription" in visitor.get(link(smtp, "confirm")).text
    assert statuses() == {}
    visitor.post(link(smtp, "confirm"))
    assert statuses() == {"bo@example.org": "active"}


def test_the_form_answers_alike_for_every_address_and_changes_nobody(sign_up, smtp):
    member, left = readers(2)
    membership.unsubscribe(Subscriber.objects.get(email=left))
    before = statuses()
    replies = [sign_up(email) for email in (member, left, "new@example.org", "new@example.org")]
    assert len({(reply.status_code, reply.content) for reply in replies}) == 1
    assert (statuses(), list(smtp.received)) == (before, [left, "new@example.org"])


def test_the_form_cannot_flood_a_mailbox_through_its_aliases(sign_up, smtp, time_machine):
    for day in range(8):
        time_machine.move_to(timezone.now() + timedelta(days=1))
        for alias in (f"bo+{day}@gmail.com", "B.o@gmail.com", "bo@googlemail.com"):
            sign_up(alias)
    assert smtp.received.total() == 3


def test_a_script_cannot_mail_strangers_in_bulk(sign_up, smtp, monkeypatch):
    monkeypatch.setattr(signups, "MOST_AN_HOUR", 2)
    monkeypatch.setattr(signups, "MOST_WAITING", 2)
    sign_up("bot@example.org", leave_empty="x")
    assert [sign_up(f"n{n}@example.org").status_code for n in range(5)] == [200] * 4 + [429]
    assert list(smtp.received) == ["n0@example.org", "n1@example.org"]


@pytest.mark.parametrize(
    "typed", ["", "bo", "bo@localhost", "a@x.org\nBcc: b@x.org", "a@x.org, b@x.org", "<i>\0@x.org"]
)
def test_a_bad_address_is_explained(sign_up, smtp, typed):
    reply = sign_up(typed)
    assert (reply.status_code, "is not a mail address" in reply.text, "<i>" in reply.text) == (400, True, False)
    assert not Signup.objects.exists()


def test_a_confirmation_waits_out_a_mail_outage(sign_up, smtp, settings, jobs):
    settings.RADAR_SMTP_URL = f"smtp://127.0.0.1:{free_port()}"
    assert sign_up("bo@example.org").status_code == 200
    settings.RADAR_SMTP_URL = smtp.url
    delivery.resume()
    jobs.run()
    assert smtp.received.total() == 1


def test_there_is_no_form_until_mail_can_be_sent(visitor):
    assert 'name="email"' not in visitor.get("/").text
    assert visitor.post("/subscribe", {"email": "bo@example.org"}).status_code == 503


def test_a_used_or_old_link_subscribes_nobody(sign_up, smtp, visitor, time_machine):
    sign_up("bo@example.org")
    visitor.post(link(smtp, "confirm"))
    visitor.post(link(smtp, "unsubscribe"))
    assert visitor.post(link(smtp, "confirm")).status_code == 404
    sign_up("bo@example.org")
    time_machine.move_to(timezone.now() + timedelta(days=31))
    assert visitor.post(link(smtp, "confirm")).status_code == 404
    assert statuses() == {"bo@example.org": "unsubscribed"}
    pruning.prune()
    assert Signup.objects.count() == 1


def test_one_click_unsubscribing_works_stopped_and_with_a_new_secret_but_not_by_get(visitor, settings):
    readers(1)
    path = f"/unsubscribe/{Subscriber.objects.get().token}"
    killswitch.stop()
    settings.SECRET_KEY = "another"
    assert visitor.get(path).status_code == visitor.head(path).status_code == 200
    assert Subscriber.objects.active().exists()
    assert [visitor.post(path, {"List-Unsubscribe": "One-Click"}).status_code for _ in range(2)] == [200, 200]
    assert not Subscriber.objects.active().exists()
    assert visitor.post(path + "x").status_code == 404


def test_an_erased_address_is_stored_nowhere_and_returns_only_by_signing_up(sign_up, smtp, jobs, visitor, command):
    (email,) = readers(1)
    smtp.at_recipient = lambda address: f"550 <{address}> unknown"
    publish("Kiln")
    sign_up(email)
    command("subscribers", "erase", email.upper())
    importing.import_csv(email.encode())
    assert email not in str([list(model.objects.values()) for model in (Subscriber, Signup, Delivery, Digest)])
    smtp.at_recipient = lambda address: None
    sign_up(email)
    visitor.post(link(smtp, "confirm"))
    assert statuses() == {email: "active"}
