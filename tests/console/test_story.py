from radar_site.console.views import pane
from sandbox.models import TrialRequest
from stories import decisions, trials
from stories.models import Assignment, Rubric, Story
from tests.console import world
from tests.factories import make_candidate, make_story, make_trial


def editing(editor, story):
    return editor.open(f"/console/?story={story.pk}&edit=summary")


def test_the_pane_shows_the_evidence_for_a_story(editor):
    world.fill()
    editor.open(world.pages_of_rows()["story"])
    assert editor.texts(".command code")[0] == "uv tool install kiln==2.0.0"
    assert editor.texts(".claim") == [
        "It is fast. Builds take 2 s. news.example",
        "It is free. Not supported No source says so.",
    ]
    assert "Stack fit4 of 5 × 3" in editor.text(".marks")
    assert "Kiln, as told elsewhere" in editor.text("#pane")


def test_a_sentence_copied_from_the_source_is_shown_once(editor):
    story = make_story()
    story.claims.create(text="Builds take 2 s.", quote="Builds take 2 s.", url=story.url, supported=True)
    assert editor.open("/console/").text("#pane").count("Builds take 2 s.") == 1


def test_a_trial_that_ends_while_the_pane_is_drawn_is_still_waited_for(editor):
    trials.request_trial(story := make_story())
    loaded = pane.load(story.pk)
    TrialRequest.objects.all().delete()
    assert pane.context(loaded)["waiting_on"] not in ("", pane.state(pane.load(story.pk)))


def test_malware_gets_no_install_command(editor):
    make_story(trial=make_trial(verdict="blocked"))
    assert not editor.open("/console/").page.css(".command")


def test_a_preview_shows_the_text_and_saves_nothing(editor):
    editing(editor, make_story()).press("Preview", text="It is **fast**.")
    assert editor.text("#preview strong") == "fast"
    assert Story.objects.get().summary == "Kiln fires builds."
    editor.press("Save")
    assert Story.objects.get().summary == "It is **fast**."


def test_an_edit_that_was_overtaken_shows_both_texts_and_can_be_saved_again(editor):
    editing(editor, story := make_story())
    decisions.edit(story, "another", revision=1, title=story.title, summary="Theirs.")
    editor.press("Preview", text="Mine.").press("Save")
    assert Story.objects.get().summary == "Theirs."
    assert (editor.text(".note.warn .prose"), editor.text("#text")) == ("Theirs.", "Mine.")
    editor.press("Save")
    assert Story.objects.get().summary == "Mine."


def test_a_feature_is_edited_and_removed_and_either_is_undone(editor):
    story = make_story(feature="A long piece.")
    editor.open(editor.open("/console/").page.css_first("a[href$='edit=feature']").attrs["href"])
    assert editor.text("#text") == "A long piece."
    editor.press("Preview", text="A **better** piece.").press("Save")
    assert Story.objects.values_list("summary", "feature").get() == (story.summary, "A **better** piece.")
    editor.open(f"{editor.url}&edit=feature").press("Save", text="")
    assert Story.objects.get().feature == ""
    editor.press("Undo").press("Undo")
    assert Story.objects.get().feature == "A long piece."


def test_a_trial_is_queued_and_its_result_reaches_the_waiting_pane(editor, jobs):
    make_story()
    asks = editor.open("/console/").press("Try it").page.css_first("[data-live]").attrs["hx-get"]
    assert editor.client.get(asks).status_code == 204
    jobs.run()
    assert "Not tested" in editor.open(asks).text("#pane")


def test_a_rewrite_asks_before_it_replaces_the_editors_text(editor, settings):
    settings.RADAR_ANTHROPIC_API_KEY = "test"
    make_story(written_by="editor")
    editor.open("/console/").press("Rewrite", note="Shorter")
    assert not Assignment.objects.exists()
    editor.press("Rewrite", overwrite="on")
    assert Assignment.objects.get().note == "Shorter"
    assert "Claude is writing" in editor.text("#pane")


def test_a_feature_can_be_asked_for(editor, settings):
    settings.RADAR_ANTHROPIC_API_KEY = "test"
    make_story()
    editor.open("/console/").press("Write a full-length feature")
    assert Assignment.objects.get().kind == "feature"


def test_two_stories_can_be_merged_and_split_again(editor):
    keep, other = make_story("Kept", score=50), make_story("Duplicate")
    editor.open(f"/console/?story={keep.pk}&merge=1").press("Merge", other=other.pk)
    assert editor.texts(".item .title") == ["Kept"]
    assert editor.press("Split off").texts(".item .title") == ["Kept", "Duplicate"]


def test_a_word_can_be_muted_or_watched_from_a_story(editor):
    make_story()
    editor.open("/console/").press("Never show", phrase="crypto").press("Always show", phrase="C++")
    assert (Rubric.load().mute.split(), Rubric.load().watch.split()) == (["crypto"], ["C++"])


def test_a_pasted_link_becomes_a_story(editor, site, jobs):
    url = site.serve("/post", "<title>Loom 3</title><p>Loom weaves logs.</p>", headers={"Content-Type": "text/html"})
    editor.open("/console/").press("Add", url=url)
    assert not site.requests
    jobs.run()
    assert editor.open(editor.url).text("#story-title") == "Loom 3"


def test_what_is_not_a_link_is_refused_and_kept(editor):
    editor.open("/console/").press("Add", url="just some words")
    assert editor.page.css(".toast.error")
    assert editor.page.css_first("[name=url]").attrs["value"] == "just some words"


def test_search_finds_stories_and_then_everything_scanned(editor):
    decisions.kill(make_story("Loom weaves logs"), "editor")
    make_candidate("Loom raises money", reason="Not a tool.")
    assert editor.open("/console/archive/?q=loom&in=killed").texts("main li strong") == ["Loom weaves logs"]
    assert len(editor.open("/console/archive/?q=loom&in=seen").texts("main li")) == 2


def test_a_link_in_the_search_box_is_explained_and_can_be_promoted(editor):
    editor.open("/console/archive/?q=https://blog.example/unseen")
    assert editor.url.startswith("/console/why/")
    editor.press("Put it in my queue")
    assert Story.objects.queue().get().url == "https://blog.example/unseen"
