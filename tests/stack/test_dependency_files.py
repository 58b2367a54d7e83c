import json

import pytest
from django.utils import timezone

from radar_site.core.errors import RadarError
from stories.models import Tool
from stories.stack import importing
from tests.stack.helpers import SECRET, load, pins, stored, targets

pytestmark = pytest.mark.django_db


POETRY_PROJECT = """
[tool.poetry.dependencies]
python = "^3.11"
Kiln = "^1.2"
clay = { version = "2.0.1", extras = ["red"] }
mine = { path = "../mine" }
[tool.poetry.group.dev.dependencies]
glaze = [{ version = "*", python = "<3.12" }]
"""
POETRY_LOCK = """
[[package]]
name = "kiln"
version = "1.4.0"
[package.dependencies]
Clay = "*"
ash = "*"
[[package]]
name = "clay"
version = "2.0.1"
[[package]]
name = "ash"
version = "0.1"
[metadata]
content-hash = "0"
"""


def test_requirements_give_pins_and_lower_ends():
    summary = load(
        f"""
        # Tools: the ones we need
        --extra-index-url https://me:{SECRET}@packages.example/simple
        -r base.txt
        Kiln_CLI[fast] == 1.10 ; python_version >= "3.11"  # pinned
        clay>=2,<3 \\
            --hash=sha256:00
        glaze
        -e .
        -e git+https://{SECRET}@github.com/acme/wheel.git@v1#egg=potters-wheel
        ours @ https://me:{SECRET}@packages.example/ours.whl
        """,
        "requirements (1).txt",
    )
    assert pins() == {"kiln-cli": "1.10", "clay": ">=2", "glaze": "", "potters-wheel": ""}
    assert targets("github_releases") == ["acme/wheel"]
    assert "includes another file" in summary.notes[1]
    assert SECRET not in stored() + str(summary.notes)


def test_compiled_requirements_give_only_what_was_asked_for():
    load(
        """
        ash==0.1
            # via
            #   -c constraints.txt
            #   kiln
        clay==2.0 \\
            --hash=sha256:00
            # via
            #   -r requirements.in
            #   kiln
        dust==1  # via ash
        kiln==1.4
            # via studio (pyproject.toml)
        """,
        "requirements.txt",
    )
    assert pins() == {"clay": "2.0", "kiln": "1.4"}


def test_a_bad_line_is_named_but_not_quoted():
    with pytest.raises(RadarError, match="Line 2 is not") as refusal:
        load(f"kiln\nAPI_KEY={SECRET}", "requirements.txt")
    assert SECRET not in str(refusal.value)


def test_pyproject_gives_every_group_but_not_the_users_own_code():
    load(
        """
        [project]
        name = "studio"
        dependencies = ["kiln~=1.2", "mine", "wheel"]
        optional-dependencies = { all = ["studio[red]"], red = ["clay==2.0.1"] }
        [dependency-groups]
        dev = ["glaze", { include-group = "lint" }]
        [tool.uv.sources]
        mine = { workspace = true }
        wheel = { git = "https://github.com/acme/wheel" }
        """,
        "pyproject.toml",
    )
    assert pins() == {"kiln": ">=1.2", "wheel": "", "clay": "2.0.1", "glaze": ""}
    assert Tool.objects.values_list("repo", "ecosystem").get(name="wheel") == ("acme/wheel", "")


