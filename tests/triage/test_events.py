from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from radar_site.core.errors import RadarError
from stories import decisions
from stories.models import DoubtfulPair, Story
from stories.triage import events, learning
from tests.factories import make_story
from tests.triage.conftest import arrive, fresh, set_rubric

pytestmark = pytest.mark.django_db

FIRST = "Quillon launches Tabpilot, browser automation for Claude Code"
SECOND = "Tabpilot from Quillon brings browser automation to Claude Code"


def test_reports_of_one_event_become_one_story_with_every_citation(triage, stack, either_method):
    first, second = arrive(FIRST), arrive(SECOND)
    triage()
    third = arrive("Quillon releases Tabpilot for browser automation")
    triage()
    story = Story.objects.get()
    cited = [sighting.candidate for sighting in events.citations([story])[story.pk]]
    assert cited[0] == story.candidate
    assert set(cited) == {first, second, third}


@pytest.mark.parametrize(
    "titles",
    [
        ("Tabpilot 2.1 released", "Tabpilot 2.2 released"),
        ("Introducing Claude Opus 8", "Introducing Claude Opus 9"),
        ("PostGIS 4.0.0beta1 released", "PostGIS 4.0.0rc1 released"),
        ("Kiln: an MCP server for Postgres", "Forge: an MCP server for Postgres"),
    ],
)
def test_two_versions_or_products_stay_apart(triage, titles, either_method):
    reports = [arrive(title) for title in titles]
    triage()
    assert len({fresh(report).event for report in reports}) == 2


@pytest.mark.parametrize("fate", ["published", "killed"])
def test_what_was_covered_or_killed_stays_away_until_there_is_news(triage, stack, fate, either_method):
    arrive(FIRST)
    triage()
    story = Story.objects.get()
    if fate == "killed":
        decisions.kill(story, "ed")
    else:
        decisions.approve(story, "ed")
        decisions.mark_published([story])
    with time_machine.travel(timezone.now() + timedelta(days=11)):
        rehash = arrive(SECOND)
        news = arrive("Quillon launches Tabpilot 2.0, browser automation for Claude Code")
        triage()
    assert (fresh(rehash).state, fresh(rehash).event) == ("dropped", story.candidate.event)
    assert Story.objects.queue().get().candidate == news


def test_a_split_lasts(triage, stack, jobs):
    arrive(FIRST)
    arrive(SECOND)
    triage()
    story = Story.objects.get()
    other = events.split(story, events.reports(story).exclude(pk=story.candidate_id).get(), "ed")
    jobs.run()
    set_rubric(mute="crypto")
    triage()
    assert set(Story.objects.queue()) == {story, other}
    assert [events.reports(each).count() for each in (story, other)] == [1, 1]


def test_a_merge_moves_the_citations_and_a_split_takes_it_back(jobs):
    keep, other = make_story("One"), make_story("Two")
    events.merge(keep, other, "ed")
    assert list(Story.objects.queue()) == [keep]
    assert len(events.citations([keep])[keep.pk]) == 2
    assert events.split(keep, other.candidate, "ed") == other
    assert Story.objects.queue().count() == 2


def test_a_merged_story_comes_back_only_by_a_split():
    other, keep = make_story("One"), make_story("Two")
    events.merge(keep, other, "ed")
    for act, subject in ((decisions.restore, other), (decisions.kill, other), (decisions.undo, other.decisions.get())):
        with pytest.raises(decisions.Conflict, match="report of “Two”"):
            act(subject, "ed")
    assert events.stories_of([keep.candidate.event]) == {keep.candidate.event: keep}


def test_merges_and_splits_that_would_lose_something_are_refused():
    story = make_story()
    for other in (story, make_story(status="approved"), make_story(breaking=True)):
        with pytest.raises(RadarError):
            events.merge(story, other, "ed")
    for candidate in (story.candidate, make_story().candidate):
        with pytest.raises(RadarError):
            events.split(story, candidate, "ed")


@pytest.mark.parametrize("same", [True, False])
def test_a_doubt_is_asked_once(same):
    first, second = make_story(), make_story()
    DoubtfulPair.objects.create(first=first.candidate, second=second.candidate)
    assert events.doubtful_pairs() == [(first, second)]
    assert events.settle(first, second, same=same, actor="Claude") == same
    assert events.doubtful_pairs() == []


def test_citations_take_two_queries_for_any_number_of_stories(django_assert_num_queries):
    stories = [make_story() for _ in range(5)]
    with django_assert_num_queries(2):
        assert all(found[0].source.name for found in events.citations(stories).values())


def test_decisions_shift_later_ranking_visibly_and_reversibly(triage, stack, either_method):
    def scores():
        set_rubric(mute=f"nothing{next(runs)}")
        triage()
        return fresh(backup).score, fresh(trading).score

    runs = iter(range(9))
    liked = arrive("Pgnap: nightly encrypted backups of Postgres")
    disliked = arrive("Moonbag: crypto token trading in Postgres")
    backup, trading = arrive("Vaultd: encrypted backups of Postgres"), arrive("Degen: crypto trading bot in Postgres")
    before = scores()
    decisions.approve(liked.story, "ed")
    kill = decisions.kill(disliked.story, "ed")
    taught = scores()
    assert taught[0] > before[0]
    assert taught[1] < before[1]
    assert "Pgnap" in fresh(backup.story).stack_note

    learning.reset()
    assert scores() == pytest.approx(before, rel=0.01)
    learning.undo_reset()
    decisions.undo(kill, "ed")
    assert (learning.lessons().approved, learning.lessons().killed) == (1, 0)


def test_lessons_name_the_words_that_recur():
    for title in ("Crypto wallets", "Crypto casinos"):
        decisions.kill(make_story(title), "ed")
    assert learning.lessons().disliked == ["crypto"]
