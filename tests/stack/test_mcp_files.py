import json

import pytest

from stories.models import Tool
from tests.stack.helpers import SECRET, load, pins, stored

pytestmark = pytest.mark.django_db


def launch(line):
    load(json.dumps({"mcpServers": {"oven": {"command": line}}}), "mcp.json")


@pytest.mark.parametrize(
    "frame",
    [
        '{"mcpServers": %s}',
        '{"numStartups": 3, "oauthAccount": {"token": "s3cr3tvalue"}, "projects": {"/p": {"mcpServers": %s}}}',
        '// Mine\n{"inputs": [], /* "a": "//" */ "servers": %s,\n}',
        '{"editor.fontSize": 14, "mcp": {"servers": %s}}',
        "%s",
    ],
)
def test_mcp_configuration_gives_servers_and_no_secret(frame):
    servers = {
        "db": {"command": "npx", "args": ["-y", "@acme/db@1.2.0", f"postgres://u:{SECRET}@h/d"], "env": {"K": SECRET}},
        "web": {"url": f"https://mcp.example/{SECRET}", "headers": {"Authorization": SECRET}},
    }
    load(frame % json.dumps(servers), "config.json")
    assert pins() == {"db": "1.2.0", "web": ""}
    assert {tool.category for tool in Tool.objects.all()} == {"mcp_servers"}
    assert SECRET not in stored()


@pytest.mark.parametrize(
    ("line", "package"),
    [
        ("npx -y kiln@latest", ("npm", "kiln", "")),
        ("cmd /c npx --yes @acme/kiln@1.2.0", ("npm", "@acme/kiln", "1.2.0")),
        (r"C:\node\npx.cmd -p kiln fire", ("npm", "kiln", "")),
        ("/opt/bin/uvx --python 3.12 kiln@1.10", ("pypi", "kiln", "1.10")),
        ("uvx --from kiln[mcp]==2.0 fire", ("pypi", "kiln", "2.0")),
        (f"npx --token {SECRET} kiln", ("", "", "")),
        (f"uvx --from git+https://{SECRET}@git.example/kiln fire", ("", "", "")),
        (f"docker run -e KEY={SECRET} kiln", ("", "", "")),
        ("npx ./server.js", ("", "", "")),
    ],
)
def test_a_servers_package_is_taken_only_where_it_is_certain(line, package):
    command, *args = line.split()
    load(json.dumps({"mcpServers": {"oven": {"command": command, "args": args}}}), "mcp.json")
    assert Tool.objects.values_list("ecosystem", "package", "version").get() == package
    assert SECRET not in stored()


def test_a_server_that_now_runs_another_package_loses_the_old_pin():
    for package in ("kiln@1.0.0", "glaze"):
        load(json.dumps({"mcpServers": {"oven": {"command": "npx", "args": [package]}}}), "mcp.json")
    assert Tool.objects.values_list("package", "version").get() == ("glaze", "")


@pytest.mark.parametrize(
    ("lines", "version"),
    [
        (["npx kiln@latest"], ""),
        (["npx kiln"], ""),
        (["npx kiln@^1"], ">=1"),
        (["npx kiln@^1", "npx kiln@latest"], ""),
        (["uvx kiln"], ""),
        (["docker run kiln"], ""),
    ],
)
def test_a_server_that_is_no_longer_pinned_loses_its_pin(lines, version):
    for line in ("npx kiln@1.0.0", *lines):
        launch(line)
    assert pins() == {"oven": version}


def test_an_unchanged_launcher_keeps_the_version_that_the_editor_gave():
    launch("npx kiln@latest")
    Tool.objects.update(version="1.2.0")
    launch("npx kiln@latest")
    assert pins() == {"oven": "1.2.0"}


def test_two_servers_of_one_name_do_not_share_a_version():
    projects = {name: {"mcpServers": {"db": {"command": f"npx {name}"}}} for name in ("kiln@1.0.0", "glaze")}
    load(json.dumps({"projects": projects}), ".claude.json")
    assert Tool.objects.values_list("package", "version").get() == ("kiln", "1.0.0")