def test_a_uv_lock_gives_direct_dependencies():
    packages = [("kiln", "1.4.0"), ("ash", "0.1"), ("glaze", "3.0")]
    locked = "".join(f'[[package]]\nname="{n}"\nversion="{v}"\nsource={{registry="r"}}\n' for n, v in packages)
    studio = """
        [[package]]
        name = "studio"
        source = { editable = "." }
        dependencies = [{ name = "kiln" }]
        [package.dev-dependencies]
        dev = [{ name = "glaze" }]
    """
    load(f'version = 1\nrequires-python = ">=3.11"\n{locked}{studio}', "uv.lock")
    assert pins() == {"kiln": "1.4.0", "glaze": "3.0"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_poetry_lock_pins_its_projects_dependencies(order):
    importing.import_files(
        [("pyproject.toml", POETRY_PROJECT.encode()), ("poetry.lock", POETRY_LOCK.encode())][::order]
    )
    assert pins() == {"kiln": "1.4.0", "clay": "2.0.1", "glaze": ""}


def test_a_poetry_lock_alone_says_what_it_cannot_know():
    assert "together with pyproject.toml" in load(POETRY_LOCK, "poetry.lock").notes[0]
    assert pins() == {"kiln": "1.4.0"}


def test_a_range_does_not_replace_a_pin_within_it():
    load("kiln==1.4", "requirements.txt")
    load("kiln>=1.2", "requirements.txt")
    assert pins() == {"kiln": "1.4"}


def test_of_two_pins_the_older_counts():
    importing.import_files([("a.txt", b"kiln==1.9"), ("b.txt", b"kiln==1.10")])
    assert pins() == {"kiln": "1.9"}


def test_a_client_library_does_not_pin_the_program_of_its_name():
    load("tools: [{name: Ollama, version: 0.12.0}, uv]")
    load("ollama==0.4.0\nuv==0.9.2", "requirements.txt")
    assert pins() == {"Ollama": "0.12.0", "ollama": "0.4.0", "uv": "0.9.2"}


def test_a_client_library_does_not_pin_a_program_whose_repository_was_found():
    Tool.objects.create(name="Kiln", repo="acme/kiln", version="7.2", looked_up_at=timezone.now())
    load("kiln==1.0", "requirements.txt")
    assert pins() == {"Kiln": "7.2", "kiln": "1.0"}


def test_an_indirect_dependency_does_not_pin_a_program_of_its_name():
    load("tools: [Ash]")
    load(POETRY_LOCK, "poetry.lock")
    assert pins()["Ash"] == ""


def test_one_name_in_two_registries_is_two_tools():
    load("kiln==1.0", "requirements.txt")
    load('{"dependencies": {"kiln": "4.0.0"}}', "package.json")
    assert set(Tool.objects.values_list("ecosystem", "version")) == {("pypi", "1.0"), ("npm", "4.0.0")}


def test_package_json_gives_names_and_versions():
    wanted = {
        "@acme/kiln": "^1.2.3",
        "clay": "2.0.0-rc.1",
        "old": "npm:glaze@3.x",
        "ui": "workspace:*",
        "ash": "latest",
    }
    load(json.dumps({"dependencies": wanted, "devDependencies": {"wheel": "acme/wheel#main"}}), "package.json")
    assert pins() == {"@acme/kiln": ">=1.2.3", "clay": "2.0.0-rc.1", "glaze": ">=3", "ash": "", "wheel": ""}


NPM_LOCK = {
    "": {"dependencies": {"kiln": "^1", "ui": "*"}},
    "apps/ui": {"devDependencies": {"clay": "^2"}},
    "node_modules/ui": {"link": True},
    "node_modules/kiln": {"version": "1.4.0", "dependencies": {"clay": "1"}},
    "node_modules/clay": {"version": "1.0.0"},
    "apps/ui/node_modules/clay": {"version": "2.0.1"},
}
OLD_NPM_LOCK = {
    "kiln": {"version": "1.4.0", "requires": {"ash": "*"}},
    "clay": {"version": "2.0.1"},
    "ash": {"version": "0.1.0"},
}
PNPM_LOCK = """
lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      kiln: {specifier: ^1, version: 1.4.0(clay@2.0.1)}
      clay: {specifier: 'catalog:', version: 2.0.1}
      ui: {specifier: 'workspace:*', version: 'link:ui'}
"""
CLASSIC_YARN_LOCK = """
# yarn lockfile v1

"@acme/ash@^0.1":
  version "0.1.0"

clay@1:
  version "1.0.0"

clay@^2, "clay@>= 2":
  version "2.0.1"

kiln@^1:
  version "1.4.0"
  dependencies:
    "@acme/ash" "^0.1"
    clay "1"

"ui@file:./ui":
  version "0.0.0"
"""
YARN_LOCK = """
__metadata:
  version: 8
"clay@npm:1":
  version: 1.0.0
"clay@npm:^2, clay@npm:^2.0":
  version: 2.0.1
"kiln@npm:^1":
  version: 1.4.0
  dependencies: {clay: "npm:1"}
"studio@workspace:.":
  dependencies: {kiln: "npm:^1", ui: "npm:*"}
"ui@npm:*, ui@workspace:ui":
  resolution: "ui@workspace:ui"
  dependencies: {clay: ^2}
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package-lock.json", json.dumps({"lockfileVersion": 3, "packages": NPM_LOCK})),
        ("package-lock.json", json.dumps({"lockfileVersion": 1, "dependencies": OLD_NPM_LOCK})),
        ("pnpm-lock.yaml", PNPM_LOCK),
        ("yarn.lock", CLASSIC_YARN_LOCK),
        ("yarn.lock", YARN_LOCK),
    ],
)
def test_a_javascript_lock_gives_direct_dependencies(name, text):
    load(text, name)
    assert pins() == {"kiln": "1.4.0", "clay": "2.0.1"}


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        (".env", f"KEY={SECRET}", "not a file that Radar reads"),
        ("yarn.lock", "# yarn lockfile v1\n<<<<<<< HEAD", "Line 2 is not as Yarn"),
        ("Cargo.lock", 'version = 4\n[[package]]\nname = "a"\nversion = "1"', "not a file that Radar reads"),
        ("mcp.json", '{"mcpServers": {\n"a" {}}}', "Line 2 is not valid JSON"),
        ("package.json", '{"dependencies": ["kiln"]}', "not laid out"),
        ("pyproject.toml", "[project\n", "not valid TOML"),
    ],
)
def test_other_files_are_refused_with_the_cause(name, text, complaint):
    with pytest.raises(RadarError, match=complaint):
        load(text, name)
