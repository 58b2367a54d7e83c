"""YAML as people type it. Every value stays text, so 1.10 is not 1.1 and a tool may be called "no"."""

import re
from typing import Any

import yaml
from yaml.composer import Composer

from radar_site.core.text import printable
from stories.stack.entries import Unreadable

INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
SPACES = re.compile(r"^ +(?=[^\s#])", re.MULTILINE)
# YAML reserves a leading @, which every scoped npm package has.
SCOPED_NAME = re.compile(r"(^ *- +|^ *|: +|[\[,] *)(@[\w.-]+/[\w.@-]+)(?= *(?:$|[,\]}#]|:\s))", re.MULTILINE)
BULLET = re.compile(r"^( *)(?:-(?=[^\W\d])|-\t+|[•–—] *|\* +)", re.MULTILINE)


class Loader(Composer, yaml.CBaseLoader):
    """libyaml's parser under Python's composer, since libyaml's own crashes on deep nesting."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        Composer.__init__(self)
        self.lines = text.split("\n")

    def construct_scalar(self, node: Any) -> Any:
        """YAML would join an entry that is indented too far onto the one above it."""
        for number in range(node.start_mark.line + 1, node.end_mark.line + 1):
            if not node.style and "".join(self.lines[number : number + 1]).lstrip().startswith("- "):
                raise Unreadable(f"Line {number + 1} is indented further than the entry above it. Line them up.")
        return super().construct_scalar(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML would keep only the last of a repeated key, and lose the rest without a word."""
        mapping: dict[Any, Any] = {}
        inherited: dict[Any, Any] = {}
        for key_node, value_node in node.value:
            key, value = self.construct_object(key_node, True), self.construct_object(value_node, True)
            if key == "<<":
                for parent in value if isinstance(value, list) else [value]:
                    inherited = parent | inherited
            elif not mapping.get(key):
                mapping[key] = value
            elif isinstance(value, list) and isinstance(mapping[key], list):
                mapping[key] = mapping[key] + value
            elif value and value != mapping[key]:
                line = key_node.start_mark.line + 1
                raise Unreadable(f"Line {line} gives “{key}” a second time. Start each entry with a dash.")
        return inherited | mapping


def load(text: str) -> list[Any]:
    """Each document of the text."""
    tab = min(map(len, SPACES.findall(text)), default=2)
    text = BULLET.sub(r"\1- ", INDENT.sub(lambda found: found[0].expandtabs(tab), printable(text)))
    try:
        return list(yaml.load_all(text, Loader))
    except yaml.MarkedYAMLError:
        return list(yaml.load_all(SCOPED_NAME.sub(r'\1"\2"', text), Loader))


def explain(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return (
            f"Line {error.problem_mark.line + 1} is not valid YAML: {error.problem}. "
            "Check its indentation, and put quotes around text that holds a colon or starts with a symbol."
        )
    return "This is not valid YAML: it holds characters that are not text."
