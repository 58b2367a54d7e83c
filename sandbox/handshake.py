"""Just enough of an MCP client to list a server's tools.

The SDK's client sets no limit on time or output, and takes longer to import than most trials take to run.
"""

import itertools
import json
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from radar_site.core.text import one_line
from sandbox.box import Box, Job

CLIENT = {"name": "radar", "version": "1"}
INITIALIZE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}
# From this version of the protocol on there is no handshake, and every request says who is asking.
STATELESS = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": CLIENT,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
}
NO_SUCH_METHOD = -32601
MOST_PAGES = 50
LONGEST_NAME = 128

Ask = Callable[[str, Mapping[str, Any]], dict[str, Any]]


class Silence(Exception):
    pass


class Refusal(Exception):
    def __init__(self, method: str, error: Any) -> None:
        details = error if isinstance(error, dict) else {}
        super().__init__(f"Error: {one_line(str(details.get('message', 'no result')))[:300]} (in answer to {method})")
        self.method, self.code = method, details.get("code")


def _messages(box: Box, job: Job, until: float) -> Iterator[dict[str, Any]]:
    """Takes each message out of the job's output. Whatever else the server prints there stays, as its log."""
    start = 0
    while True:
        while (end := job.stdout.find(b"\n", start) + 1) == 0:
            if not box.follow(job, until):
                raise Silence
        try:
            message = json.loads(job.stdout[start:end])
        except (ValueError, RecursionError):
            message = None
        if isinstance(message, dict) and "jsonrpc" in message:
            del job.stdout[start:end]
            yield message
        else:
            start = end


def _send(box: Box, **message: Any) -> None:
    box.tell(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def _asker(box: Box, job: Job, seconds: float) -> Ask:
    messages, numbers = _messages(box, job, time.monotonic() + seconds), itertools.count(1)

    def ask(method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        _send(box, id=(number := next(numbers)), method=method, params=params)
        while "method" in (message := next(messages)) or message.get("id") != number:
            if message.get("method") in ("ping", "roots/list") and "id" in message:  # Some servers wait for this.
                _send(box, id=message["id"], result={} if message["method"] == "ping" else {"roots": []})
        if not isinstance(result := message.get("result"), dict):
            raise Refusal(method, message.get("error"))
        return result

    return ask


def _tools(ask: Ask, envelope: Mapping[str, Any]) -> list[str]:
    names, params = [], envelope
    for _ in range(MOST_PAGES):
        try:
            page = ask("tools/list", params)
        except Refusal as refusal:
            if refusal.code == NO_SUCH_METHOD:  # It offers only prompts or resources.
                break
            raise
        tools = page["tools"] if isinstance(page.get("tools"), list) else []
        names += [one_line(str(tool.get("name")))[:LONGEST_NAME] for tool in tools if isinstance(tool, dict)]
        if not page.get("nextCursor"):
            break
        params = {**envelope, "cursor": page["nextCursor"]}
    return list(dict.fromkeys(names))


def list_tools(box: Box, argv: list[str], env: Mapping[str, str], seconds: float) -> tuple[list[str] | None, Job]:
    """The tools' names, or None if the command did not answer as a server.

    The older handshake comes first, because a message of the newer kind crashes some older servers.
    """
    for stateless in (False, True):
        with box.start(argv, env) as job:
            ask = _asker(box, job, seconds)
            try:
                if stateless:
                    ask("server/discover", STATELESS)
                else:
                    ask("initialize", INITIALIZE)
                    _send(box, method="notifications/initialized")
                tools = _tools(ask, STATELESS if stateless else {})
            except Silence:
                break
            except Refusal as refusal:
                job.remark = str(refusal)
                if refusal.method != "initialize":
                    break
                refused = job
            else:
                job.remark = f"[It answered as an MCP server, and listed {len(tools)} tools.]"
                return tools, job
    return None, refused if stateless else job
