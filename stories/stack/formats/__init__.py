"""Tell a stack file's format by what is in it, since downloads and editors rename files."""

import json
import re
import tomllib
from pathlib import PurePath

import yaml

from stories.stack.entries import Contents, Unreadable
from stories.stack.formats import mcp, npm, python, requirements, stack_file, typed_yaml, yarn

FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
TOML_TABLE = re.compile(r"^[ \t]*\[\[?[ \t]*[\w.-]+[ \t]*\]\]?[ \t]*(?:#.*)?$", re.MULTILINE)
YAML_KEY = re.compile(r"^[ \t]*[\"']?\w[\w -]{0,40}[\"']?:(?:\s|$)", re.MULTILINE)
# VS Code and Cursor allow comments and trailing commas. Strings are matched in order to pass over them.
STRING = r'("(?:[^"\\\n]++|\\.)*+"?)'
COMMENT = re.compile(rf"{STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)")
TRAILING_COMMA = re.compile(rf"{STRING}|,(?=\s*+[\]}}])")

UNKNOWN = (
    "This is not a file that Radar reads. It takes a stack in YAML, pyproject.toml, a requirements file, "
    "uv.lock, poetry.lock, package.json, package-lock.json, pnpm-lock.yaml, yarn.lock, or an MCP configuration."
)


def _json(text: str) -> Contents:
    plain = COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    # Numbers stay text, or version 1.10 would become 1.1.
    document = json.loads(TRAILING_COMMA.sub(r"\1", plain), parse_float=str, parse_int=str)
    if "lockfileVersion" in document:
        return npm.read_lock(document)
    if mcp.servers_in(document) is not None:
        return mcp.read(document)
    if document.keys() & npm.GROUPS:
        return npm.read_manifest(document)
    if any(map(stack_file.section_of, document)):
        return stack_file.read([document])
    if document.keys() & {"name", "private", "workspaces"}:
        return Contents()
    raise Unreadable("This JSON file has no MCP servers, dependencies or stack lists in it.")


def _toml(name: str, text: str) -> Contents:
    document = tomllib.loads(text)
    poetry_marks = document.get("metadata", {}).keys() & {"content-hash", "lock-version", "python-versions"}
    if poetry_marks or name.startswith("poetry.lock"):
        return python.read_poetry_lock(document)
    if document.keys() & {"requires-python", "manifest"} or name.startswith("uv.lock"):
        return python.read_uv_lock(document)
    if document.keys() & {"project", "tool", "dependency-groups", "build-system"}:
        return python.read_pyproject(document)
    raise Unreadable(UNKNOWN)


def _yaml(text: str) -> Contents:
    documents = typed_yaml.load(text)
    if documents and isinstance(documents[-1], dict) and "lockfileVersion" in documents[-1]:
        return npm.read_pnpm_lock(documents[-1])
    return stack_file.read(documents)


def _read(name: str, text: str) -> Contents:
    suffix = PurePath(name).suffix
    if re.search(r"^__metadata:", text[:300], re.MULTILINE):
        return yarn.read(text)
    if "yarn lockfile" in text[:300] or PurePath(name).name == "yarn.lock":
        return yarn.read_classic(text)
    if text.lstrip().startswith(("{", "//", "/*")):
        try:
            return _json(text)
        except json.JSONDecodeError:
            if suffix not in (".yaml", ".yml"):
                raise
    if suffix in (".yaml", ".yml"):
        return _yaml(text)
    if suffix in (".toml", ".lock") or TOML_TABLE.search(text):
        return _toml(PurePath(name).name, text)
    if YAML_KEY.search(text):
        return _yaml(text)
    if suffix in (".txt", ".in", ".pip") or "requirements" in name or "==" in text:
        return requirements.read(text)
    raise Unreadable(UNKNOWN)


def read(name: str, text: str) -> Contents:
    # Text that was copied from a chat or a web page brings a code fence and no-break spaces along.
    text = FENCE.sub("", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))
    try:
        return _read(name.lower(), text) if text.strip() else Contents()
    except json.JSONDecodeError as error:
        raise Unreadable(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(f"This is not valid TOML: {error}.") from None
    except yaml.YAMLError as error:
        raise Unreadable(typed_yaml.explain(error)) from None
    except RecursionError:
        raise Unreadable("This file is nested too deeply to be a stack file.") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        # The readers trust each format's shape. This is where any other shape ends up.
        raise Unreadable("A list, table or name in this file is not laid out as its format requires.") from None
