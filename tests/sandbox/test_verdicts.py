"""What each kind of package comes to, when really installed and started."""

from pathlib import Path

import pytest

from sandbox.models import SandboxRun
from sandbox.trial import try_target

pytestmark = pytest.mark.usefixtures("bubblewrap")


def test_a_library_is_imported_and_described(registry):
    run = try_target(registry.pypi("kiln-lib", "print('imported')", license_expression="MIT", repo="acme/kiln"))
    assert (run.verdict, run.kind, run.version) == ("worked", "library", "1.0")
    assert (run.licence, run.repo) == ("MIT", "acme/kiln")
    assert (run.install_cmd, run.config_file) == ("uv add kiln-lib==1.0", "pyproject.toml")
    assert "imported" in run.output
    assert run.size_bytes > 0
    assert not run.unchecked


def test_the_command_most_like_the_packages_name_is_asked_for_help_and_its_version(registry):
    code = "import sys; print(sys.argv[0].rpartition('/')[2], 'got', sys.argv[1])"
    run = try_target(registry.pypi("kilnwork", code, commands=["admin-console", "kiln"]))
    assert (run.verdict, run.kind, run.install_cmd) == ("worked", "cli", "uv tool install kilnwork==1.0")
    assert "kiln got --help" in run.output
    assert "kiln got --version" in run.output


def test_a_crash_fails_with_its_cause_and_without_the_users_home(registry):
    run = try_target(registry.pypi("kiln", "from json import fire", commands=["kiln"]))
    assert run.verdict == "failed"
    assert run.reason == "It installs, but fails to start: ImportError: cannot import name 'fire' from 'json'."
    assert f"{Path.home()}/" not in run.output


@pytest.mark.parametrize(
    ("ecosystem", "readme", "line"),
    [
        ("pypi", ">>> from kiln import fire\n\n$ kiln pot.txt", "uv add kiln==1.0"),
        ("pypi", "$ kiln pot.txt\n$ kiln --hot\n\nimport kiln", "uv tool install kiln==1.0"),
        ("pypi", "You can import kiln from Kiln 2 on.", "uv tool install kiln==1.0"),
        ("npm", "const kiln = require('kiln')", "npm install kiln@1.0.0"),
        ("npm", "npx kiln pot.txt\n\nimport { define } from 'kiln/config'", "npm install -g kiln@1.0.0"),
    ],
)
def test_a_package_with_a_command_and_a_module_is_what_its_readme_shows(registry, ecosystem, readme, line):
    told = {"description": readme} if ecosystem == "pypi" else {"files": {"index.js": "", "README.md": readme}}
    assert try_target(getattr(registry, ecosystem)("kiln", commands=["kiln"], **told)).install_cmd == line


def test_a_command_that_knows_no_help_has_still_started(registry):
    code = "import sys; sys.exit(f'kiln: unknown option {sys.argv[1]}')"
    assert try_target(registry.pypi("kiln", code, commands=["kiln"])).verdict == "worked"


def test_a_library_whose_command_needs_an_extra_is_judged_as_a_library(registry):
    code = "def main(): raise SystemExit(\"Run: pip install 'kiln[cli]'\")"
    run = try_target(registry.pypi("kiln", code, commands=["kiln"]))
    assert (run.verdict, run.kind) == ("worked", "library")


def test_a_package_that_only_names_its_parts_is_imported_from_them(registry):
    registry.pypi("kiln-core", files={"kiln/__init__.py": "print('from the core')"})
    assert "from the core" in try_target(registry.pypi("kiln", files={}, requires=["kiln-core"])).output


def test_source_only_dependencies_are_built_in_turn(registry):
    registry.pypi("clay", build="")
    for version in ("1.0", "1.1", "2.0"):
        registry.pypi("glaze", f"import clay; assert {version} == 1.1", version=version, build="", requires=["clay"])
    run = try_target(registry.pypi("kiln", "import glaze", requires=["glaze<2"]))
    assert run.verdict == "worked", run.reason


@pytest.mark.parametrize(("tool", "verdict"), [({}, "worked"), ({"build": ""}, "not_tested")])
def test_a_build_gets_the_wheels_that_it_asks_for_once_it_runs(registry, tool, verdict):
    registry.pypi("clay", **tool)
    run = try_target(registry.pypi("kiln", build="NEEDS = ['clay']"))
    assert run.verdict == verdict, run.reason


def test_a_native_node_module_is_compiled_offline(registry, needs):
    needs("g++"), needs("make")
    files = {
        "binding.gyp": '{"targets": [{"target_name": "kiln", "sources": ["kiln.c"]}]}',
        "kiln.c": "#include <node_api.h>\nNAPI_MODULE_INIT() { return exports; }",
        "index.js": "require('./build/Release/kiln.node')",
    }
    run = try_target(registry.npm("kiln", files=files))
    assert run.verdict == "worked", run.output


