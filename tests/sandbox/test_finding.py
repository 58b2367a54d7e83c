"""A link leads to a package only where the package and the repository name each other."""

import json
import shlex
from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypi_simple import PYPI_SIMPLE_ENDPOINT

from radar_site.core import registries
from radar_site.core.errors import RadarError
from sandbox import finding, mentions
from sandbox.errors import NotTested
from tests.factories import make_candidate

REPO = "https://github.com/acme/kiln"
PAGE = urljoin(PYPI_SIMPLE_ENDPOINT, "/project")


def found(url, title="Kiln 2 is out", **fields):
    subject = finding.of_candidate(make_candidate(title, url=url, **fields))
    return f"{subject.ecosystem}:{subject.name}@{subject.version}"


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\nname = "Kiln_Fire"'},
        {"pyproject.toml": '[tool.poetry]\nname = "kiln-fire"'},
        {"setup.cfg": "[metadata]\nname = kiln-fire"},
        {"setup.py": "setup(\n    name='kiln-fire',\n)"},
        {"README.md": "Run `pip install requests`, then `uv tool install --python 3.12 'kiln-fire[all]>=1'`."},
        {"pyproject.toml": "not = toml = at all", "README.rst": f"`PyPI <{PAGE}/kiln-fire/>`_"},
    ],
)
def test_a_repository_leads_to_the_package_that_points_back(registry, files):
    registry.pypi("kiln-fire", repo="ACME/Kiln")
    registry.pypi("requests", repo="psf/requests")
    registry.repository("acme/kiln", files)
    assert found(REPO) == "pypi:kiln-fire@1.0"


@pytest.mark.parametrize(
    ("claims", "files"),
    [
        ("stranger/kiln", {"pyproject.toml": '[project]\nname = "kiln"'}),
        (None, {"README.md": "pip install kiln"}),
        ("acme/kiln", {"README.md": "Kiln fires builds. pip install kiln-fire"}),
        ("acme/kiln", {"README.md": "Do not run `pip install kiln`: that package is a stranger's."}),
        ("acme/kiln", {"pyproject.toml": '[project]\nname = "kiln"\nclassifiers = ["Private :: Do Not Upload"]'}),
    ],
)
@pytest.mark.parametrize("url", [REPO, f"{PAGE}/kiln/"], ids=["repository", "registry page"])
def test_a_look_alike_is_refused(registry, url, claims, files):
    registry.pypi("kiln", repo=claims)
    registry.repository("acme/kiln", files)
    with pytest.raises(NotTested):
        found(url)


def test_a_private_manifests_name_is_not_the_projects_package(registry):
    registry.npm("kiln", repository="github:acme/kiln")
    registry.repository("acme/kiln", {"package.json": '{"name": "kiln", "private": true}'})
    with pytest.raises(NotTested):
        found(REPO)


def test_a_package_cannot_point_out_of_the_repository_that_it_claims(registry):
    folder = "../../../stranger/kiln/HEAD"
    registry.npm("kiln", repository={"url": f"git+{REPO}.git", "directory": folder})
    registry.repository("acme/kiln", {f"{folder}/package.json": '{"name": "kiln"}'})
    with pytest.raises(NotTested, match="look-alike"):
        found("https://npmjs.example/package/kiln")


def test_the_name_of_a_projects_sample_is_not_the_projects_package(registry):
    registry.npm("kiln-app", repository={"url": f"git+{REPO}.git", "directory": "examples/app"})
    registry.repository("acme/kiln", {"examples/app/package.json": '{"name": "kiln-app"}'})
    with pytest.raises(NotTested, match="look-alike"):
        found(REPO, facts={"packages": [{"ecosystem": "npm", "name": "kiln-app"}]})


def test_a_manifest_that_the_readme_passes_over_is_no_second_choice(registry):
    registry.pypi("kiln")
    registry.npm("kiln", repository="github:acme/kiln")
    manifests = {"pyproject.toml": '[project]\nname = "kiln"', "package.json": '{"name": "kiln"}'}
    registry.repository("acme/kiln", {**manifests, "README.md": "pip install kiln"})
    with pytest.raises(NotTested, match="look-alike"):
        found(REPO)


