"""The MCP configuration of Claude Code, Claude Desktop, Cursor and VS Code.

These files are full of keys. Only a server's name and the package that its launcher runs are kept:
never its environment, headers or address, nor any argument that follows the package.
"""

import re
from dataclasses import replace
from itertools import pairwise, takewhile
from pathlib import PureWindowsPath
from typing import Any

from packaging.requirements import InvalidRequirement

from radar_site.core.github import repository_of
from stories.models import Tool
from stories.stack.entries import Contents, Entry, from_elsewhere
from stories.stack.formats import indexes, npm, requirements

Table = dict[str, Any]

NPM, PYPI = Tool.Ecosystem.NPM, Tool.Ecosystem.PYPI
LAUNCHERS = {
    ("npx",): NPM,
    ("bunx",): NPM,
    ("pnpx",): NPM,
    ("npm", "exec"): NPM,
    ("pnpm", "dlx"): NPM,
    ("yarn", "dlx"): NPM,
    ("bun", "x"): NPM,
    ("uvx",): PYPI,
    ("uv", "tool", "run"): PYPI,
    ("pipx", "run"): PYPI,
}
SHELLS = {"cmd", "wsl", "bash", "sh", "zsh"}
NAMES_THE_PACKAGE = {NPM: {"-p", "--package"}, PYPI: {"--from", "--spec"}}
SWITCHES = {"--", "-y", "--yes", "-q", "--quiet", "--silent", "--bun", "--no-install", "--prefer-online"}
SWITCHES |= {"--prefer-offline", "--refresh", "--isolated", "--no-cache", "--native-tls", "--offline", "-U"}
TAKES_A_VALUE = {"-p", "--python", "--with", "--registry", "--index", "--index-url", "--default-index"}
TAKES_A_VALUE |= {"--extra-index-url", "--env-file", "--directory", "--cache", "--prerelease", "--loglevel"}
NAMES_AN_INDEX = re.compile(r"(?i)(?:--|npm_config_|uv_|pip_)[\w@:-]*(?:registry|index|index.url|find.links)")


def servers_in(document: Table) -> list[tuple[str, Any]] | None:
    """None where the document is no MCP configuration."""
    # Claude Code also keeps servers by project, and VS Code's settings keep them under "mcp".
    projects = document.get("projects")
    places = [document, document.get("mcp"), *(projects.values() if isinstance(projects, dict) else [])]
    keys = ("mcpServers", "servers", "mcp.servers")
    tables = [place.get(key) for place in places if isinstance(place, dict) for key in keys]
    found = [table for table in tables if isinstance(table, dict)]
    # A plugin's .mcp.json has them at the top.
    if document and all(isinstance(s, dict) and s.keys() & {"command", "url"} for s in document.values()):
        found = found or [document]
    return [server for table in found for server in table.items()] if found else None


def _program(word: str) -> str:
    return PureWindowsPath(word.strip()).stem.lower()


def _command_line(server: Table) -> list[str]:
    command, arguments = str(server.get("command", "")), server.get("args")
    words = [command, *map(str, arguments)] if arguments and isinstance(arguments, list) else command.split()
    while words and _program(words[0]) in SHELLS:
        words = " ".join(words[1:]).split()
        while words and re.fullmatch(r"/[a-zA-Z]|-[a-z]{1,3}", words[0]):
            del words[0]
    return [_program(words[0]), *words[1:]] if words else []


def _package_argument(arguments: list[str], ecosystem: Tool.Ecosystem) -> str:
    words = iter(arguments)
    for word in words:
        option, equals, value = word.partition("=")
        if not word.startswith("-"):
            return word
        if option in NAMES_THE_PACKAGE[ecosystem]:
            return value or next(words, "")
        if word in TAKES_A_VALUE:
            next(words, "")
        elif not equals and word not in SWITCHES:
            break  # The next word may be this option's value, and a secret.
    return ""


def _package(argument: str, ecosystem: Tool.Ecosystem) -> Entry | None:
    if repo := repository_of(argument):
        return from_elsewhere(ecosystem, "", repo)
    if ecosystem == NPM:
        found = npm.PACKAGE.fullmatch(argument)
        return npm.entry_of(found[1], found[2] or "") if found else None
    try:
        return requirements.entry_of(re.sub(r"@(?=\d)", "==", argument.removesuffix("@latest")))
    except InvalidRequirement:
        return None


def _has_private_index(words: list[str], environment: Any, ecosystem: str) -> bool:
    options = pairwise(part for word in words for part in word.split("=", 1))
    settings = [*options, *(environment.items() if isinstance(environment, dict) else [])]
    return any(indexes.is_private(ecosystem, str(value)) for name, value in settings if NAMES_AN_INDEX.fullmatch(name))


def _entry(name: str, server: Table) -> Entry:
    words, entry = _command_line(server), Entry("")
    for launcher, ecosystem in LAUNCHERS.items():
        if tuple(words[: len(launcher)]) != launcher:
            continue
        argument = _package_argument(words[len(launcher) :], ecosystem)
        if (package := _package(argument, ecosystem)) and package.direct:
            entry = package
            options = list(takewhile(argument.__ne__, words))
            if _has_private_index(options, server.get("env"), ecosystem):
                entry.private = True
    package_name = entry.name if entry.ecosystem else ""
    return replace(entry, name=name, category=Tool.Category.MCP_SERVERS, package=package_name, is_launcher=True)


def read(document: Table) -> Contents:
    return Contents([_entry(name, server) for name, server in servers_in(document) or [] if isinstance(server, dict)])
