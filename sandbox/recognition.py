"""What kind of thing a package seems to be, and which of its commands is the one to try."""

import re
from difflib import SequenceMatcher

from sandbox.installed import Command, Installed

MCP = re.compile(r"mcp|model[ -]?context[ -]?protocol", re.IGNORECASE)
SERVER = re.compile(
    r"(mcp|model[ -]?context[ -]?protocol)\)?[ -]server\b|server for (the )?(mcp|model c)", re.IGNORECASE
)
# Named for MCP, but made for building, calling or joining servers.
ABOUT_SERVERS = re.compile(r"\b(sdk|framework|library|clients?|inspector|cli|proxy|adapters?|servers)\b", re.IGNORECASE)
LIBRARY = re.compile(r"\b(library|package|framework|sdk|client|bindings?|module|toolkit)\b", re.IGNORECASE)
COMMAND_LINE = re.compile(r"\b(cli|command[ -]line|terminal|tui)\b", re.IGNORECASE)


def is_named_as_server(installed: Installed) -> bool:
    name, description = installed.package.name, installed.package.description
    return bool(SERVER.search(name) or (MCP.search(name) and not ABOUT_SERVERS.search(f"{name} {description}")))


def claims_to_be_server(installed: Installed) -> bool:
    """Such a package has not worked until it lists its tools."""
    described = SERVER.search(installed.package.description)
    return bool(installed.declares_server or described or is_named_as_server(installed))


def may_be_server(installed: Installed) -> bool:
    package = installed.package
    clues = [package.name, package.description, *package.keywords, *installed.requires]
    return installed.declares_server or any(map(MCP.search, [*clues, *(one.name for one in installed.commands)]))


def _own_names(installed: Installed) -> list[str]:
    """For "@scope/name" both parts, since the command of "@kiln/cli" is "kiln"."""
    return installed.package.name.lower().removeprefix("@").split("/")


def likeliest(installed: Installed, *, server: bool) -> list[Command]:
    names = _own_names(installed)

    def unlikeness(command: Command) -> tuple[bool, float, int]:
        likeness = max(SequenceMatcher(None, command.name.lower(), name).ratio() for name in names)
        return server and not MCP.search(command.name), -likeness, len(command.name)

    return sorted(installed.commands, key=unlikeness)


def _shown_in_readme(installed: Installed) -> tuple[int, int]:
    """How often its README imports it, and how often it runs one of its commands."""
    modules = "|".join(map(re.escape, installed.modules[:10]))
    commands = "|".join(re.escape(command.name) for command in installed.commands[:10])
    # A command's own configuration file may import "NAME/config", which does not make it a library.
    specifier = rf"""['"](?![^'"]{{0,200}}/config['"])(?:{modules})['"/]"""
    imported = rf"(?m)^[ \t>]*(?:from|import) (?:{modules})\b|(?:from |require\(){specifier}"
    run = rf"""(?m)^[ \t]*(?:\$ )?(?:npx |uvx )?(?:{commands}) [-\w<\[."']"""
    return len(re.findall(imported, installed.readme)), len(re.findall(run, installed.readme))


def is_library(installed: Installed) -> bool:
    """Many libraries bring a minor command along, as uuid does, and every Python command can be imported."""
    if not installed.commands or not installed.modules:
        return not installed.commands
    if COMMAND_LINE.search(installed.package.description):
        return False
    imported, run = _shown_in_readme(installed)
    if imported or run:
        return 2 * imported > run  # One import heads a whole example, where a command takes a line for each use.
    is_namesake = any(command.name.lower() in _own_names(installed) for command in installed.commands)
    return not is_namesake and bool(LIBRARY.search(installed.package.description))
