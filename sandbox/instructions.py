"""What the user pastes to adopt a package. It is put together from validated names, and from nothing else."""

import json
import re
import shlex

from sandbox.box import HOME
from sandbox.installed import Installed
from sandbox.models import SandboxRun
from sandbox.probes import Outcome

Verdict = SandboxRun.Verdict

MCP_FILE = ".mcp.json"
FILLER = ("", "mcp", "server", "modelcontextprotocol")


def _label(name: str) -> str:
    """Short, since clients put it before each tool's name and limit the length of the whole."""
    return "-".join(dict.fromkeys(word for word in re.split(r"[@/._-]", name) if word not in FILLER)) or "server"


def write(run: SandboxRun, installed: Installed, outcome: Outcome) -> None:
    if outcome.kind != SandboxRun.Kind.MCP or not outcome.command:
        adoption = installed.as_library if outcome.kind == SandboxRun.Kind.LIBRARY else installed.as_tool
        run.install_cmd, run.config_file = shlex.join(adoption.argv), adoption.file
        return
    arguments = ["/path/to/folder" if argument == HOME else argument for argument in outcome.arguments]
    argv = [*outcome.command.launcher, *arguments]
    run.install_cmd = shlex.join(argv)
    if outcome.verdict in (Verdict.WORKED, Verdict.NEEDS_CREDENTIAL):
        server: dict[str, object] = {"command": argv[0], "args": argv[1:]}
        if outcome.verdict == Verdict.NEEDS_CREDENTIAL and outcome.credentials:
            server["env"] = dict.fromkeys(outcome.credentials, "")
        run.config, run.config_file = json.dumps({"mcpServers": {_label(run.name): server}}, indent=2), MCP_FILE
