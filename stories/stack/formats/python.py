"""pyproject.toml, uv.lock and poetry.lock."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from packaging.requirements import InvalidRequirement
from packaging.utils import canonicalize_name

from radar_site.core.github import repository_of
from stories.models import Tool
from stories.stack.entries import Contents, Entry, Unreadable, from_elsewhere
from stories.stack.formats import indexes
from stories.stack.formats.requirements import entry_of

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


def _poetry_entry(name: str, wanted: str) -> Entry:
    found = POETRY_RANGE.match(wanted.strip())
    if not found:
        return Entry(name, ecosystem=PYPI)
    at_least = found[1] not in (None, "=", "==") or bool(found[3]) or "|" in wanted
    return Entry(name, version=found[2], at_least=at_least, ecosystem=PYPI)


def _dependencies(document: Table) -> Iterator[tuple[Entry, Table]]:
    """Each with the table that says where it comes from."""
    tool = document.get("tool", {})
    sources = {canonicalize_name(name): _first(to) for name, to in tool.get("uv", {}).get("sources", {}).items()}
    for number, line in enumerate(_standard_requirements(document), 1):
        try:
            entry = entry_of(line)
        except InvalidRequirement:
            raise Unreadable(f"Dependency {number} is not a requirement such as httpx>=0.28.") from None
        yield entry, sources.get(canonicalize_name(entry.name), {})
    poetry = tool.get("poetry", {})
    groups = [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]
    for group in (poetry.get("dependencies", {}), poetry.get("dev-dependencies", {}), *groups):
        for name, choices in group.items():
            wanted = _first(choices)
            source = wanted if isinstance(wanted, dict) else {"version": wanted}
            yield _poetry_entry(canonicalize_name(name), source.get("version", "")), source


def _has_private_index(tool: Table) -> bool:
    """One that any package may come from. An explicit index serves only those that name it."""
    uv = tool.get("uv", {})
    listed = [*uv.get("index", []), *tool.get("poetry", {}).get("source", []), *tool.get("pdm", {}).get("source", [])]
    addresses = [each.get("url") for each in listed if not each.get("explicit") and each.get("priority") != "explicit"]
    addresses += [uv.get("index-url"), *uv.get("extra-index-url", []), *uv.get("find-links", [])]
    return any(indexes.is_private(PYPI, address) for address in addresses if address)


def _pyproject_entries(document: Table) -> Iterator[Entry]:
    has_private_index = _has_private_index(document.get("tool", {}))
    for entry, source in _dependencies(document):
        index = source.get("index") or source.get("source")
        if (index.lower() != "pypi") if index else has_private_index:
            entry.private = True
        repo = repository_of(source.get("git", ""))
        yield from_elsewhere(PYPI, entry.name, repo) if source.keys() & ELSEWHERE else entry


def read_pyproject(document: Table) -> Contents:
    project = document.get("project", {})
    own = {"python", canonicalize_name(project.get("name", ""))}
    contents = Contents([entry for entry in _pyproject_entries(document) if entry.name not in own])
    if "dependencies" in project.get("dynamic", []) and "poetry" not in document.get("tool", {}):
        contents.notes.append("Its dependencies are kept in another file. Import that one too.")
    return contents


def _locked(package: Table, *, index: str | None, git: str) -> Entry:
    """`index` is empty for PyPI, and None for a package from no index."""
    name = canonicalize_name(package["name"])
    if index is None:
        entry = from_elsewhere(PYPI, name, repository_of(git))
    else:
        entry = Entry(name, ecosystem=PYPI, private=bool(index) and indexes.is_private(PYPI, index))
    if entry.direct:
        entry.version = package.get("version", "").strip()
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
    entries = [
        _locked(package, index=package["source"].get("registry"), git=package["source"].get("git", ""))
        for package in packages
        if wanted & {(package["name"], None), (package["name"], package.get("version"))}
    ]
    return Contents(entries)


def read_poetry_lock(document: Table) -> Contents:
    packages = document.get("package", [])
    needed = {canonicalize_name(name) for package in packages for name in package.get("dependencies", {})}
    entries = []
    for package in packages:
        source = package.get("source", {})
        address, is_index = source.get("url", ""), source.get("type", "legacy") == "legacy"
        entry = _locked(package, index=address if is_index else None, git=address)
        entry.direct &= entry.name not in needed
        entries.append(entry)
    return Contents(entries, partial_without="pyproject.toml")