def test_a_deprecated_package_works_with_a_warning(registry):
    run = try_target(registry.npm("kiln", deprecated="Use loom."))
    assert (run.verdict, run.reason) == ("worked", "Its publisher advises against this version: Use loom.")


def test_a_node_library_with_only_subpaths_is_imported_by_one(registry):
    run = try_target(registry.npm("kiln", exports={"./fire": "./index.js"}))
    assert (run.verdict, run.install_cmd, run.config_file) == ("worked", "npm install kiln@1.0.0", "package.json")


@pytest.mark.parametrize(
    ("ecosystem", "package", "verdict", "reason"),
    [
        ("pypi", {"requires": ["gone"]}, "failed", "Its dependencies cannot be installed"),
        ("pypi", {"build": "raise ValueError('no clay')"}, "failed", "kiln does not build: ValueError: no clay."),
        ("pypi", {"build": "NEEDS = ['gone']"}, "failed", "Its dependencies cannot be installed"),
        ("pypi", {"build": "NEEDS = ['--no-binary=:all:']"}, "failed", "a requirement that is not valid"),
        ("pypi", {"build": "NEEDS = ['clay @ file:///tmp/clay']"}, "not_tested", "from outside the registry"),
        ("pypi", {"python": ">=4"}, "not_tested", "another version of Python"),
        ("pypi", {"code": "import subprocess; subprocess.run('bellows')"}, "not_tested", "directory: 'bellows'"),
        ("pypi", {"build": "import socket; socket.create_connection(('127.0.0.1', 3128))"}, "not_tested", "network"),
        ("pypi", {"code": "raise ImportError('Run pip install kiln[all]')"}, "not_tested", "an optional part"),
        ("npm", {"main": "a.css", "files": {"a.css": ""}}, "not_tested", "made for a bundler"),
        ("npm", {"code": "require('clay')", "peerDependenciesMeta": {"clay": {}}}, "not_tested", "only beside clay"),
        ("npm", {"code": "require('clay')"}, "failed", "Cannot find module 'clay'"),
        ("npm", {"dependencies": {"gone": "1"}}, "failed", "Its dependencies cannot be installed"),
        ("npm", {"scripts": {"install": "node -e 'kiln()'"}}, "failed", "Its install script fails"),
        ("npm", {"code": "kiln()", "engines": {"node": ">=999"}}, "not_tested", "another version of Python or Node"),
        ("npm", {"os": ["aix"]}, "not_tested", "Unsupported platform for kiln"),
        ("npm", {"files": {"index.d.ts": ""}}, "not_tested", "no command or module"),
    ],
)
def test_only_a_packages_own_fault_is_a_failure(registry, ecosystem, package, verdict, reason):
    run = try_target(getattr(registry, ecosystem)("kiln", **package))
    assert run.verdict == verdict
    assert reason in run.reason


@pytest.mark.parametrize(
    ("ecosystem", "path", "status"),
    [("pypi", "/pypi/kiln/json", 503), ("pypi", "/simple/kiln/", 404), ("npm", "/kiln", 404), ("npm", "/kiln", 403)],
)
def test_an_outage_is_not_blamed_on_the_tool_and_a_retry_takes_its_place(registry, ecosystem, path, status):
    target = getattr(registry, ecosystem)("kiln", version="1.0.0") + "@1.0.0"
    healthy = registry.site.routes[path]
    registry.site.serve(path, status=status)
    first = try_target(target)
    assert first.verdict == "not_tested"
    registry.site.route(path, healthy)
    assert try_target(target).verdict == "worked"
    assert SandboxRun.objects.get().pk == first.pk


@pytest.mark.parametrize(
    ("ecosystem", "package"),
    [
        ("pypi", {"requires": ["clay==2"]}),
        ("pypi", {"requires": ["clay>=2"]}),
        ("npm", {"dependencies": {"clay": "2"}}),
    ],
)
def test_a_dependency_that_reaches_the_registry_late_is_waited_for(registry, ecosystem, package):
    publish = getattr(registry, ecosystem)
    publish("clay")
    first = try_target(target := publish("kiln", **package))
    assert (first.verdict, "clay" in first.reason) == ("not_tested", True)
    publish("clay", version="2.0.0")
    assert try_target(target).verdict == "worked"


def test_dependencies_that_rule_each_other_out_are_a_failure(registry):
    for version in ("1.0", "2.0"):
        registry.pypi("clay", version=version)
    registry.pypi("glaze", requires=["clay<2"])
    assert try_target(registry.pypi("kiln", requires=["glaze", "clay>=2"])).verdict == "failed"


def test_a_version_is_tried_once_however_it_is_spelled(registry):
    first = try_target(registry.pypi("kiln-lib"))
    downloads = registry.downloads()
    assert try_target(" PyPI:Kiln_Lib==1.0.0 ") == first
    assert registry.downloads() == downloads
    assert try_target(registry.pypi("kiln-lib", version="2.0")) != first
