import pytest

from radar_site.core import markup
from radar_site.core.errors import RadarError
from stories import decisions
from stories.models import Story, Voice
from stories.newsroom import drafts, requests, writer, writing
from tests.claude import answers
from tests.claude.standin import Error
from tests.newsroom.conftest import ARTICLE

LONG = " ".join(f"Kiln's stage {n} keeps its output on your own disk." for n in range(40))


def fresh(story):
    return Story.objects.get(pk=story.pk)


def edit(story, summary="My own words."):
    decisions.edit(fresh(story), "ed", revision=None, title=story.title, summary=summary)


def long_form(material):
    return answers.draft(material, words=300)


def test_a_rewrite_carries_the_note_and_two_clicks_are_one_request(claude, jobs, pick):
    story = pick(status="in_review", summary="Old text.", written_by="local")
    for _ in range(2):
        requests.request_rewrite(story, "Mention the price.")
    with pytest.raises(RadarError, match="still writing"):
        requests.request_feature(story)
    jobs.run()
    [call] = claude.asked("Draft")
    assert (call.material["editor_note"], call.material["current_text"][1]) == ("Mention the price.", "Old text.")
    assert (fresh(story).written_by, story.assignments.get().state) == ("claude", "written")


def test_the_editors_text_is_replaced_only_when_they_say_so(claude, jobs, step, pick):
    story = pick()
    edit(story)
    writing.write_step(step)
    with pytest.raises(requests.WouldOverwrite):
        requests.request_rewrite(story, "Shorter.")
    assert fresh(story).summary == "My own words."
    requests.request_rewrite(story, "Shorter.", overwrite=True)
    jobs.run()
    assert fresh(story).written_by == "claude"


@pytest.mark.parametrize("act", [edit, lambda story: decisions.approve(fresh(story), "ed")])
def test_what_the_editor_does_while_claude_writes_stands(claude, jobs, pick, monkeypatch, act):
    story, write = pick(status="in_review", summary="My own words.", written_by="local"), writer.write
    monkeypatch.setattr(writer, "write", lambda *args, **kwargs: (write(*args, **kwargs), act(story))[0])
    requests.request_rewrite(story, "Shorter.", overwrite=True)
    jobs.run()
    assert fresh(story).summary == "My own words."
    assert "in the meantime" in story.assignments.get().outcome


def test_a_rewrite_that_fails_its_check_is_shown_and_takes_an_override(claude, jobs, pick):
    claude.usual["Draft"] = lambda material: answers.draft(material, "It is ten times faster.")
    story = pick()
    requests.request_rewrite(story, "Say that it is fast.")
    jobs.run()
    assert [claim.text for claim in story.claims.filter(supported=False)] == ["It is ten times faster."]
    with pytest.raises(decisions.NeedsOverride):
        decisions.approve(fresh(story), "ed")


def test_a_fact_from_the_editors_note_is_kept_and_shown_as_unchecked(claude, jobs, pick):
    def with_the_note(material):
        draft = answers.draft(material)
        draft["paragraphs"][0]["sentences"].append({"source": "note", "text": "We use it every day."})
        return draft

    claude.script("Draft", with_the_note)
    story = pick()
    requests.request_rewrite(story, "Say that we use it every day.")
    jobs.run()
    assert (fresh(story).summary.endswith("We use it every day."), fresh(story).verification) == (True, "partial")
    assert len(claude.asked("Draft")) == 1


def test_a_request_that_cannot_be_met_says_why(claude, jobs, pick, settings):
    claude.usual["Draft"] = Error(529, "Overloaded")
    assignment = requests.request_rewrite(pick(), "")
    jobs.run()
    assignment.refresh_from_db()
    assert (assignment.state, assignment.outcome) == ("dropped", "Claude answered 529: Overloaded.")
    for story, why in (pick(breaking=True), "An alert"), (pick(status="approved"), "is approved"):
        with pytest.raises(RadarError, match=why):
            requests.request_rewrite(story, "")
    settings.RADAR_ANTHROPIC_API_KEY = ""
    with pytest.raises(RadarError, match="RADAR_ANTHROPIC_API_KEY"):
        requests.request_feature(pick())


def test_the_write_step_takes_up_a_request_whose_job_was_lost(claude, jobs, step, pick):
    story = pick(is_pick=False)
    requests.request_rewrite(story, "Shorter.")
    writing.write_step(step)
    assert fresh(story).written_by == "claude"


def test_a_feature_leaves_the_summary_and_its_checks_alone(claude, jobs, step, pick):
    story = pick(body=f"{ARTICLE} {LONG}", is_pick=False)
    writing.write_step(step)
    claude.script("Draft", long_form)
    requests.request_feature(story)
    jobs.run()
    story = fresh(story)
    assert (story.written_by, story.verification) == ("local", "passed")
    assert markup.to_html(story.feature).startswith("<h2>Kiln 2 is out today</h2>")
    assert story.claims.filter(part="feature").count() > story.claims.filter(part="summary").count() > 0
    assert claude.calls[0].body["max_tokens"] == drafts.FORMS["feature"].max_tokens


@pytest.fixture
def featured(claude, jobs, step, pick):
    Voice.objects.create(stories_per_day=0)
    story = pick(body=f"{ARTICLE} {LONG}")
    writing.write_step(step)
    claude.usual["Draft"] = long_form
    requests.request_feature(story)
    jobs.run()
    return fresh(story)


def test_an_edited_feature_is_checked_again_and_never_replaced(featured, jobs, site):
    decisions.edit_feature(featured, "ed", revision=None, text=f"It needs Python 3.11 or later. See {site.url}/gone.")
    jobs.run()
    assert (fresh(featured).verification, fresh(featured).written_by) == ("failed", "local")
    assert [claim.supported for claim in featured.claims.filter(part="feature")] == [True, False]
    with pytest.raises(RadarError, match="Remove it"):
        requests.request_feature(featured)


def test_a_removed_feature_takes_its_checks_with_it_and_comes_back_only_by_undo(featured, jobs, step):
    text = featured.feature
    featured.checks.filter(part="feature").update(outcome="failed")
    removal = decisions.edit_feature(featured, "ed", revision=None, text="")
    jobs.run()
    Voice.objects.update(daily_feature=True)
    writing.write_step(step)
    assert (fresh(featured).feature, fresh(featured).verification) == ("", "passed")
    assert not featured.claims.filter(part="feature").exists()
    decisions.undo(removal, "ed")
    jobs.run()
    assert (fresh(featured).feature, featured.claims.filter(part="feature").exists()) == (text, True)


def test_editing_the_summary_neither_pays_for_the_feature_again_nor_clears_its_failure(featured, claude, jobs):
    featured.checks.filter(part="feature").update(outcome="failed")
    edit(featured, "It needs Python 3.11 or later.")
    jobs.run()
    assert (fresh(featured).verification, len(claude.calls[-1].material["statements"])) == ("failed", 1)


def test_the_daily_feature_is_on_the_best_pick_and_once_a_day(claude, step, pick):
    Voice.objects.create(daily_feature=True, stories_per_day=0)
    claude.usual["Draft"] = long_form
    _, best = pick(body=LONG), pick(body=LONG, score=55)
    for _ in range(2):
        writing.write_step(step)
    assert list(Story.objects.exclude(feature="")) == [best]