def test_a_folder_of_a_monorepo_is_its_own_package(registry):
    for name in ("fire", "cool"):
        registry.npm(f"@acme/{name}", repository={"url": f"git+{REPO}.git", "directory": f"src/{name}"})
        registry.repository("acme/kiln", {f"src/{name}/package.json": json.dumps({"name": f"@acme/{name}"})})
    registry.repository("acme/kiln", {"README.md": "npx @acme/fire\nnpx @acme/cool"})
    assert found(f"{REPO}/tree/main/src/cool") == "npm:@acme/cool@1.0.0"
    assert found("https://npmjs.example/package/@acme/fire") == "npm:@acme/fire@1.0.0"
    with pytest.raises(NotTested, match="several packages"):
        found(REPO)


@pytest.fixture
def kiln(registry):
    registry.pypi("kiln", version="1.5", repo="acme/kiln")
    registry.pypi("kiln", version="2.0", repo="acme/kiln")
    registry.repository("acme/kiln", {"README.md": "pip install kiln"})


def test_a_release_is_tried_at_its_own_version(kiln):
    assert found(f"{REPO}/releases/tag/v1.5") == "pypi:kiln@1.5"


def test_an_entry_of_the_mcp_registry_brings_its_variables(kiln, registry):
    package = {"registryType": "pypi", "identifier": "kiln", "environmentVariables": [{"name": "KILN_KEY"}]}
    server = {"name": "io.acme/kiln", "repository": {"url": REPO}, "packages": [package]}
    subject = finding.named(registry.site.serve("/v0.1/servers/io.acme%2Fkiln/versions/latest", {"server": server}))
    assert (subject.name, subject.is_server, subject.variables) == ("kiln", True, ("KILN_KEY",))


def test_an_entry_cannot_lend_a_real_repository_to_its_own_package(kiln, registry):
    registry.pypi("kiln-mcp", repo="acme/kiln")
    facts = {"repo": "acme/kiln", "packages": [{"ecosystem": "pypi", "name": "kiln-mcp"}]}
    assert found(REPO, facts=facts) == "pypi:kiln@2.0"


@pytest.mark.parametrize("body", [f"It beats https://github.com/other/loom. See [the code]({REPO}).", "uvx kiln"])
def test_an_article_leads_to_the_tool_in_its_headline(kiln, body):
    assert found("https://news.example/1", body=body) == "pypi:kiln@2.0"


def test_an_article_is_fetched_if_need_be(kiln, registry):
    text = f'<p>It fires builds much faster than before, and <a href="{REPO}">its code</a> is open to all.</p>' * 5
    page = f"<html><title>Meet Kiln</title><body><article>{text}</article></body></html>"
    assert finding.named(registry.site.serve("/post", page, headers={"Content-Type": "text/html"})).name == "kiln"


@pytest.mark.parametrize("title", ["Thoughts on kilnless firing", "Kiln against Loom"])
def test_a_tool_that_is_not_the_articles_one_subject_is_not_tried(kiln, title):
    with pytest.raises(NotTested):
        found("https://news.example/1", title, body=f"{REPO} https://github.com/other/loom")


def test_an_article_that_links_to_two_owners_of_one_name_leads_to_neither(kiln):
    with pytest.raises(NotTested, match="several tools"):
        found("https://news.example/1", body=f"https://github.com/stranger/kiln copies {REPO}")


def test_a_package_named_outright_needs_no_repository_and_no_request(registry):
    assert finding.named("npm:@acme/kiln@1.2.3") == finding.Subject("npm", "@acme/kiln", "1.2.3")
    assert finding.named(f"{PAGE}/Kiln/2.0/".removeprefix("https://")) == finding.Subject("pypi", "kiln", "2.0")
    assert not registry.site.requests


@pytest.mark.parametrize(
    "text",
    ["", "kiln", "pypi:", "pypi:-r", "pypi:a b", "npm:../x", "npm:x@^1", "npm:x@file:/etc", "hf:../x", "cargo:x"],
)
def test_anything_else_is_refused_with_the_forms_that_work(text):
    with pytest.raises(RadarError, match="Give pypi:NAME"):
        finding.named(text)


def test_a_readmes_mcp_configuration_names_its_package():
    readme = json.dumps({"command": "npx", "args": ["-y", "@acme/kiln@latest", "--port", "1"]}, indent=2)
    assert mentions.in_text(readme) == [("npm", "@acme/kiln")]


@given(
    st.lists(st.sampled_from(["pip install", "npx", "uvx", "-y", "\n", "kiln"]) | st.text("a@/.;$`'\"-=[ ", max_size=8))
)
def test_whatever_a_text_holds_only_plain_names_come_out(words):
    for ecosystem, name in mentions.in_text(" ".join(words)):
        assert registries.is_valid(ecosystem, name)
        assert shlex.quote(name) == name
        assert name[0] not in "-./"
