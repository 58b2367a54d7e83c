"""pyproject.toml, uv.lock and poetry.lock."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from packaging.requirements import InvalidRequirement
from packaging.utils import canonicalize_name

from stories.models import Tool
from stories.stack.entries import Contents, Entry, Unreadable
from stories.stack.formats.requirements import entry_of, from_elsewhere

Table = dict[str, Any]

PYPI = Tool.Ecosystem.PYPI
ELSEWHERE = {"git", "url", "path", "workspace", "file"}
POETRY_RANGE = re.compile(r"(\^|~=?|>=?|==?)? *v?(\d[\w.+!-]*?)(\.\*)?(?:[, |]|$)")


def _standard_requirements(document: Table) -> Iterator[str]:
    project, tool = document.get("project", {}), document.get("tool", {})
    for group in (
        project.get("dependencies", []),
        *project.get("optional-dependencies", {}).values(),
        *document.get("dependency-groups", {}).values(),
        tool.get("uv", {}).get("dev-dependencies", []),
        *tool.get("pdm", {}).get("dev-dependencies", {}).values(),
    ):
        if not isinstance(group, list):
            raise Unreadable('Dependencies in pyproject.toml are a list, such as ["httpx>=0.28"].')
        # A table in a group only includes another group.
        yield from (line for line in group if not isinstance(line, dict))


def _first(choices: Any) -> Any:
    """Of a dependency that differs by platform."""
    return next(iter(choices), {}) if isinstance(choices, list) else choices


def _poetry_entry(name: str, wanted: Any) -> Entry | None:
    if isinstance(wanted, dict):
        if wanted.keys() & ELSEWHERE:
            return from_elsewhere(name, wanted.get("git", ""))
        wanted = wanted.get("version", "")
    found = POETRY_RANGE.match(wanted.strip())
    if not found:
        return Entry(name, ecosystem=PYPI)
    at_least = found[1] not in (None, "=", "==") or bool(found[3]) or "|" in wanted
    return Entry(name, version=found[2], at_least=at_least, ecosystem=PYPI)


def _pyproject_entries(document: Table) -> Iterator[Entry | None]:
    tool = document.get("tool", {})
    sources = {canonicalize_name(name): _first(to) for name, to in tool.get("uv", {}).get("sources", {}).items()}
    for number, line in enumerate(_standard_requirements(document), 1):
        try:
            entry = entry_of(line)
        except InvalidRequirement:
            raise Unreadable(f"Dependency {number} is not a requirement such as httpx>=0.28.") from None
        source = sources.get(canonicalize_name(entry.name), {}) if entry else {}
        yield from_elsewhere(entry.name, source.get("git", "")) if entry and source.keys() & ELSEWHERE else entry
    poetry = tool.get("poetry", {})
    groups = [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]
    for group in (poetry.get("dependencies", {}), poetry.get("dev-dependencies", {}), *groups):
        yield from (_poetry_entry(canonicalize_name(name), _first(wanted)) for name, wanted in group.items())


def read_pyproject(document: Table) -> Contents:
    project = document.get("project", {})
    own = {"python", canonicalize_name(project.get("name", ""))}
    contents = Contents([entry for entry in _pyproject_entries(document) if entry and entry.name not in own])
    if "dependencies" in project.get("dynamic", []) and "poetry" not in document.get("tool", {}):
        contents.notes.append("Its dependencies are kept in another file. Import that one too.")
    return contents


def _locked(package: Table, git: str | None, direct: bool = True) -> Entry | None:
    """`git` is None for a package from a registry."""
    name = canonicalize_name(package["name"])
    entry = Entry(name, ecosystem=PYPI) if git is None else from_elsewhere(name, git)
    if entry:
        entry.version, entry.direct = package.get("version", "").strip(), direct
    return entry


def read_uv_lock(document: Table) -> Contents:
    packages, manifest = document.get("package", []), document.get("manifest", {})
    members = set(manifest.get("members", []))
    needs = [*manifest.get("requirements", []), *chain(*manifest.get("dependency-groups", {}).values())]
    for package in packages:
        source = package.get("source", {})
        if package["name"] in members or "." in (source.get("editable"), source.get("virtual")):
            groups = chain(
                package.get("optional-dependencies", {}).values(), package.get("dev-dependencies", {}).values()
            )
            needs.extend(chain(package.get("dependencies", []), *groups))
    # A need names its version only where the lock holds several.
    wanted = {(need["name"], need.get("version")) for need in needs}
    entries = (
        _locked(package, None if "registry" in package["source"] else package["source"].get("git", ""))
        for package in packages
        if wanted & {(package["name"], None), (package["name"], package.get("version"))}
    )
    return Contents(list(filter(None, entries)))


def read_poetry_lock(document: Table) -> Contents:
    packages = document.get("package", [])
    needed = {canonicalize_name(name) for package in packages for name in package.get("dependencies", {})}
    entries = []
    for package in packages:
        source = package.get("source", {})
        git = None if source.get("type", "legacy") == "legacy" else source.get("url", "")
        entries.append(_locked(package, git, direct=canonicalize_name(package["name"]) not in needed))
    return Contents(list(filter(None, entries)), partial_without="pyproject.toml")
