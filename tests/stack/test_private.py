"""The name of a package that is not from a public registry goes to no registry, search or vulnerability check."""

import json

import pytest
from packageurl.contrib.purl2url import get_download_url
from pypi_simple import PYPI_SIMPLE_ENDPOINT as PYPI

from stories.alerts import vulnerabilities
from stories.models import Tool
from stories.stack import editing, exporting, importing, lookup
from tests.stack.helpers import load

OURS = "https://packages.example/simple"
KILN_TARBALL = get_download_url("pkg:npm/kiln@1.0.0")
BOTH = '[project]\ndependencies = ["kiln==1.0", "payroll==1.0"]\n'


@pytest.fixture
def asked(site, settings, step, db):
    """Which of the two packages any service hears of."""
    for service in ("PYPI_URL", "NPM_URL", "GITHUB_API_URL", "OSV_API_URL"):
        setattr(settings, f"RADAR_{service}", site.url)
    site.serve("/v1/query", {})

    def ask():
        lookup.find_repositories(step)
        vulnerabilities.check(step)
        return {name for name in ("kiln", "payroll") if name in repr(site.requests)}

    return ask


def uv_lock(source):
    return f"""
        requires-python = ">=3.11"
        package = [
            {{name="app", source={{virtual="."}}, dependencies=[{{name="kiln"}}, {{name="payroll"}}]}},
            {{name="kiln", version="1.0", source={{registry="{PYPI}"}}}},
            {{name="payroll", version="1.0", source={{{source}}}}},
        ]
    """


def npm_lock(**payroll):
    packages = {
        "": {"dependencies": {"kiln": "^1", "payroll": "^1"}},
        "node_modules/kiln": {"version": "1.0.0", "resolved": KILN_TARBALL},
        "node_modules/payroll": {"version": "1.0.0", **payroll},
    }
    return json.dumps({"lockfileVersion": 3, "packages": packages})


def servers(**payroll):
    return json.dumps({"mcpServers": {"a": {"command": "npx kiln@1.0.0 --index logs"}, "b": payroll}})


FILES = [
    ("uv.lock", uv_lock(f'registry="{OURS}"')),
    ("uv.lock", uv_lock('git="https://github.com/acme/payroll?rev=1"')),
    (
        "pyproject.toml",
        f'{BOTH}[tool.uv]\nsources.payroll.index="a"\nindex=[{{name="a", url="{OURS}", explicit=true}}]',
    ),
    ("pyproject.toml", '[tool.poetry.dependencies]\nkiln="1.0"\npayroll={version="1.0", source="ours"}'),
    (
        "poetry.lock",
        f'package=[{{name="kiln",version="1"}},{{name="payroll",version="1",source={{type="legacy", url="{OURS}"}}}}]',
    ),
    ("requirements.txt", f"-i {PYPI}\nkiln==1.0\npayroll @ git+https://github.com/acme/payroll"),
    ("package.json", '{"dependencies": {"kiln": "1.0.0", "@acme/payroll": "*"}}'),
    ("package-lock.json", npm_lock(resolved=f"{OURS}/payroll/-/payroll-1.0.0.tgz")),
    (
        "pnpm-lock.yaml",
        "lockfileVersion: '9.0'\ndependencies: {kiln: 1.0.0, payroll: 1.0.0}\n"
        f"packages: {{payroll@1.0.0: {{resolution: {{tarball: '{OURS}/a.tgz'}}}}}}",
    ),
    (
        "yarn.lock",
        f'kiln@1:\n  version "1.0.0"\n  resolved "{KILN_TARBALL}"\n'
        f'payroll@1:\n  version "1.0.0"\n  resolved "{OURS}/a"',
    ),
    ("mcp.json", servers(command=f"npx --registry={OURS} payroll@1.0.0")),
    ("mcp.json", servers(command="uvx payroll@1.0", env={"UV_INDEX_URL": OURS})),
    ("stack.yaml", "tools: [{name: kiln, ecosystem: pypi}, {name: payroll, version: 1, private: true}]"),
]


@pytest.mark.parametrize(("name", "text"), FILES, ids=[name for name, _ in FILES])
def test_only_the_public_package_is_asked_about(asked, name, text):
    load(text, name)
    assert (Tool.objects.count(), asked()) == (2, {"kiln"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", f"kiln==1.0\npayroll==1.0\n--extra-index-url {OURS}"),
        ("pyproject.toml", f'{BOTH}[[tool.uv.index]]\nurl = "{OURS}"'),
        ("pyproject.toml", f'{BOTH}[[tool.poetry.source]]\nurl = "{OURS}"'),
    ],
)
def test_an_index_for_a_whole_file_makes_all_of_it_private_and_says_so(asked, name, text):
    assert "kiln, payroll" in load(text, name).notes[0]
    assert asked() == set()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": f'{BOTH}[[tool.uv.index]]\nurl = "{OURS}"', "uv.lock": uv_lock(f'registry="{OURS}"')},
        {"pyproject.toml": BOTH, "uv.lock": uv_lock('directory="../payroll"')},
        {"package.json": '{"dependencies": {"kiln": "1.0.0", "payroll": "1.0.0"}}', "lock.json": npm_lock(link=True)},
    ],
)
def test_a_lock_settles_where_its_projects_packages_come_from(asked, files, order):
    importing.import_files([(name, text.encode()) for name, text in files.items()][::order])
    assert asked() == {"kiln"}


def test_a_package_stays_private_through_an_export_and_a_file_that_gives_no_sign(asked):
    load(f"-i {OURS}\npayroll==1.0", "requirements.txt")
    exported = exporting.as_yaml()
    Tool.objects.all().delete()
    load(exported)
    load("payroll==1.1", "requirements.txt")
    assert asked() == set()


@pytest.mark.parametrize(("index", "private"), [(PYPI, True), (OURS, False)])
def test_the_editors_word_outlasts_an_export_and_the_old_lock(db, index, private):
    lock = f"""
        version = 1
        [[package]]
        name = "app"
        source = {{ virtual = "." }}
        dependencies = [{{ name = "payroll" }}]
        [[package]]
        name = "payroll"
        version = "1.0"
        source = {{ registry = "{index}" }}
    """
    load(lock, "uv.lock")
    assert Tool.objects.filter(private=not private).update(private=private)
    load(exporting.as_yaml())
    load(lock, "uv.lock")
    assert Tool.objects.get().private == private


def test_a_mirrors_package_that_the_editor_marked_public_stays_so(asked):
    load(f"-i {OURS}\nkiln==1.0", "requirements.txt")
    editing.mark_public(Tool.objects.all())
    load(f"-i {OURS}\nkiln==1.1", "requirements.txt")
    assert asked() == {"kiln"}


def test_a_stack_file_that_turns_private_again_is_obeyed(db):
    listed = "tools: [{{name: payroll, ecosystem: pypi, private: {}}}]"
    load(listed.format("true"))
    Tool.objects.update(private=False)
    load(listed.format("false"))
    load(listed.format("true"))
    assert Tool.objects.get().private
