import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from sources.models import Candidate
from stories.models import Gap, Story, Tool
from stories.triage import embedding, gists, relevance, rubric
from stories.triage.profile import Interest
from tests.triage.conftest import GAP_FILLER, NOISE, arrive, fresh, set_rubric

pytestmark = pytest.mark.django_db


def release(version, **fields):
    facts = {"repo": "acme/kiln", "version": version}
    return arrive(f"kiln {version}", kind=Candidate.Kind.RELEASE, facts=facts, **fields)


def test_what_fills_a_gap_is_a_pick_and_noise_is_dropped_with_a_reason(triage, stack, either_method):
    tool, noise = arrive(*GAP_FILLER), arrive(*NOISE)
    assert triage().counts == {"triaged": 2, "kept": 1, "picks": 1}
    story, noise = Story.objects.get(), fresh(noise)
    assert (story.candidate, story.matched_gap, story.is_pick) == (tool, stack, True)
    assert "“browser automation”" in story.stack_note
    assert "Claude Code" in story.stack_note
    assert sum(line.points for line in rubric.breakdown(story) if line.note) == story.score
    assert (noise.state, noise.event) == ("dropped", noise.pk)
    assert "stack fit" in noise.reason
    assert 0 < noise.score < story.relevance


def test_an_item_that_shares_no_word_with_the_gap_is_found_by_meaning(triage, model):
    Gap.objects.create(name="speech transcription")
    wanted = arrive("Show HN: Earwig turns spoken audio and voice recordings into text")
    arrive("Show HN: Spanner tightens the CSS of your storefront")
    triage()
    assert Story.objects.get().candidate == wanted


def test_without_the_model_it_still_ranks_and_says_so(triage, stack, settings, monkeypatch):
    def offline(*args, **kwargs):
        raise OSError

    settings.RADAR_EMBEDDINGS = True
    monkeypatch.setattr(embedding, "MODEL", "nobody/nothing")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    arrive(*GAP_FILLER)
    assert "words alone" in triage().warnings[0]
    assert Story.objects.get().is_pick


def test_without_the_runtime_nothing_is_downloaded(triage, stack, settings, monkeypatch):
    settings.RADAR_EMBEDDINGS = True
    monkeypatch.setattr(embedding, "MODEL", "nobody/nothing")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *args, **kwargs: pytest.fail("It downloaded."))
    arrive(*GAP_FILLER)
    assert "onnxruntime is not installed" in triage().warnings[0]
    assert Story.objects.get().is_pick


def test_an_empty_stack_gets_general_news(triage, either_method):
    wanted = arrive("Introducing Claude Opus 9")
    arrive(*NOISE)
    triage()
    story = Story.objects.get()
    assert (story.candidate, story.matched_tool) == (wanted, None)
    assert "Describe your stack" in story.stack_note


def test_a_stack_added_after_the_scan_ranks_recent_items_again(triage, either_method):
    general, wanted = arrive("Introducing Claude Opus 9"), arrive("Show HN: Loamy does greenhouse irrigation control")
    triage()
    Gap.objects.create(name="greenhouse irrigation")
    triage()
    assert [story.candidate for story in Story.objects.queue()] == [wanted]
    assert fresh(general).state == "dropped"


def test_a_second_triage_changes_nothing(triage, stack):
    arrive(*GAP_FILLER)
    triage()
    before = list(Story.objects.values()), list(Candidate.objects.values())
    assert triage().counts["kept"] == 0
    assert (list(Story.objects.values()), list(Candidate.objects.values())) == before


def test_claudes_marks_survive_a_new_ranking_and_take_the_new_weights(triage, stack):
    arrive(*GAP_FILLER)
    triage()
    rubric.apply_marks(Story.objects.get(), dict.fromkeys(rubric.CRITERIA, 3), judged_by="claude", reason="Fair.")
    set_rubric(fit_weight=5)
    triage()
    assert Story.objects.values_list("score", "judged_by").get() == (39, "claude")


@pytest.mark.parametrize(
    ("tool", "title"),
    [
        ({"name": "requests", "ecosystem": "pypi"}, "New gateway batches requests"),
        ({"name": "Cursor"}, "New library animates the mouse cursor"),
        ({"name": "React"}, "New reactor released"),
    ],
)
def test_an_ordinary_word_is_not_taken_for_a_tool(triage, tool, title):
    Tool.objects.create(**tool)
    arrive(title)
    triage()
    assert not Story.objects.exists()


@pytest.mark.parametrize(
    ("name", "title"),
    [("Postgres 16", "Pgnap adds backups to PostgreSQL"), ("C++", "Show HN: A C++ profiler"), ("uv", "uv 0.12 is out")],
)
def test_a_tool_is_known_however_it_is_spelled(triage, name, title, either_method):
    tool = Tool.objects.create(name=name)
    arrive(title)
    triage()
    assert Story.objects.get().matched_tool == tool


def test_a_tool_that_does_the_same_job_is_an_equivalent_and_an_add_on_is_not(triage, either_method):
    uv = Tool.objects.create(name="uv")
    rival = arrive("Show HN: Zippy – a fast Python package manager")
    add_on = arrive("Show HN: Lockview – a dependency graph for uv")
    triage()
    assert (rival.story.equivalent, rival.story.criteria["novelty"], rival.story.is_pick) == (uv, 0, False)
    assert add_on.story.equivalent is None


def test_only_the_latest_full_release_becomes_a_story(triage):
    Tool.objects.create(name="kiln", repo="acme/kiln", version="1.0.0")
    latest, earlier, candidate = release("v1.10.0"), release("v1.9.0"), release("v2.0.0-rc.1")
    triage()
    assert Story.objects.get().candidate == latest
    assert "you run 1.0.0" in latest.story.stack_note
    assert "v1.10.0" in fresh(earlier).reason
    assert "prerelease" in fresh(candidate).reason


def test_a_release_that_the_user_runs_stays_dropped_when_ranked_again(triage):
    Tool.objects.create(name="kiln", repo="acme/kiln", version="1.2.0")
    owned = release("v1.2.0", body="Faster builds.")
    triage()
    set_rubric(watch="kiln")
    triage()
    assert not Story.objects.exists()
    assert fresh(owned).score is not None


def test_past_releases_of_an_unpinned_tool_are_not_news(triage):
    Tool.objects.create(name="kiln", repo="acme/kiln")
    release("v3.0.0", published_at=timezone.now() - timedelta(days=90))
    triage()
    assert not Story.objects.exists()


def test_an_alert_skips_the_rubric_and_the_mute_list(triage):
    Tool.objects.create(name="kiln", repo="acme/kiln", version="1.0.0")
    set_rubric(mute="kiln")
    alert = release("v2.0.0", body="## Breaking changes\n- Removed the `--hot` option.")
    triage()
    assert Story.objects.queue().values_list("breaking", "criteria").get() == (True, {})
    assert fresh(alert).score is not None


def test_only_a_makers_own_post_counts_as_from_the_maker(db):
    posts = [arrive("Introducing Kiln ovens", url=f"https://{site}.example/ovens") for site in ("kiln", "news")]
    matches = relevance.match([gists.Gist(post) for post in posts], [Interest("Kiln", Tool(name="Kiln"))])
    assert [match.signals["maker"] for match in matches] == [1, 0]
