from django.core.files.uploadedfile import SimpleUploadedFile

from radar_site.core.models import Preferences, Run
from stories.models import Gap, Tool


def test_a_newcomer_is_led_from_the_stack_to_the_first_scan(newcomer):
    manifest = SimpleUploadedFile("package.json", b'{"dependencies": {"left-pad": "1.3.0"}}')
    newcomer.open("/console/").press(
        "Continue", picks=["Cursor"], others="ollama, Raycast", projects="A kitchen, talking", files=manifest
    )
    assert dict(Tool.objects.values_list("name", "repo")) == {
        "Cursor": "",
        "Ollama": "ollama/ollama",
        "Raycast": "",
        "A kitchen, talking": "",
        "left-pad": "",
    }
    newcomer.press("Continue", picks=["agent memory"], others="- meeting notes\r\n\r\n")
    assert sorted(map(str, Gap.objects.all())) == ["agent memory", "meeting notes"]
    newcomer.press("Start the first scan", time_zone="Europe/Lisbon")
    assert Preferences.load().time_zone == "Europe/Lisbon"
    assert Run.objects.get().status == "pending"
    assert "Reading your sources" in newcomer.text("#scan")
    assert newcomer.open("/console/").url == "/console/"


def test_a_bad_file_is_named_and_the_picks_stay_ticked(newcomer):
    newcomer.open("/console/").press("Continue", picks=["Cursor"], files=SimpleUploadedFile("package.json", b"{oops"))
    assert "package.json" in newcomer.text("[data-refusal]")
    assert newcomer.page.css_first("[name=picks][checked]").attrs["value"] == "Cursor"
    assert not Tool.objects.exists()


def test_gaps_that_a_file_brought_are_shown_as_ticked(newcomer):
    newcomer.open("/console/").press("Continue", files=SimpleUploadedFile("stack.yaml", b"known_gaps: [diarization]"))
    assert newcomer.texts(".chip:has([checked])") == ["diarization"]


def test_setting_up_can_be_skipped(newcomer):
    assert newcomer.open("/console/").press("Skip setting up").url == "/console/"


def test_a_connection_is_tested_by_a_worker_and_the_page_shows_the_result(editor, jobs, settings, tmp_path):
    editor.open("/console/settings/connections/").press("Test it: key")
    assert editor.text("#tested-key").startswith("Testing")
    jobs.run()
    assert "RADAR_ANTHROPIC_API_KEY" in editor.open(editor.url).text("#tested-key")


def test_the_connections_page_names_the_file_and_shows_no_secret(editor, settings, home):
    settings.RADAR_ANTHROPIC_API_KEY, settings.RADAR_SMTP_URL = "sk-hush", "smtp://me:hush@mail.example:587"
    editor.open("/console/settings/connections/")
    assert editor.text("#file code") == str(home / ".env")
    assert "hush" not in editor.html
