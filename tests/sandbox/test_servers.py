"""MCP servers, really installed and started."""

import json

import pytest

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


@pytest.mark.parametrize(
    ("usage", "kind", "verdict"), [("", "mcp", "needs_credential"), ("Usage: kiln [PROMPT]", "cli", "worked")]
)
def test_a_suspected_server_that_wants_a_key_is_one_unless_it_has_help(registry, usage, kind, verdict):
    code = f"import sys; print('--help' in sys.argv and {usage!r} or 'KILN_TOKEN is not set')"
    run = try_target(registry.pypi("kiln", code, commands=["kiln"], keywords="mcp"))
    assert (run.kind, run.verdict) == (kind, verdict)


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


def test_a_choice_of_keys_is_told_as_a_choice(registry):
    code = "raise SystemExit('Either KILN_API_KEY or KILN_TOKEN is required')"
    run = try_target(registry.pypi("kiln-mcp", code, commands=["kiln-mcp"]))
    assert run.reason == "It will not start without KILN_API_KEY or KILN_TOKEN."


@pytest.mark.parametrize("stop", ["ValueError('", "SystemExit('Usage: kiln-mcp\\n"], ids=["raised", "with usage"])
def test_a_server_that_stops_for_a_setting_is_not_blamed(registry, stop):
    run = try_target(registry.pypi("kiln-mcp", f"raise {stop}A vault path is required')", commands=["kiln-mcp"]))
    assert (run.verdict, run.install_cmd, run.config) == ("not_tested", "uvx kiln-mcp@1.0", "")
    assert run.reason.endswith("A vault path is required.")


def test_a_server_with_no_tools_works_with_a_warning(registry):
    run = try_target(registry.npm("kiln-mcp", NODE_SERVER.replace('{ name: "fire" }', ""), commands=["kiln-mcp"]))
    assert (run.verdict, run.tools) == ("worked", [])
    assert "listed no tools" in run.reason
