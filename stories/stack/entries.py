"""What a stack file says, whatever its format."""

import re
from dataclasses import dataclass, field

from radar_site.core.errors import RadarError
from radar_site.core.github import repository_of
from stories.models import Tool

GAPS = "known_gaps"


class Unreadable(RadarError):
    """The file is not what it should be. The text never quotes the file's values, which may be secrets."""


@dataclass(slots=True)
class Entry:
    """A tool, in `Tool`'s own fields. There is no field that a key, header or address could go into."""

    name: str
    category: str = Tool.Category.TOOLS
    description: str = ""
    repo: str = ""
    version: str = ""
    at_least: bool = False
    ecosystem: str = ""
    package: str = ""
    private: bool | None = None  # None where the file gives no sign of where the package comes from.
    direct: bool = True  # Otherwise it only speaks of a tool that the stack already has.
    is_launcher: bool = False  # It comes from the command that starts the tool.
    may_be_export: bool = False  # It comes from a stack file, which Radar may have written itself.


@dataclass(slots=True)
class Contents:
    entries: list[Entry] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What was left out, and why.
    partial_without: str = ""  # For a lock that doesn't say what is direct, the file that does.


def from_elsewhere(ecosystem: str, name: str, repo: str = "") -> Entry:
    """A dependency from no registry. One on GitHub can be watched; any other is the user's own, and is not added."""
    if repo:
        return Entry(name or repo.partition("/")[2], repo=repo, private=True)
    return Entry(name, ecosystem=ecosystem, private=True, direct=False)


def repository(typed: str) -> str:
    """The owner/name of what someone typed as a repository; else nothing."""
    bare = re.sub(r"\s*/\s*", "/", typed).strip().strip("/")
    return repository_of(typed) or (repository_of(f"github:{bare}") if bare.count("/") == 1 else "")
