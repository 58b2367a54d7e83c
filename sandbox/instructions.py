"""What the user pastes to adopt a package. It is put together from validated names, and from nothing else."""

import json
import re
import shlex

from sandbox.box import HOME
from sandbox.installed import Installed
from sandbox.models import SandboxRun
from sandbox.probes import Outcome

MCP_FILE = ".mcp.json"
FILLER = ("", "mcp", "server", "modelcontextprotocol")


def _label(name: str) -> str:
    """Short, since clients put it before each tool's name and limit the length of the whole."""
    return "-".join(dict.fromkeys(word for word in re.split(r"[@/._-]", name) if word not in FILLER)) or "server"


def write(run: SandboxRun, installed: Installed, outcome: Outcome) -> None:
    if outcome.kind != SandboxRun.Kind.MCP:
        adoption = installed.as_tool if outcome.kind == SandboxRun.Kind.CLI else installed.as_library
        run.install_cmd, run.config_file = shlex.join(adoption.argv), adoption.file
    elif outcome.command:
        arguments = ["/path/to/folder" if argument == HOME else argument for argument in outcome.arguments]
        argv = [*outcome.command.launcher, *arguments]
        server: dict[str, object] = {"command": argv[0], "args": argv[1:]}
        if outcome.verdict == SandboxRun.Verdict.NEEDS_CREDENTIAL and run.credentials:
            server["env"] = dict.fromkeys(run.credentials, "")
        run.install_cmd, run.config_file = shlex.join(argv), MCP_FILE
        run.config = json.dumps({"mcpServers": {_label(run.name): server}}, indent=2)
    else:
        run.install_cmd = shlex.join(installed.as_tool.argv)
