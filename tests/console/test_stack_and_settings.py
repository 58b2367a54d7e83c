import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile

from digests.models import Publication
from radar_site.console.forms import settings as forms
from radar_site.core.models import ClaudeSettings, Preferences
from sources.models import Source
from stories import decisions
from stories.models import Assessment, Gap, Proposal, Query, Rubric, Tool, Voice
from stories.triage import teaching
from tests.factories import make_story


def test_a_tool_is_added_with_a_link_for_its_repository_and_removed(editor):
    editor.open("/console/stack/new/").press("Save", name="uv", repo="https://github.com/astral-sh/uv")
    assert Source.objects.get().target == "astral-sh/uv"
    editor.open(f"/console/stack/{Tool.objects.get().pk}/").press("Remove from my stack")
    assert "Your stack is empty" in editor.text()


def test_a_tool_is_made_private_and_public_again(editor):
    editor.open("/console/stack/new/").press("Save", name="payroll", ecosystem="npm", private="on")
    assert editor.texts("main .badge") == ["Private"]
    editor.open(f"/console/stack/{Tool.objects.get().pk}/").press("Save", private=None)
    assert not Tool.objects.get().private


def test_a_tool_that_is_already_there_is_refused(editor):
    Tool.objects.create(name="uv")
    assert "already has" in editor.open("/console/stack/new/").press("Save", name="UV").text("[data-refusal]")


def test_the_stack_goes_in_and_out_as_a_file(editor):
    editor.open("/console/stack/").press("Import", files=SimpleUploadedFile("stack.yaml", b"tools: [Raycast]"))
    assert yaml.safe_load(editor.client.get("/console/stack/export/").text)["tools"] == ["Raycast"]


def test_a_gap_is_added_closed_reopened_and_removed(editor):
    editor.open("/console/stack/gaps/").press("Add", name="agent memory")
    assert "“agent memory” on Hacker News" in editor.text()
    editor.press("Close", within="main")
    assert not Gap.objects.open().exists()
    editor.press("Reopen")
    assert Gap.objects.open().exists()
    editor.press("Close", within="main").press("Remove")
    assert not Gap.objects.exists()


def test_a_suggested_search_waits_for_the_editor(editor):
    gap = Gap.objects.create(name="memory")
    for text in ("local memory", "memory mcp"):
        Proposal.objects.create(gap=gap, service="hn", text=text, action="add", reason="It may help.")
    editor.open("/console/stack/gaps/").press("Apply").press("Dismiss")
    assert [query.text for query in Query.objects.all()] == ["local memory"]
    assert "No suggestions" in editor.text()


@pytest.mark.parametrize(
    ("page", "model", "name", "value"),
    [
        ("", Rubric, "fit_weight", 4),
        ("schedule/", Preferences, "period", "week"),
        ("writing/", Voice, "style", "Brisk."),
        ("writing/", ClaudeSettings, "writer_model", "claude-opus-5-6"),
        ("newsletter/", Publication, "name", "The Forge"),
        ("outputs/", Publication, "markdown_folder", "~/Notes"),
    ],
)
def test_a_setting_is_saved(editor, page, model, name, value):
    assert editor.open(f"/console/settings/{page}").press("Save", **{name: value}).told.startswith("Saved")
    assert getattr(model.load(), name) == value


def test_every_setting_is_on_a_page():
    shown = {(form._meta.model, name) for form in forms.SettingsForm.__subclasses__() for name in form.base_fields}
    models = (Rubric, Preferences, Voice, ClaudeSettings, Publication)
    editable = {(model, field.name) for model in models for field in model._meta.fields if field.editable}
    assert editable - shown == {(Preferences, "public_run_totals")}  # The overview has its switch.


def test_a_page_left_open_does_not_take_back_a_later_change(editor):
    editor.open("/console/settings/")
    teaching.mute("crypto")
    editor.press("Save", fit_weight="5")
    assert (Rubric.load().mute.split(), Rubric.load().fit_weight) == (["crypto"], 5)


def test_one_bad_value_saves_nothing_on_the_page(editor):
    editor.open("/console/settings/writing/").press("Save", style="Brisk.", writer_model="unpriced")
    assert editor.page.css("[name=writer_model][aria-invalid]")
    assert (editor.text("[name=style]"), Voice.load().style == "Brisk.") == ("Brisk.", False)


def test_a_change_to_the_lists_is_previewed_before_it_is_saved(editor, jobs):
    story = make_story("Kiln raises money")
    Assessment.objects.create(candidate=story.candidate, outcome="kept", criteria=story.criteria)
    editor.open("/console/settings/").press("Preview the effect", mute="money")
    assert editor.text("#effect li") == "Kiln raises moneyPick becomes Muted"
    assert (Rubric.load().mute, jobs) == ("", [])
    editor.press("Save")
    assert Rubric.load().mute == "money"
    assert jobs


def test_what_was_learned_can_be_forgotten_and_counted_again(editor):
    decisions.kill(make_story(), "editor")
    assert "1 that you killed" in editor.open("/console/settings/").text()
    assert "Nothing yet" in editor.press("Start afresh").text()
    assert "1 that you killed" in editor.press("Count earlier decisions again").text()


def test_a_test_message_reaches_an_output_and_its_result_is_shown(editor, settings, site, jobs):
    assert "No channel" in editor.open("/console/settings/outputs/").press("Send a test").told
    settings.RADAR_WEBHOOK_URL = site.serve("/hook", status=400)
    editor.press("Send a test")
    jobs.run()
    assert "Webhook Failed" in editor.open(editor.url).text("#dispatches")
    site.serve("/hook")
    editor.press("Try again")
    jobs.run()
    assert "Webhook Done" in editor.open(editor.url).text("#dispatches")
