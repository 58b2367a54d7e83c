from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.errors import RadarError
from stories import adoption, decisions
from stories.decisions import Conflict
from stories.models import Decision, Story, Tool
from tests.factories import make_story

pytestmark = pytest.mark.django_db


def edit(story, actor, title="Kiln, edited"):
    return decisions.edit(story, actor, revision=story.revision, title=title, summary=story.summary)


def state(story):
    fields = ("status", "title", "summary", "written_by", "snoozed_until", "adopted_at", "freshness")
    return Story.objects.values_list(*fields).get(pk=story.pk), Tool.objects.count()


MOVES = [decisions.approve, decisions.kill, decisions.snooze, decisions.restore, decisions.retire, edit, adoption.adopt]


@given(st.lists(st.sampled_from(MOVES), max_size=8))
def test_any_run_of_decisions_is_undone_step_by_step(moves):
    story, made = make_story(freshness=0.49), []
    for move in moves:
        before, revision = state(story), story.revision
        try:
            made.append((move(story, "ann"), before))
        except Conflict:
            assert state(story) == before
        else:
            assert story.revision == revision + 1
    for decision, before in reversed(made):
        decisions.undo(decision, "ann")
        assert state(story) == before


def test_a_stale_tab_cannot_approve_text_it_never_showed():
    story = make_story()
    edit(story, "bob")
    with pytest.raises(Conflict, match="edited by bob"):
        decisions.approve(story, "ann", revision=1)


def test_a_failed_check_takes_a_recorded_reason_that_an_empty_edit_cannot_dodge(jobs):
    story = make_story(verification="failed")
    edit(story, "ann", story.title)
    with pytest.raises(decisions.NeedsOverride):
        decisions.approve(story, "ann", override=" ")
    assert "I read the source" in decisions.approve(story, "ann", override="I read the source").reason


def test_an_edit_is_the_editors_and_is_checked_again(jobs):
    story = make_story(status="shortlisted", verification="passed")
    edit(story, "ann", " New\ntitle\x00 ")
    story.refresh_from_db()
    assert (story.title, story.status, story.written_by) == ("New title", "in_review", "editor")
    assert story.verification == "pending"
    assert jobs == [("stories.newsroom.checks.recheck", (story.pk,))]
    with pytest.raises(RadarError, match="needs a title"):
        edit(story, "ann", " ")


def test_only_the_latest_decision_is_undone_and_only_once():
    story = make_story()
    first, second = decisions.snooze(story, "ann"), decisions.kill(story, "bob")
    with pytest.raises(Conflict, match="killed by bob"):
        decisions.undo(first, "ann")
    decisions.undo(second, "ann")
    with pytest.raises(Conflict, match="already undone"):
        decisions.undo(second, "ann")


def test_a_published_story_cannot_be_taken_back():
    story = make_story()
    approval = decisions.approve(story, "ann")
    decisions.mark_published([story])
    for attempt in (lambda: decisions.undo(approval, "ann"), lambda: decisions.kill(story, "ann")):
        with pytest.raises(Conflict, match="published"):
            attempt()


def test_publishing_marks_all_or_none():
    with pytest.raises(Conflict):
        decisions.mark_published([make_story(status="approved"), make_story()])
    assert not Story.objects.filter(status="published").exists()


@pytest.mark.django_db(transaction=True)
def test_of_decisions_made_at_once_one_wins():
    pk = make_story().pk

    def attempt(decide):
        with suppress(Conflict):
            decide(Story.objects.get(pk=pk), "ann", revision=1)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(attempt, [decisions.approve, decisions.kill] * 2))
    assert Decision.objects.count() == 1


def test_the_commands_decide(command):
    good, bad = make_story("Good \x1b[2J", verification="failed"), make_story("Bad")
    with pytest.raises(RadarError, match="--override"):
        command("approve", good.pk)
    assert command("approve", good.pk, "--override", "fine").stdout == "Approved: Good [2J\n"
    command("kill", bad.pk)
    assert list(Story.objects.order_by("id").values_list("status", flat=True)) == ["approved", "killed"]
    assert command("adopted", bad.pk).stdout == "Bad is in your stack, under Tools.\n"
    with pytest.raises(RadarError, match="no story"):
        command("kill", 10**30)


def test_an_edited_feature_is_checked_again_and_can_be_undone():
    story = make_story(feature="Old.", verification=Story.Verification.PASSED)
    decision = decisions.edit_feature(story, "ann", revision=story.revision, text=" New. ")
    assert Story.objects.values_list("feature", "verification").get() == ("New.", "pending")
    decisions.undo(decision, "ann")
    assert Story.objects.get().feature == "Old."
