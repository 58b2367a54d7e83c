"""What each kind of package comes to, when really installed and started."""

import json
from pathlib import Path

import pytest

from sandbox.models import SandboxRun
from sandbox.trial import try_target

pytestmark = pytest.mark.usefixtures("bubblewrap")

SERVER = """
import json, sys
def main():
    print("Starting up")
    for message in map(json.loads, sys.stdin):
        method, params = message["method"], message.get("params", {})
        stateless = "_meta" in params
        if "id" not in message:
            continue
        if stateless != STATELESS:
            answer = {"error": {"code": -32022, "message": "Unsupported protocol version"}}
        elif method != "tools/list":
            answer = {"result": {}}
        elif "cursor" in params:
            answer = {"result": {"tools": [{"name": "cool"}]}}
        else:
            answer = {"result": {"tools": [{"name": "fire"}], "nextCursor": "2"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
STATELESS = False
"""
NODE_SERVER = """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id } = JSON.parse(line);
    if (id) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { tools: [{ name: "fire" }] } }));
});
"""


def test_a_library_is_imported_and_described(registry):
    run = try_target(registry.pypi("kiln-lib", "print('imported')", license_expression="MIT", repo="acme/kiln"))
    assert (run.verdict, run.kind, run.version, run.licence, run.repo) == (
        "worked",
        "library",
        "1.0",
        "MIT",
        "acme/kiln",
    )
    assert (run.install_cmd, run.config_file) == ("uv add kiln-lib==1.0", "pyproject.toml")
    assert "imported" in run.output
    assert run.size_bytes > 0 < run.seconds
    assert not run.unchecked


def test_the_command_most_like_the_packages_name_is_asked_for_help_and_its_version(registry):
    code = "import sys; print(sys.argv[0].rpartition('/')[2], 'got', sys.argv[1])"
    run = try_target(registry.pypi("kilnwork", code, commands=["admin-console", "kiln"]))
    assert (run.verdict, run.kind, run.install_cmd) == ("worked", "cli", "uv tool install kilnwork==1.0")
    assert "kiln got --help" in run.output
    assert "kiln got --version" in run.output


@pytest.mark.parametrize("code", [SERVER, SERVER + "STATELESS = True"], ids=["handshake", "stateless"])
def test_a_server_lists_every_page_of_its_tools(registry, code):
    run = try_target(registry.pypi("kiln-mcp", code, commands=["kiln-mcp"], description="Set KILN_API_KEY for more."))
    assert (run.verdict, run.kind, run.tools, run.credentials) == ("worked", "mcp", ["fire", "cool"], ["KILN_API_KEY"])
    assert json.loads(run.config) == {"mcpServers": {"kiln": {"command": "uvx", "args": ["kiln-mcp@1.0"]}}}
    assert (run.install_cmd, run.config_file) == ("uvx kiln-mcp@1.0", ".mcp.json")


def test_a_server_that_needs_a_subcommand_gets_it(registry):
    code = SERVER + "if sys.argv[1:] != ['serve']: sys.exit('Usage: kiln COMMAND\\n  serve  Start the server')"
    run = try_target(registry.pypi("mcp-kiln", code, commands=["kiln"]))
    assert (run.tools, run.install_cmd) == (["fire", "cool"], "uvx --from mcp-kiln==1.0 kiln serve")


def test_a_server_with_no_command_is_run_as_a_module(registry):
    run = try_target(registry.pypi("kiln-mcp", files={"kiln/__init__.py": "", "kiln/__main__.py": SERVER + "main()"}))
    assert (run.tools, run.install_cmd) == (["fire", "cool"], "uvx --from kiln-mcp==1.0 python -m kiln")


def test_a_server_that_says_so_nowhere_is_known_by_its_dependency(registry):
    registry.npm("@modelcontextprotocol/sdk")
    needs = {"@modelcontextprotocol/sdk": "*"}
    run = try_target(registry.npm("@acme/kiln", NODE_SERVER, commands=["fire-up", "kilnd"], dependencies=needs))
    assert (run.kind, run.tools, run.install_cmd) == ("mcp", ["fire"], "npx -y -p @acme/kiln@1.0.0 kilnd")


def test_a_tool_that_only_speaks_of_servers_is_a_command_line_tool(registry):
    code = "print('Usage: kiln [FILE]'); raise SystemExit(2)"
    run = try_target(registry.pypi("kiln", code, commands=["kiln"], summary="Checks your MCP server for faults."))
    assert (run.verdict, run.kind) == ("worked", "cli")


def test_a_server_whose_arguments_cannot_be_guessed_is_not_blamed(registry):
    run = try_target(registry.pypi("kiln-mcp", "raise SystemExit('Usage: kiln-mcp <oven>')", commands=["kiln-mcp"]))
    assert (run.verdict, run.reason) == ("not_tested", "It installs, but needs arguments that Radar cannot guess.")


