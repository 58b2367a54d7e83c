"""The stack, as the things that an item is compared with."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources

from stories.models import Gap, Tool
from stories.triage import words

# These stand in until the user describes a stack.
COMMON_NEEDS = ("AI coding agents", "connecting apps to AI assistants", "running open models locally")
COMMON_TOOLS = ("Claude", "Claude Code", "ChatGPT", "GPT", "Codex", "Gemini", "Cursor", "Copilot", "MCP", "Ollama")
PACKAGE_KINDS = {"pypi": "Python package", "npm": "JavaScript package"}
LONGEST_DESCRIPTION = 120
TRAILING_VERSION = re.compile(r"[\s:@-]+v?\d[\w.:-]*$")


@cache
def roles() -> dict[str, str]:
    """What each well-known tool is for, by its name in lower case."""
    table = tomllib.loads(resources.files("stories.triage").joinpath("roles.toml").read_text("utf-8"))
    return {name.lower(): role for role, names in table.items() for name in names}


@dataclass(frozen=True)
class Interest:
    """A tool that the user has, a project that they work on, or a gap."""

    name: str
    tool: Tool | None = None
    gap: Gap | None = None

    @property
    def is_need(self) -> bool:
        """Needs are described in words and matched by meaning. Tools are matched by name."""
        return self.tool is None or self.tool.category == Tool.Category.ACTIVE_PROJECTS

    @property
    def is_stand_in(self) -> bool:
        return self.gap is None and (self.tool is None or self.tool.pk is None)

    @cached_property
    def short_name(self) -> str:
        """What articles call it: "Postgres" for "Postgres 16"."""
        return TRAILING_VERSION.sub("", self.name) or self.name

    @cached_property
    def role(self) -> str:
        return "" if self.is_need else roles().get(self.short_name.lower(), "")

    @property
    def is_library(self) -> bool:
        """A package that is not one of the well-known tools."""
        return bool(self.tool and self.tool.ecosystem and not self.role)

    @cached_property
    def purpose(self) -> str:
        """What a tool does, if that is known."""
        return self.role or (self.tool.description[:LONGEST_DESCRIPTION] if self.tool else "")

    @cached_property
    def text(self) -> str:
        if self.tool is None:
            return self.name
        about = self.purpose or PACKAGE_KINDS.get(self.tool.ecosystem, "")
        return f"{self.name}, {about}" if about else self.name

    @cached_property
    def stems(self) -> frozenset[str]:
        return words.stems(self.short_name)


def load() -> list[Interest]:
    gaps = [Interest(gap.name, gap=gap) for gap in Gap.objects.open().order_by("id")]
    tools = [Interest(tool.name, tool=tool) for tool in Tool.objects.order_by("id")]
    return gaps + tools or [*map(Interest, COMMON_NEEDS), *(Interest(name, Tool(name=name)) for name in COMMON_TOOLS)]
