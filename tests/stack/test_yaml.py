import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core import limits
from radar_site.core.errors import RadarError
from sources.models import Source
from stories.models import Gap, Tool
from stories.stack import editing, exporting, formats, importing
from tests.stack.helpers import load, pins, targets

pytestmark = pytest.mark.django_db

STACK = """
    mcp_servers: [Gmail MCP]
    tools:
      - Café Grinder
      - {name: kiln, repo: Acme/Kiln, version: 1.10}
    active_projects: [secret garden]
    known_gaps: [browser automation]
"""


@pytest.mark.parametrize(
    "text",
    [
        "tools:\n  - name: kiln\n    version: 1.10\n  - glaze",
        "tools:\n\t- name: kiln\n\t  version: 1.10\n\t- glaze",
        "tools:\n\xa0\xa0- kiln: 1.10\n\xa0\xa0- glaze",
        "Tools:\n- Name: kiln\n  Version: “1.10”\n- glaze\n-\n- ~",
        "tools:\n  kiln: 1.10\n  glaze:",
        "tools:\n  kiln: {version: 1.10}\n  glaze: {}",
        "tools:\n- kiln:\n  version: 1.10\n- glaze",
        "tools:\n\t- name: kiln\n\t\tversion: 1.10\n\t- glaze",
        "tools:\n  - kiln==1.10\n\t- glaze",
        "```yaml\ntools: [kiln==1.10, glaze]\n```",
        "tools: kiln==1.10, glaze",
        "tools: [kiln@1.10]\nknown_gaps:\ntools: [glaze]",
        "tools: [kiln==1.10]\n---\ntools: [glaze]\n",
        "tools:\n  -kiln==1.10\n  -glaze",
        "tools:\n  • kiln==1.10\n  • glaze",
        "stack:\n  tools: [kiln==1.10, glaze]",
        "- kiln==1.10\n- glaze",
        "pin: &pin {version: 1.10}\ntools: [{name: kiln, <<: *pin}, glaze]",
        "tools:\n  Building: [kiln==1.10]\n  Finishing: [glaze]",
        '{"tools": [{"name": "kiln", "version": 1.10}, "glaze"], "models_local": null}',
        "{tools: [kiln==1.10, glaze]}",
    ],
)
def test_a_stack_is_read_however_it_was_typed(text):
    load(text)
    assert pins() == {"kiln": "1.10", "glaze": ""}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_reads_the_same(encoding):
    load(STACK.replace("\n", "\r\n").encode(encoding), "stack.yaml.txt")
    assert pins() == {"Gmail MCP": "", "Café Grinder": "", "kiln": "1.10", "secret garden": ""}


def test_names_that_yaml_would_take_for_something_else_stay_names():
    load("tools:\n- no\n- 1.0\n- @acme/kiln\n- C#\n- CI/CD\n- Python 3.12\nmodels_local: [qwen3:8b, Qwen/Qwen3]")
    assert list(pins()) == ["no", "1.0", "@acme/kiln", "C#", "CI/CD", "Python 3.12", "qwen3:8b", "Qwen/Qwen3"]
    assert not Source.objects.exists()


def test_words_after_a_colon_are_kept():
    load("active_projects:\n- Home lab: 3 nodes\nknown_gaps:\n- voice: speaker labels\n- OCR: 100%")
    assert list(Tool.objects.values_list("name", "description")) == [("Home lab", "3 nodes")]
    assert [gap.name for gap in Gap.objects.order_by("id")] == ["voice: speaker labels", "OCR: 100%"]


@pytest.mark.parametrize(
    "repo",
    ["acme/kiln", "https://github.com/acme/kiln/releases", "github.com/acme/kiln/", "git@github.com:acme/kiln.git"],
)
def test_a_repository_is_watched_at_once_without_a_request(repo, site, settings):
    settings.RADAR_GITHUB_URL = settings.RADAR_GITHUB_API_URL = settings.RADAR_PYPI_URL = site.url
    load(f"tools:\n- name: kiln\n  repo: {repo}\n  version: 1.2")
    assert targets("github_releases") == ["acme/kiln"]
    assert site.requests == []


def test_what_is_left_out_is_said():
    summary = load("owner: me\ntools:\n- {name: kiln, repo: 'https://git.example/kiln', token: hunter2}")
    assert len(summary.notes) == 3
    assert "hunter2" not in exporting.as_yaml() + str(summary.notes)


