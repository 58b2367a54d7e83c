import multiprocessing
import random
import signal
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from digests import composing, delivery, mail, pruning, publishing
from digests.mail import sending
from digests.models import Delivery, Dispatch, Subscriber
from digests.subscribers import membership
from radar_site.core import killswitch, links
from tests.digests.samples import approved, configure, draft, publish, readers
from tests.digests.smtp import DROP, part
from tests.factories import make_trial
from tests.loopback import free_port


def state(digest):
    digest.refresh_from_db()
    return digest.mail_status, {status: count for status, count in delivery.tally(digest).items() if count}


def once(target, answer):
    answers = {target: answer}
    return lambda address: answers.pop(address, None)


def first_time(action):
    actions = [action]
    return lambda address: actions.pop()() if actions else None


@pytest.fixture
def later(jobs, time_machine):
    """Let time pass, as the scheduler and the workers would spend it."""

    def wait(**span):
        time_machine.move_to(timezone.now() + timedelta(**span))
        delivery.resume()
        jobs.run()

    return wait


def test_each_subscriber_gets_one_mail_with_their_own_way_out(smtp, jobs):
    addresses = readers(3)
    membership.unsubscribe(Subscriber.objects.get(email=addresses.pop()))
    digest = publish("Kiln ünïcode", trial=make_trial())
    jobs.run()
    sending.send_due()
    assert state(digest) == ("sent", {"sent": 2})
    assert [message["To"] for message in smtp.messages] == addresses
    for message in smtp.messages:
        link = f"https://news.example/unsubscribe/{Subscriber.objects.get(email=message['To']).token}"
        assert message["List-Unsubscribe"] == f"<{link}>"
        assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
        assert (message["Subject"], message["From"]) == ("Kiln ünïcode", "Radar <radar@news.example>")
        for body in (part(message, "html"), part(message, "plain")):
            assert link in body
            assert "uv tool install kiln==2.0.0" in body


@pytest.mark.parametrize("title", ["日本語の見出し 🚀 " * 10 + "end", "A long plain title " * 5 + "end"])
def test_a_long_subject_arrives_as_it_was_written(smtp, title):
    approved(title)
    mail.send_test(draft())
    assert smtp.messages[0]["Subject"] == f"[Test] {title}"


def test_a_long_digest_stays_under_gmails_limit_and_links_to_the_rest(smtp, jobs):
    readers(1)
    publish(*(f"Story {n}" for n in range(40)), summary="Größer naïve déjà vu. " * 150)
    jobs.run()
    (message,) = smtp.messages
    assert 40_000 < len(message.get_body(["html"]).as_bytes()) < 102_000
    assert "more on the web" in part(message, "html")
    assert "/unsubscribe/" in part(message, "html")


@pytest.mark.parametrize(
    ("stage", "answer", "outcome", "received"),
    [
        ("at_recipient", DROP, {"sent": 3}, 3),
        ("at_recipient", "421 Too many messages on this connection", {"sent": 3}, 3),
        ("at_recipient", "450 Greylisted", {"sent": 3}, 3),
        ("at_recipient", "550 No such user", {"sent": 2, "failed": 1}, 2),
        ("at_data", "451 Try again", {"sent": 3}, 3),
        ("at_data", "554 Spam", {"sent": 2, "failed": 1}, 2),
        ("at_data", DROP, {"sent": 2, "unknown": 1}, 3),
    ],
)
def test_after_trouble_only_the_unsent_go_out(smtp, jobs, later, stage, answer, outcome, received):
    setattr(smtp, stage, once(readers(3)[1], answer))
    digest = publish("Kiln")
    jobs.run()
    later(hours=1)
    assert state(digest) == ("sent", outcome)
    assert list(smtp.received.values()) == [1] * received


def test_a_mailbox_that_stays_full_is_given_up_on(smtp, jobs, later):
    readers(2)
    smtp.at_recipient = lambda address: "452 Mailbox full"
    digest = publish("Kiln")
    jobs.run()
    assert state(digest) == ("sending", {"pending": 2})
    for _ in range(4):
        later(hours=1)
    assert state(digest) == ("sent", {"failed": 2})


def test_an_outage_leaves_the_page_up_then_pauses_and_tells_the_editor(smtp, jobs, later, settings, client):
    configure(brief_by_mail=True)
    readers(2)
    settings.RADAR_SMTP_URL = f"smtp://127.0.0.1:{free_port()}"
    digest = publish("Kiln")
    for _ in range(5):
        later(minutes=20)
    assert "Kiln" in client.get("/latest").text
    assert state(digest) == ("paused", {"pending": 2})
    assert "is paused" in Dispatch.objects.get().subject
    settings.RADAR_SMTP_URL = smtp.url
    delivery.carry_on(digest)
    jobs.run()
    assert state(digest) == ("sent", {"sent": 2})


def test_a_fault_in_the_job_itself_pauses_the_mail_and_says_why(smtp, jobs, settings, tmp_path):
    (tmp_path / "taken").touch()
    settings.RADAR_SMTP_URL = (tmp_path / "taken").as_uri()
    readers(1)
    digest = publish("Kiln")
    jobs.run()
    assert (state(digest), "not a directory" in digest.mail_note) == (("paused", {"pending": 1}), True)


