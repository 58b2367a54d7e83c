"""A summary of the brief or a notice, stored through a tool of an MCP memory server."""

import re
import shlex
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from digests.models import Dispatch, Publication
from digests.outputs.outcomes import Later, Uncertain
from radar_site.core.errors import RadarError
from radar_site.core.fetch import Unreachable, permitted_address

SECONDS = 90  # A server started with npx or uvx may have to be downloaded first.


def _filled(template: Any, values: dict[str, str]) -> Any:
    if isinstance(template, dict):
        return {name: _filled(value, values) for name, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, values) for value in template]
    if isinstance(template, str):
        return re.sub(r"\{(title|kind|summary)\}", lambda found: values[found[1]], template)
    return template


def _server() -> Any:
    from mcp import StdioServerParameters

    setting = settings.RADAR_MEMORY_MCP
    try:
        if setting.startswith(("http://", "https://")):
            parts = urlsplit(setting)
            permitted_address(
                parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80), configured=True
            )
            return setting
        words, variables = shlex.split(setting), {}
        while re.match(r"\w+=", words[0]):
            name, _, value = words.pop(0).partition("=")
            variables[name] = value
    except Unreachable as error:
        raise Later(str(error)) from error
    except (ValueError, IndexError):
        raise RadarError("RADAR_MEMORY_MCP must be a URL, or a command such as `npx -y some-memory-server`.") from None
    # The SDK adds only PATH, HOME and the like, so none of Radar's secrets reaches the server.
    return StdioServerParameters(command=words[0], args=words[1:], env=variables)


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error).rstrip(".") or type(error).__name__


async def _store(server: Any, tool: str, arguments: dict[str, Any]) -> None:
    import anyio
    from mcp import Client

    called, result = False, None
    try:
        with anyio.fail_after(SECONDS):
            async with Client(server) as client:
                called = True
                result = await client.call_tool(tool, arguments)
    except Exception as error:  # The SDK and its transports share no base class of errors.
        if not called:
            raise Later(f"The memory server could not be reached: {_cause(error)}.") from error
        if result is None:
            raise Uncertain(f"The memory server did not confirm the call of {tool}: {_cause(error)}.") from error
    if result and result.is_error:
        said = " ".join(getattr(part, "text", "") for part in result.content)
        raise RadarError(f"The memory server refused the call of {tool}: {said}")


def send(dispatch: Dispatch, publication: Publication) -> str:
    import anyio

    # A notice's subject recurs, and a knowledge graph ignores a second entity of one name.
    is_notice = dispatch.kind == Dispatch.Kind.NOTICE
    title = f"{dispatch.subject} ({dispatch.created_at:%Y-%m-%d %H:%M} UTC)" if is_notice else dispatch.subject
    values = {"title": title, "kind": dispatch.kind, "summary": dispatch.data.get("summary", "")}
    anyio.run(_store, _server(), publication.memory_tool, _filled(publication.memory_arguments, values))
    return f"Stored with {publication.memory_tool}."
