from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from sources.models import Candidate
from stories import ageing, decisions
from stories.models import Assessment, Rubric, Story
from stories.triage import pipeline, pruning, rubric, teaching
from tests.factories import make_source, make_story
from tests.triage.conftest import GAP_FILLER, NOISE, arrive, fresh, set_rubric

pytestmark = pytest.mark.django_db


def flood(count):
    busy = make_source()
    for n in range(count):
        arrive(f"acme/tab{n}", "Browser automation for Claude Code", source=busy, kind=Candidate.Kind.REPOSITORY)


def test_a_busy_feed_cannot_bury_a_quiet_one(triage, stack):
    flood(60)
    quiet = arrive("Pgnap adds backups to Postgres")
    triage()
    assert Story.objects.count() == 30
    assert quiet.story.score < Story.objects.queue().first().score
    assert Assessment.objects.filter(outcome="crowded").count() == 31


def test_a_better_item_takes_the_place_of_a_shortlisted_one(triage, stack):
    set_rubric(stories_per_digest=1)
    early = arrive("Pgnap adds backups to Postgres")
    triage()
    late = arrive(*GAP_FILLER)
    triage()
    assert Story.objects.queue().get().candidate == late
    assert "places went to better items" in fresh(early).reason


def test_an_emptied_queue_is_not_refilled_with_leftovers(triage, stack):
    set_rubric(stories_per_digest=2)
    flood(5)
    triage()
    for story in Story.objects.all():
        decisions.kill(story, "ed")
    set_rubric(mute="crypto")
    triage()
    assert not Story.objects.queue().exists()


def test_more_places_let_in_what_was_crowded_out(triage, stack):
    set_rubric(stories_per_digest=2)
    flood(5)
    triage()
    set_rubric(stories_per_digest=4)
    triage()
    assert Story.objects.queue().count() == 4


def test_a_worker_that_dies_before_writing_loses_nothing(triage, stack, step, monkeypatch):
    def die(*args):
        raise SystemExit

    item = arrive(*GAP_FILLER)
    with monkeypatch.context() as patch:
        patch.setattr("stories.triage.recording._save_doubts", die)
        with pytest.raises(SystemExit):
            pipeline.triage(step)
    assert fresh(item).state == "new"
    triage()
    assert Story.objects.get().candidate == item


def test_a_watched_phrase_keeps_what_scores_low(triage, stack):
    set_rubric(watch="bus lane")
    arrive(*NOISE)
    triage()
    assert "“bus lane”, which you watch" in Story.objects.get().stack_note


def test_muting_clears_the_queue_and_unmuting_brings_the_story_back(triage, stack, jobs):
    item = arrive(*GAP_FILLER)
    triage()
    teaching.mute("tabpilot")
    jobs.run()
    assert not Story.objects.queue().exists()
    assert fresh(item).reason == "Muted by “tabpilot”."
    teaching.watch("Tabpilot")
    jobs.run()
    assert Rubric.load().mute == ""
    assert (Story.objects.queue().get().candidate, fresh(item).state) == (item, "kept")


@pytest.mark.parametrize(
    ("marks", "verdict"),
    [
        ((2, 2, 2, 1, 1), "dropped"),
        ((2, 2, 2, 1, 2), "mention"),
        ((1, 1, 5, 5, 5), "dropped"),
        ((3, 3, 3, 3, 5), "mention"),
        ((4, 3, 3, 3, 3), "pick"),
    ],
)
def test_the_thresholds(marks, verdict):
    assert rubric.verdict(dict(zip(rubric.CRITERIA, marks, strict=True)), Rubric()) == verdict


def test_low_marks_drop_a_story_unless_the_editor_has_touched_it():
    plain, snoozed = make_story(), make_story()
    decisions.snooze(snoozed, "ed")
    assert not rubric.apply_marks(plain, {}, judged_by="claude", reason="Off topic.")
    assert fresh(plain.candidate).reason.endswith("Off topic.")
    assert rubric.apply_marks(snoozed, {}, judged_by="claude", reason="Off topic.")


def test_a_preview_shows_what_would_change_and_saves_nothing(triage, stack):
    arrive(*GAP_FILLER)
    arrive(*NOISE)
    triage()
    changes = rubric.preview(Rubric(mute="Tabpilot", watch="bus")).changes
    assert [(change.before, change.after) for change in changes] == [("pick", "muted"), ("dropped", "mention")]
    assert Story.objects.get().is_pick


@pytest.mark.parametrize("fields", [{"drop_below": 40}, {"pick_above": 55}, {"decay": 1}, {"stale_below": 0}])
def test_a_rubric_that_cannot_work_is_refused(fields):
    with pytest.raises(ValidationError):
        Rubric(**fields).full_clean()


@pytest.mark.parametrize(
    ("days", "status", "is_fading"), [(2, "in_review", False), (3, "in_review", True), (5, "stale", False)]
)
def test_an_undecided_story_fades_and_retires(step, days, status, is_fading):
    story = make_story(created_at=timezone.now() - timedelta(days=days))
    ageing.age(step)
    ageing.age(step)
    story = fresh(story)
    assert (story.freshness, story.status) == (pytest.approx(0.7**days), status)
    assert bool(ageing.fading([story])) == is_fading
    assert Story.objects.search("kiln").get() == story


def test_alerts_and_restored_stories_stay_fresh(step):
    long_ago = timezone.now() - timedelta(days=30)
    make_story(created_at=long_ago, breaking=True)
    decisions.restore(make_story(created_at=long_ago, status="stale"), "ed")
    assert ageing.age(step) == 0
    assert {story.freshness for story in Story.objects.all()} == {1}


def test_pruning_keeps_reasons_and_what_stories_teach(triage, stack):
    tool, noise = arrive(*GAP_FILLER), arrive(*NOISE)
    triage()
    Assessment.objects.update(created_at=timezone.now() - timedelta(days=31))
    pruning.prune()
    assert Assessment.objects.get().candidate == tool
    assert fresh(noise).reason
