from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from digests import composing, editions
from digests.models import Digest, Dispatch
from radar_site.core.models import Preferences, Step
from stories.models import Story, Tool
from tests.digests.samples import approved, layout, publish
from tests.factories import make_candidate, make_source, make_story, make_trial


def brief(step):
    composing.digest_step(step)
    return composing.latest_brief()


def test_each_kind_of_story_goes_to_its_section_in_order():
    oven = Tool.objects.create(name="Oven")
    make_story("Fading", freshness=0.24, score=55)
    make_story("Mention", is_pick=False, score=25)
    make_story("Twin", is_pick=False, score=25, equivalent=oven)
    make_story("Duplicate", score=54, equivalent=oven)
    make_story("Broken", score=53, trial=make_trial(verdict="failed"))
    make_story("Paper", score=37, category="paper")
    make_story("Fourth", score=38)
    make_story("Third", score=40)
    make_story("Second", score=45, trial=make_trial())
    make_story("First", score=50)
    make_story("Alert", breaking=True, score=0)
    make_story("Killed", status="killed")
    make_story("Snoozed", snoozed_until=timezone.now() + timedelta(hours=1))
    make_story("Adopted", adopted_at=timezone.now())
    assert list(layout(editions.editors(composing.current_draft())).items()) == [
        ("breaking", ["Alert"]),
        ("top", ["First", "Second", "Third"]),
        ("try", ["Second"]),
        ("launches", ["Fourth"]),
        ("papers", ["Paper"]),
        ("skip", ["Duplicate", "Broken"]),
        ("equivalent", ["Twin"]),
        ("mentioned", ["Mention"]),
        ("fading", ["Fading"]),
    ]


def test_the_brief_is_a_dated_file_with_the_note_the_command_and_a_link_to_the_console(step, home):
    story = make_story(stack_note="Fills your gap: builds.", trial=make_trial(config_file="pyproject.toml"))
    text = brief(step)
    assert (home / "briefs" / f"{Preferences.load().today()}_radar.md").read_text() == text
    for expected in ("**Why it matters:** Fills your gap", "uv tool install kiln==2.0.0", "`pyproject.toml`"):
        assert expected in text
    assert f"/console/?story={story.pk})" in text
    assert "## Papers" not in text


def test_an_old_find_is_dated_and_an_untested_tool_says_so(step):
    make_story(candidate=make_candidate(kind="repository", published_at=datetime(2024, 5, 7, 12, tzinfo=UTC)))
    assert "**Look** · 44/55 · not tested · about 15 min to adopt · from 7 May 2024 · via" in brief(step)


def test_a_weekly_brief_is_named_for_the_end_of_the_week(step, home, time_machine):
    time_machine.move_to("2027-01-05 08:00 +0000")
    Preferences.objects.update_or_create(defaults={"period": "week", "week_ends_on": 4})
    brief(step)
    assert [path.name for path in (home / "briefs").iterdir()] == ["2027-01-08_radar.md"]


def test_only_the_best_ten_mentions_are_listed():
    for score in range(20, 33):
        make_story(f"Scored {score}", is_pick=False, score=score)
    assert layout(editions.editors(composing.current_draft()))["mentioned"] == [
        f"Scored {n}" for n in range(32, 22, -1)
    ]


@pytest.mark.parametrize(("failures", "said"), [(0, "A quiet day"), (3, "No news got through")])
def test_a_quiet_day_is_told_from_failed_sources(step, failures, said):
    make_source(failures=failures)
    assert said in brief(step)


def test_failed_steps_and_warnings_are_reported(step):
    make_source()
    Step.objects.create(run=step.run, name="sandbox", status="failed", summary="No back end.")
    Step.objects.create(run=step.run, name="write", status="flagged", summary="Wrote 2.", warnings=["Budget spent."])
    text = brief(step)
    assert "A quiet day" not in text
    assert "**The sandbox step failed.** No back end.\n- Budget spent." in text


def test_paused_mail_and_failed_outputs_are_reported(step):
    publish("Kiln")
    Digest.objects.update(mail_status="paused", mail_note="No login.")
    Dispatch.objects.create(output="slack", status="failed", result="It answered 404.", finished_at=timezone.now())
    assert "is paused.** No login.\n- **Slack failed.** It answered 404." in brief(step)


def test_a_second_cycle_keeps_the_one_draft_and_leaves_out_what_was_published(step):
    publish("Old news")
    make_story("Fresh")
    assert brief(step) == brief(step)
    assert "Old news" not in brief(step)
    assert Digest.objects.filter(status="draft").count() == 1


def test_stories_that_were_approved_and_never_published_stop_leading_the_brief(step):
    approved("Last week", created_at=timezone.now() - timedelta(days=7))
    text = brief(step)
    assert "Last week" not in text
    assert "1 approved" in text


def test_claude_is_shown_only_the_top_stories_and_never_replaces_the_editors_headline(step, monkeypatch):
    shown = []

    def write(step, stories):
        shown.append([story.title for story in stories])
        return "Kilns", "All *fired* up."

    monkeypatch.setattr("stories.newsroom.opening.headline_and_opening", write)
    make_story("Alert", breaking=True)
    make_story("Kiln")
    brief(step)
    assert r"All \*fired\* up." in brief(step)
    Digest.objects.update(headline="Mine", opening="", opening_stories=[])
    make_story("Loom")
    brief(step)
    assert (shown, Digest.objects.get().headline) == ([["Kiln"]], "Mine")


def test_the_number_of_queries_does_not_grow_with_the_stories(django_assert_max_num_queries):
    for _ in range(25):
        make_story(trial=make_trial(), status=Story.Status.APPROVED)
    current = composing.current_draft()
    composing.refresh(current)
    with django_assert_max_num_queries(25):
        composing.refresh(current)
        editions.editors(current)
        editions.public(current)
