from datetime import timedelta

import pytest
from django.utils import timezone

from sources.models import Candidate, Source
from sources.polling import preview
from sources.scanning import scan, scan_step
from sources.values import Skipped
from tests.factories import make_source
from tests.sources.feeds import item, rss
from tests.sources.following import feed, follow, now

pytestmark = pytest.mark.django_db


def test_validators_are_sent_back_for_the_same_address_only(site):
    source = follow(site, headers={"ETag": 'W/"é"', "Last-Modified": "then"})
    scan()
    site.serve("/feed", status=304)
    assert (scan(everything=True).failed, scan(everything=True).failed) == (0, 0)
    sent = site.requests[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('W/"é"', "then")
    Source.objects.filter(pk=source.pk).update(target=site.serve("/other", feed()))
    scan(everything=True)
    assert "If-None-Match" not in site.requests[-1].headers


def test_a_server_that_always_answers_304_is_found_out_within_a_week(site, time_machine):
    def answer(asked):
        is_conditional = "If-None-Match" in asked.headers
        return (304, {}, b"") if is_conditional else (200, {"ETag": '"1"'}, feed(f"post{len(site.requests)}"))

    make_source(target=site.route("/feed", answer))
    start, found = timezone.now(), []
    for day in (0, 6, 7, 8):
        time_machine.move_to(start + timedelta(days=day, minutes=1))
        found.append(scan().new)
    assert found == [1, 0, 1, 0]


def test_the_validators_of_an_unreadable_reply_are_not_kept(site):
    follow(site, body="<html>Back soon</html>", headers={"ETag": '"1"'})
    assert (scan().failed, scan(everything=True).failed) == (1, 1)
    assert "If-None-Match" not in site.requests[-1].headers


def test_a_failing_source_backs_off_and_recovers_by_itself(site, time_machine):
    source, waits = follow(site, status=500), []
    for _ in range(8):
        time_machine.move_to(now(source).next_poll_at + timedelta(seconds=1), tick=False)
        assert (scan().failed, scan().polled) == (1, 0)
        waits.append((now(source).next_poll_at - timezone.now()) / timedelta(hours=1))
    assert waits == [0.25, 0.5, 1, 2, 4, 8, 12, 12]
    site.serve("/feed", feed())
    time_machine.shift(timedelta(hours=12))
    assert scan().new == 1
    assert (now(source).failures, now(source).last_error) == (0, "")


@pytest.mark.parametrize(
    ("status", "headers", "words"),
    [(404, {}, "Nothing is at"), (403, {"cf-mitigated": "challenge"}, "bot wall"), (599, {}, "has a fault")],
)
def test_a_failure_is_told_in_plain_words(site, status, headers, words):
    source = follow(site, status=status, headers=headers)
    scan()
    assert words in now(source).last_error
    assert now(source).enabled


def test_a_source_that_is_gone_is_switched_off_and_reported(site, step):
    source = follow(site, status=410)
    scan()
    scan_step(step)
    assert not now(source).enabled
    assert "switched it off" in step.warnings[0]


@pytest.mark.parametrize(("status", "kept"), [(301, "/new"), (302, "/feed")])
def test_only_a_permanent_redirect_changes_the_address(site, status, kept):
    source = follow(site, status=status, headers={"Location": site.serve("/new", feed())})
    scan()
    assert now(source).target == site.url + kept


def test_a_redirect_to_something_else_does_not_lose_the_address(site):
    source = follow(site, status=301, headers={"Location": site.serve("/parked", "<html>For sale</html>")})
    scan()
    assert now(source).target == source.target


def test_a_move_to_a_followed_feed_leaves_one_of_them_on(site):
    new = follow(site, "/new")
    follow(site, status=301, headers={"Location": new.target})
    scan()
    assert list(Source.objects.filter(enabled=True)) == [new]


def test_pages_are_followed_and_kept_when_a_later_one_fails(site, paged):
    second = site.serve("/2", {"word": "two", "next": site.serve("/3", status=500)})
    source = follow(site, "/1", {"word": "one", "next": second}, headers={"ETag": '"1"'}, kind="paged")
    report = scan()
    assert (report.new, report.failed, now(source).cursor["word"]) == (2, 1, "two")
    site.serve("/3", {"word": "three"})
    assert scan(everything=True).new == 1


def test_endless_pages_end(site, paged):
    follow(site, "/1", {"word": "one", "next": f"{site.url}/1"}, kind="paged")
    assert (scan().failed, len(site.requests)) == (0, 10)


def test_a_source_that_lacks_a_login_is_skipped_and_not_failing(paged):
    def request(source):
        raise Skipped("No bridge is set.")

    paged(request=request)
    source = make_source(kind="paged")
    assert str(scan()) == "Polled 0 sources: 0 new, 1 skipped."
    assert (now(source).failures, now(source).last_error) == (0, "No bridge is set.")


def test_a_secret_address_stays_out_of_errors(site, paged, settings):
    paged(secret=True)
    settings.RADAR_ALLOWED_NETWORKS = "127.0.0.2"
    source = follow(site, kind="paged")
    scan()
    assert "RADAR_ALLOWED_NETWORKS" in now(source).last_error
    assert "127.0.0.1" not in now(source).last_error


def test_a_feed_that_gives_away_its_bridge_becomes_a_bridged_account(site):
    posts = [item("Post", "https://a.example/1"), item("Picture", f"{site.url}/picture")]
    source = follow(site, body=rss(*posts, head="<generator>RSSHub</generator>"))
    assert (scan().new, now(source).kind, now(source).secret_url) == (0, "bridge", source.target)
    scan()
    assert [one.title for one in Candidate.objects.all()] == ["Post"]


def test_a_nameless_source_is_known_by_its_host_alone():
    assert str(Source(target="https://me:pw@a.example/t0ken?key=k")) == "a.example"


def test_a_preview_stores_nothing(site):
    assert preview(Source(target=site.serve("/feed", feed()))).items[0].title == "Kiln"
    assert not Candidate.objects.exists()