def test_pasted_addresses_and_launch_settings_leave_no_secret():
    load("""
        mcp_servers:
          - https://mcp.example/s/hunter2/sse?key=hunter2
          - db: postgres://me:hunter2@db.example/hunter2
          - files:
            args: [--token, hunter2]
          - {name: web, env: {KEY: hunter2}}
    """)
    assert list(pins()) == ["https://mcp.example", "db", "files", "web"]
    assert "hunter2" not in exporting.as_yaml()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tools: [a]\nknown_gap: [b]", "Did you mean known_gaps"),
        ("tools:\n  - a\n b: [", "Line 3"),
        ("tools:\n  name: a\n  name: b", "Line 3 gives “name” a second time"),
        ("tools:\n  - a\n    - b", "Line 3 is indented further"),
        ("tools: [a, {version: 2}]", "no name in entry 2 of tools"),
        ("tools: [{name: a, version: [1]}]", "version of entry 1"),
        ("services: {web: 1, db: 2}", "at least one of these lists"),
        (f"tools: [{'x' * 301}]", "longer than 300"),
        ("tools: " + "[" * 5000, "nest"),
    ],
)
def test_a_bad_file_is_refused_whole_with_the_cause(text, complaint):
    with pytest.raises(RadarError, match=f"bad.yaml: .*{complaint}"):
        importing.import_files([("good.yaml", b"tools: [kiln]"), ("bad.yaml", text.encode())])
    assert not Tool.objects.exists()


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(RadarError, match="50 MB"):
        load(b" " * (limits.STACK_FILE_BYTES + 1))


def test_importing_again_changes_nothing():
    load(STACK)
    before = exporting.as_yaml(), Source.objects.count()
    assert str(load(STACK)) == "Added 0 entries and 0 gaps, updated 0, left 5 unchanged."
    assert (exporting.as_yaml(), Source.objects.count()) == before


def test_an_old_file_takes_back_no_upgrade_and_reopens_no_gap():
    load(STACK)
    Tool.objects.filter(name="kiln").update(version="2.0")
    editing.close_gap(Gap.objects.get())
    load(STACK)
    assert pins()["kiln"] == "2.0"
    assert not Gap.objects.open().exists()


def test_an_export_does_not_make_an_old_lock_look_new():
    load("kiln==1.0", "requirements.txt")
    Tool.objects.update(version="2.0")
    load(exporting.as_yaml())
    load("kiln==1.0", "requirements.txt")
    assert pins() == {"kiln": "2.0"}


def test_the_same_export_again_takes_back_no_upgrade():
    Tool.objects.create(name="kiln", version="1.0")
    load(exported := exporting.as_yaml())
    Tool.objects.update(version="2.0")
    load(exported)
    assert pins() == {"kiln": "2.0"}


def test_a_lock_that_goes_back_takes_the_pin_with_it():
    load("kiln==1.0", "requirements.txt")
    Tool.objects.update(version="2.0")
    load("kiln==2.0", "requirements.txt")
    load("kiln==1.0", "requirements.txt")
    assert pins() == {"kiln": "1.0"}


def test_a_changed_file_moves_the_pin_and_blanks_nothing():
    load(STACK)
    load("tools: [KILN==1.9, Café Grinder]")
    assert Tool.objects.values_list("repo", "version").get(name="kiln") == ("Acme/Kiln", "1.9")
    assert Tool.objects.count() == 4


def test_the_commands_carry_a_stack_out_and_back_in(command, tmp_path):
    load(STACK)
    load("httpx>=0.28\nollama==0.4", "requirements.txt")
    load("tools: [Ollama]")
    exported = command("stack", "export").stdout
    assert {"name": "kiln", "repo": "Acme/Kiln", "version": "1.10"} in yaml.safe_load(exported)["tools"]
    Tool.objects.all().delete()
    (tmp_path / "stack.yaml").write_text(exported)
    assert command("stack", "import", tmp_path / "stack.yaml").stdout.startswith("Added 7 entries")
    assert command("stack", "export").stdout == exported


@given(st.text("ab1 :#-@=,'\"[]{}&*!|%/.é", min_size=1, max_size=12).map(lambda s: " ".join(s.split())).filter(bool))
def test_any_name_survives_export(name):
    Tool.objects.all().delete()
    Tool.objects.create(name=name)
    assert [entry.name for entry in formats.read("stack.yaml", exporting.as_yaml()).entries] == [name]


PIECES = ["tools", "name", "dependencies", "mcpServers", "[project]", "[[package]]", "==", "- ", "1", *':{}[]",= \n&*']


@given(st.sampled_from(["a.yaml", "a.json", "a.toml", "a.txt"]), st.lists(st.sampled_from(PIECES)))
def test_any_text_is_read_or_refused_in_a_sentence(name, pieces):
    try:
        outcome = str(load("".join(pieces), name))
    except RadarError as error:
        outcome = str(error)
    assert outcome.startswith(("Added", name))
    assert "\n" not in outcome