def test_a_spent_quota_pauses_before_it_burns_the_list(smtp, jobs):
    readers(20)
    smtp.at_data = lambda address: "550 Daily quota exceeded"
    digest = publish("Kiln")
    jobs.run()
    assert state(digest) == ("paused", {"failed": 5, "pending": 15})
    smtp.at_data = lambda address: None
    assert delivery.resend(digest, "failed") == 5
    jobs.run()
    assert state(digest) == ("sent", {"sent": 20})


@pytest.mark.parametrize(("dead", "expected"), [(8, ("sent", 8)), (60, ("paused", 50))])
def test_a_run_of_dead_mailboxes_pauses_the_mail_only_when_it_is_long(smtp, jobs, dead, expected):
    gone = readers(61)[:dead]
    smtp.at_recipient = lambda address: "550 5.1.1 No such user" if address in gone else None
    digest = publish("Kiln")
    jobs.run()
    status, tally = state(digest)
    assert (status, tally["failed"]) == expected


def test_old_deliveries_are_pruned_and_still_counted(smtp, jobs, time_machine):
    refused, *_ = readers(3)
    smtp.at_recipient = once(refused, "550 No")
    digest = publish("Kiln")
    jobs.run()
    for days, rows in [(1, 3), (90, 1), (1, 1)]:
        time_machine.move_to(timezone.now() + timedelta(days=days))
        pruning.prune()
        assert (state(digest), Delivery.objects.count()) == (("sent", {"sent": 2, "failed": 1}), rows)


def test_the_rate_is_kept_across_jobs(smtp, jobs, later):
    configure(mails_per_hour=6)
    readers(4)
    publish("Kiln")
    counts = []
    for _ in range(5):
        later(minutes=5)
        counts.append(smtp.received.total())
    assert counts == [1, 1, 2, 2, 3]


def test_the_kill_switch_holds_the_mail_and_who_leaves_meanwhile_is_spared(smtp, jobs, later):
    stays, leaves = readers(2)
    digest = publish("Kiln")
    killswitch.stop()
    later(minutes=1)
    assert not smtp.received
    membership.unsubscribe(Subscriber.objects.get(email=leaves))
    killswitch.go()
    later(minutes=1)
    assert (state(digest), list(smtp.received)) == (("sent", {"sent": 1, "cancelled": 1}), [stays])


def test_withdrawing_stops_the_mail(smtp, jobs):
    readers(2)
    digest = publish("Kiln")
    publishing.withdraw(digest, "ada")
    jobs.run()
    assert (state(digest)[1], smtp.raw) == ({"cancelled": 2}, [])


@pytest.mark.parametrize("url", ["", "http://localhost:8000", "http://127.0.0.9", "http://[::1]", "http://0.0.0.0:80"])
def test_subscribers_are_not_mailed_from_a_radar_that_they_cannot_reach(smtp, jobs, settings, url):
    settings.RADAR_PUBLIC_URL = url
    links.remember_address("http://192.168.1.20:8000")
    readers(1)
    digest = publish("Kiln")
    jobs.run()
    assert (state(digest), smtp.raw) == (("none", {}), [])
    assert "RADAR_PUBLIC_URL" in digest.mail_note


def test_a_story_that_links_to_loopback_holds_the_mail_until_it_is_corrected(smtp, jobs):
    readers(1)
    digest = publish("Kiln", summary="See [the demo](http://localhost:3000/).")
    jobs.run()
    assert (state(digest)[0], smtp.raw) == ("paused", [])
    publishing.correct(digest.entries.get(), "ada", note="Removed a link.", title="Kiln", summary="Run the demo.")
    delivery.carry_on(digest)
    jobs.run()
    assert smtp.received.total() == 1


def test_a_test_copy_goes_to_the_editor_alone(smtp, settings):
    settings.RADAR_PUBLIC_URL = ""
    readers(1)
    approved("Kiln")
    mail.send_test(draft())
    assert [(message["To"], message["Subject"]) for message in smtp.messages] == [("ada@news.example", "[Test] Kiln")]
    assert composing.current_draft().status == "draft"


@pytest.mark.django_db(transaction=True)
def test_killing_the_worker_at_random_points_doubles_and_loses_nobody(smtp):
    addresses, chance = readers(300), random.Random(7)
    digest = publish("Kiln")
    for round_ in range(20):
        connection.close()
        worker = multiprocessing.get_context("fork").Process(target=sending.send_due)
        # Counted from the arrival of a message. Every fifth dies at once, before it hears that the message was taken.
        timer = threading.Timer(chance.uniform(0, 0.015), worker.kill)
        smtp.at_data = first_time(timer.start if round_ % 5 else worker.kill)
        worker.start()
        worker.join()
        timer.cancel()
        smtp.wait_until_idle()  # Or this worker's last message could set off the next one's kill.
        assert worker.exitcode == -signal.SIGKILL
    while state(digest)[0] == "sending":
        sending.send_due()
    outcomes = dict(Delivery.objects.values_list("subscriber__email", "status"))
    assert set(smtp.received.values()) == {1}
    assert set(outcomes.values()) == {"sent", "unknown"}
    assert all(outcomes[address] == "unknown" or address in smtp.received for address in addresses)
