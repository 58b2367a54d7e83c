"""What an ecosystem's recipe hands to the probes."""

import re
from dataclasses import dataclass, field

from radar_site.core.registries import Package

# A command's name goes into the line that users paste.
COMMAND_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}")


@dataclass(frozen=True)
class Command:
    name: str
    argv: list[str]  # In the sandbox.
    launcher: list[str]  # On the user's machine, where it downloads and runs in one go.


@dataclass(frozen=True)
class Adoption:
    """The line that installs a package, and the file that this would touch."""

    argv: list[str]
    file: str = ""


@dataclass
class Installed:
    package: Package
    folder: str
    env: dict[str, str]
    as_tool: Adoption
    as_library: Adoption
    importer: list[str]  # The command that imports the module named after it.
    commands: list[Command] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)  # Likeliest first.
    as_module: Command | None = None  # For a server that is started with `python -m`.
    dependencies: list[tuple[str, str]] = field(default_factory=list)  # Names and versions, indirect ones too.
    requires: list[str] = field(default_factory=list)  # Only those that it names itself.
    optional: list[str] = field(default_factory=list)  # What it leaves to the user to install beside it.
    readme: str = ""
    declares_server: bool = False
    runtime_too_old: bool = False
