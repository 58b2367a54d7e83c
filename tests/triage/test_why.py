from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from digests import publishing
from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences
from sources.models import Candidate
from stories import ageing, decisions, promotion
from stories.models import Story
from stories.triage import events
from stories.why import explain
from tests.digests.samples import publish
from tests.factories import make_candidate, make_source, make_story
from tests.triage.conftest import GAP_FILLER, NOISE, arrive, fresh, set_rubric

pytestmark = pytest.mark.django_db


def test_each_fate_is_told(triage, stack, step):
    set_rubric(mute="crypto")
    fates = {
        "low": arrive(*NOISE),
        "muted": arrive("Crypto for Claude Code"),
        "pick": arrive(*GAP_FILLER),
        "merged": arrive("Tabpilot brings browser automation to Claude Code"),
        "too_old": arrive("Ancient", state=Candidate.State.ARCHIVED),
        "killed": make_story("Unloved").candidate,
        "stale": make_story("Ignored", created_at=timezone.now() - timedelta(days=9)).candidate,
    }
    decisions.kill(fates["killed"].story, "ed")
    ageing.age(step)
    triage()
    fates["waiting"] = arrive("Just in")
    assert [explain(candidate.url).outcome for candidate in fates.values()] == list(fates)
    assert [fate for fate, candidate in fates.items() if not explain(candidate.url).can_promote] == ["pick", "merged"]


def test_a_story_of_a_withdrawn_digest_is_not_called_published(jobs):
    publish("Loom")
    digest, report = publish("Kiln"), make_candidate("Kiln, told again")
    loom, kiln = Story.objects.order_by("id")
    events.absorb(kiln, Candidate.objects.filter(pk=report.pk))
    publishing.withdraw(digest, "ada")
    found = explain(kiln.candidate.url)
    assert (found.headline, found.can_promote) == ("Withdrawn with its digest", False)
    assert found.details[1].startswith("Its digest was withdrawn on ")
    assert "That story: withdrawn with its digest." in explain(report.url).details
    assert explain(loom.candidate.url).headline == "Published"


def test_a_link_that_was_never_fetched_points_at_the_failing_feed():
    make_source(name="Kiln blog", target="https://blog.kiln.example/rss", last_error="It answered 500.")
    found = explain("kiln.example/post")
    assert (found.outcome, found.details[1]) == ("never_fetched", "Kiln blog could not be read: It answered 500.")


def test_the_command_shows_the_marks_and_promotes(triage, stack, command):
    noise = arrive(*NOISE)
    triage()
    told = command("why", noise.url).stdout
    assert told.startswith("Scored low: Council")
    assert "Stack fit" in told
    assert command("why", noise.url, "--promote").stdout.startswith("In your queue, as a pick")


def test_what_is_no_link_is_refused(command):
    with pytest.raises(RadarError, match="not a web address"):
        command("why", "javascript:alert(1)")


def test_a_promoted_item_stays_a_pick_however_it_scores(triage, stack, jobs):
    set_rubric(mute="bus")
    noise = arrive(*NOISE)
    triage()
    story = promotion.promote(noise, "ed")
    jobs.run()
    assert promotion.promote(noise, "ed") == story
    assert (fresh(story).is_pick, fresh(story).status, fresh(noise).state) == (True, "in_review", "kept")


def test_promoting_restores_a_killed_story(jobs):
    story = make_story()
    decisions.kill(story, "ed")
    assert promotion.add_url(story.url, "ed") == Story.objects.queue().get()


def test_a_pasted_link_is_read_by_a_job_and_not_by_the_click(stack, jobs, site):
    page = (
        f"<html><head><title>{GAP_FILLER[0]}</title><meta name='description' content='It drives Chrome.'></head></html>"
    )
    url = site.serve("/post", page.encode(), headers={"Content-Type": "text/html"})
    story = promotion.add_url(url, "ed")
    assert not site.requests
    jobs.run()
    story = fresh(story)
    assert (story.title, story.matched_gap, story.status) == (GAP_FILLER[0], stack, "in_review")
    assert "drives Chrome" in story.summary


def test_search_lists_stories_first_and_keeps_the_terminal_safe(command):
    make_story("Kiln goes stale", status="stale")
    arrive("Kiln \x1b[31mrumour")
    lines = command("search", "kiln").stdout.splitlines()
    assert [line.split("\t")[2] for line in lines] == ["Kiln goes stale", "Kiln [31mrumour"]
    assert command("search", '"kiln" OR -NEAR(').stdout == ""


def test_the_command_line_gives_dates_in_the_editors_zone(command):
    Preferences(time_zone="Pacific/Auckland").save()
    evening = datetime(2027, 1, 4, 20, tzinfo=UTC)
    candidate = make_candidate("Kiln", published_at=evening, first_seen_at=evening)
    assert "First seen on 2027-01-05" in command("why", candidate.url).stdout
    assert command("search", "kiln").stdout.startswith("2027-01-05")
