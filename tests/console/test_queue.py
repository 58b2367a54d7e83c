import pytest
from django.utils import timezone

from radar_site.console import pipeline
from radar_site.console.views.paging import PAGE_SIZE
from radar_site.core import killswitch
from sources.models import Source
from stories import decisions
from stories.models import Decision, Gap, Story, Tool
from tests.console import world
from tests.factories import make_source, make_story


@pytest.fixture
def stories(editor):
    return [make_story(title, score=score) for title, score in (("First", 50), ("Second", 45), ("Third", 40))]


def statuses():
    return list(Story.objects.order_by("id").values_list("status", flat=True))


def test_alerts_come_first_and_the_top_story_is_open(editor, stories):
    make_story("Breaks", breaking=True, score=0, alert_quote="Removed the flag.")
    editor.open("/console/")
    assert editor.texts(".item .title") == ["Breaks", "First", "Second", "Third"]
    assert editor.text("#pane blockquote") == "Removed the flag."


def test_a_decision_moves_on_and_updates_the_counts(editor, stories):
    editor.open(f"/console/?story={stories[1].pk}").press("Approve", within="#pane")
    assert statuses() == ["in_review", "approved", "in_review"]
    assert editor.text("#story-title") == "Third"
    assert editor.texts(".tabs a") == ["To review 2", "Approved 1"]
    assert editor.press("Kill", within="#pane").text("#story-title") == "First"


def test_undo_walks_back_through_decisions_and_returns_to_each_story(editor, stories):
    editor.open("/console/").press("Approve", within="#pane").press("Snooze", within="#pane")
    assert editor.press("Undo").text("#story-title") == "Second"
    assert editor.press("Undo").text("#story-title") == "First"
    assert editor.texts(".item .title") == ["First", "Second", "Third"]
    assert not editor.page.css("#undo")


def test_an_undo_sent_twice_takes_back_only_what_it_named(editor, stories):
    shown = editor.open("/console/").press("Approve", within="#pane").press("Kill", within="#pane").page
    editor.press("Undo").page = shown
    assert editor.press("Undo").told == "That was already undone."
    assert statuses() == ["approved", "in_review", "in_review"]


def test_a_stale_tab_is_told_what_changed_and_keeps_its_reason(editor, stories):
    editor.open("/console/")
    decisions.edit(stories[0], "another", revision=1, title="Retitled", summary="New text.")
    editor.press("Kill", within="aside", reason="Too dear")
    assert "it was edited by another" in editor.told
    assert statuses()[0] == "in_review"
    assert editor.text("#story-title") == "Retitled"
    editor.press("Kill", within="aside")
    assert Decision.objects.get(action="kill").reason == "Too dear"


def test_a_selection_is_decided_and_undone_as_one(editor, stories):
    Story.objects.filter(title="Third").update(verification="failed")
    editor.open("/console/").press("Approve", within="#bulk", chosen=[f"{story.pk}:1" for story in stories])
    assert statuses() == ["approved", "approved", "in_review"]
    assert "A check of “Third” failed" in editor.told
    editor.press("Undo")
    assert statuses() == ["in_review"] * 3


def test_approving_past_a_failed_check_records_the_reason(editor):
    make_story(verification="failed")
    editor.open("/console/").press("Approve", within="#pane", override="I read the source")
    assert "I read the source" in Decision.objects.get(action="approve").reason


def test_adopting_can_close_the_gap_and_one_undo_reverts_both(editor):
    make_story(matched_gap=Gap.objects.create(name="fast builds"), stack_note="It fills a gap.")
    editor.open("/console/").press("Mark adopted and close the gap")
    assert (Tool.objects.count(), Gap.objects.open().count()) == (1, 0)
    editor.press("Undo")
    assert (Tool.objects.count(), Gap.objects.open().count()) == (0, 1)


def test_i_upgraded_moves_the_pin_and_clears_the_alert(editor):
    tool = Tool.objects.create(name="Forge", version="1.0")
    make_story(breaking=True, matched_tool=tool, alert_version="2.0")
    editor.open("/console/").press("I upgraded")
    assert Tool.objects.get().version == "2.0"
    assert not editor.texts(".item")


def test_a_filter_stays_in_the_address_through_a_decision(editor, stories):
    Story.objects.exclude(title="First").update(is_pick=False)
    editor.open("/console/?only=mentions").press("Kill", within="#pane")
    assert editor.url == f"/console/?only=mentions&story={stories[2].pk}"
    assert editor.texts(".item .title") == ["Third"]


def test_a_link_to_a_story_opens_the_page_of_the_list_that_holds_it(editor):
    last = [make_story(f"Story {n}") for n in range(PAGE_SIZE + 1)][-1]
    assert editor.open(f"/console/?story={last.pk}").texts(".item .title") == [last.title]


def test_a_killed_story_can_be_brought_back_from_its_link(editor, stories):
    decisions.kill(stories[0], "editor")
    editor.open(f"/console/?story={stories[0].pk}").press("Back to review", within="#pane")
    assert statuses()[0] == "in_review"


def test_an_empty_queue_says_why(editor):
    def reason():
        return editor.open("/console/").text("#why-empty")

    assert reason() == "Radar follows no sources yet"
    make_source()
    assert reason() == "Radar’s workers are not running"
    world.workers_are_alive()
    assert reason() == "Radar doesn’t know your stack yet"
    Tool.objects.create(name="Forge")
    assert reason() == "Radar hasn’t looked yet"
    Source.objects.update(last_polled_at=timezone.now(), failures=1)
    assert reason() == "No source could be read"
    Source.objects.update(failures=0)
    assert reason() == "A quiet day"
    world.make_run("failed")
    assert reason() == "The last run failed"
    pipeline.request_cycle()
    assert reason() == "Radar is looking for news"
    decisions.kill(make_story(), "editor")
    assert reason() == "That’s everything"
    killswitch.stop()
    assert reason() == "Radar is stopped"


def test_a_waiting_page_is_left_alone_until_something_changes(editor):
    asks = editor.open("/console/").page.css_first("[data-live]").attrs["hx-get"]
    assert editor.client.get(asks).status_code == 204
    make_story("Fresh")
    assert editor.open(asks).text("#story-title") == "Fresh"