def test_a_missing_key_is_named_and_given_a_place_in_the_configuration(registry):
    code = "console.error('Error: KILN_TOKEN is not set\\n' + 'usage line\\n'.repeat(3000)); process.exitCode = 1"
    run = try_target(registry.npm("kiln-mcp", code, commands=["kiln-mcp"]))
    assert (run.verdict, run.credentials) == ("needs_credential", ["KILN_TOKEN"])
    assert json.loads(run.config)["mcpServers"]["kiln"]["env"] == {"KILN_TOKEN": ""}
    assert "KILN_TOKEN is not set" in run.output
    assert "characters left out" in run.output


def test_a_server_that_crashes_on_the_new_mcp_library_gets_the_older_one(registry):
    registry.pypi("mcp", "Server = object", version="1.9")
    registry.pypi("mcp", version="2.1")
    run = try_target(
        registry.pypi("kiln-mcp", "from mcp import Server" + SERVER, commands=["kiln-mcp"], requires=["mcp"])
    )
    assert (run.verdict, run.install_cmd) == ("worked", "uvx --with 'mcp<2' kiln-mcp@1.0")


def test_a_crash_fails_with_its_cause_and_without_the_users_home(registry):
    run = try_target(registry.pypi("kiln", "from json import fire", commands=["kiln"]))
    assert run.verdict == "failed"
    assert run.reason == "It installs, but fails to start: ImportError: cannot import name 'fire' from 'json'."
    assert f"{Path.home()}/" not in run.output


def test_a_library_whose_command_needs_an_extra_is_judged_as_a_library(registry):
    code = "def main(): raise SystemExit(\"Run: pip install 'kiln[cli]'\")"
    run = try_target(registry.pypi("kiln", code, commands=["kiln"]))
    assert (run.verdict, run.kind) == ("worked", "library")


def test_a_package_that_only_names_its_parts_is_imported_from_them(registry):
    registry.pypi("kiln-core", files={"kiln/__init__.py": "print('from the core')"})
    assert "from the core" in try_target(registry.pypi("kiln", files={}, requires=["kiln-core"])).output


def test_source_only_dependencies_are_built_in_turn(registry):
    registry.pypi("clay", build="")
    registry.pypi("glaze", "import clay", version="1.0", build="", requires=["clay"])
    registry.pypi("glaze", "raise SystemExit(1)", version="2.0", build="")
    assert try_target(registry.pypi("kiln", "import glaze", requires=["glaze==1.0"])).verdict == "worked"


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
        ("pypi", {"python": ">=4"}, "not_tested", "another version of Python"),
        (
            "pypi",
            {"code": "import subprocess; subprocess.run('bellows')"},
            "not_tested",
            "a program or a system library",
        ),
        (
            "pypi",
            {"build": "import socket; socket.create_connection(('127.0.0.1', 3128))"},
            "not_tested",
            "the network",
        ),
        ("npm", {"dependencies": {"gone": "1"}}, "failed", "Its dependencies cannot be installed"),
        ("npm", {"scripts": {"install": "node -e 'kiln()'"}}, "failed", "Its install script fails"),
        ("npm", {"code": "kiln()", "engines": {"node": ">=999"}}, "not_tested", "another version of Python or Node"),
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


def test_a_version_is_tried_once_however_it_is_spelled(registry):
    first = try_target(registry.pypi("kiln-lib"))
    downloads = registry.downloads()
    assert try_target(" PyPI:Kiln_Lib==1.0.0 ") == first
    assert registry.downloads() == downloads
    assert try_target(registry.pypi("kiln-lib", version="2.0")) != first


def test_malware_is_not_even_downloaded(registry):
    registry.malware.add("kiln")
    run = try_target(registry.pypi("kiln"))
    assert (run.verdict, run.install_cmd, registry.downloads()) == ("blocked", "", [])
    assert "MAL-2026-1" in run.reason


def test_malware_that_its_registry_has_removed_is_still_named(registry):
    registry.malware.add("kiln")
    assert try_target("npm:kiln").verdict == "blocked"


def test_a_package_listed_after_its_trial_loses_its_verdict(registry):
    first = try_target(registry.pypi("kiln"))
    registry.malware.add("kiln")
    try_target("pypi:kiln")
    first.refresh_from_db()
    assert (first.verdict, first.install_cmd) == ("blocked", "")


def test_a_malicious_dependency_blocks_the_trial_before_any_script_runs(registry):
    registry.npm("soot", scripts={"postinstall": "exit 1"})
    registry.malware.add("soot")
    run = try_target(registry.npm("kiln", dependencies={"soot": "*"}))
    assert (run.verdict, "rebuild" in run.output) == ("blocked", False)
    assert "depends on soot" in run.reason


def test_a_package_named_outright_runs_unchecked_while_osv_is_down(registry):
    healthy = registry.site.routes["/v1/query"]
    registry.site.serve("/v1/query", status=503)
    run = try_target(registry.pypi("kiln"))
    assert (run.verdict, run.unchecked) == ("worked", True)
    registry.site.route("/v1/query", healthy)
    assert not try_target("pypi:kiln").unchecked
