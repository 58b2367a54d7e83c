"""package.json, and npm's and pnpm's locks."""

import re
from collections.abc import Iterator
from typing import Any

from stories.models import Tool
from stories.stack.entries import Contents, Entry, linked_repository, repository

Table = dict[str, Any]

GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
PACKAGE = re.compile(r"((?:@\w[\w.-]*/)?\w[\w.-]*)(?:@(.*))?", re.ASCII)
RANGE = re.compile(r"(\^|~|>=?|=)? *v?(\d+(?:\.\d+){0,2})([-+][\w.+-]+)?(.*)")


def entry_of(name: str, wanted: str) -> Entry | None:
    """Nothing for the user's own code: a path, a workspace, or an address outside GitHub."""
    wanted = wanted.strip()
    if wanted.startswith("npm:") and (alias := PACKAGE.fullmatch(wanted.removeprefix("npm:"))):
        name, wanted = alias[1], alias[2] or ""
    if re.search(r"[:/\\]|^\.", wanted) and not wanted.startswith("catalog:"):
        repo = linked_repository(wanted) or repository(wanted.partition("#")[0])
        return Entry(name, repo=repo) if repo else None
    entry = Entry(name, ecosystem=Tool.Ecosystem.NPM)
    if found := RANGE.fullmatch(wanted):
        entry.version = found[2] + (found[3] or "")
        entry.at_least = found[1] not in (None, "=") or found[2].count(".") < 2 or bool(found[4])
    return entry


def _wanted(manifest: Table) -> Iterator[tuple[str, Any]]:
    for group in GROUPS:
        yield from (manifest.get(group) or {}).items()


def read_manifest(document: Table) -> Contents:
    return Contents([entry for name, wanted in _wanted(document) if (entry := entry_of(name, wanted))])


def _read_old_lock(packages: Table) -> Contents:
    needed = set()
    unseen = list(packages.values())
    while unseen:
        package = unseen.pop()
        needed.update(package.get("requires", {}))
        unseen.extend(package.get("dependencies", {}).values())
    contents = Contents(partial_without="package.json")
    for name, package in packages.items():
        if entry := entry_of(name, package.get("version", "")):
            entry.direct = name not in needed
            contents.entries.append(entry)
    return contents


def read_lock(document: Table) -> Contents:
    if "packages" not in document:
        return _read_old_lock(document.get("dependencies", {}))
    packages, contents = document["packages"], Contents()
    # The project and its workspaces are the folders that are not under node_modules.
    for folder in (folder for folder in packages if "node_modules/" not in folder and not folder.startswith("..")):
        for name, wanted in _wanted(packages[folder]):
            locked = packages.get(f"{folder}/node_modules/{name}") or packages.get(f"node_modules/{name}", {})
            if not locked.get("link") and (entry := entry_of(name, wanted)):
                if version := locked.get("version"):
                    entry.version, entry.at_least = version.strip(), False
                contents.entries.append(entry)
    return contents


def read_pnpm_lock(document: Table) -> Contents:
    contents = Contents()
    for project in document.get("importers", {".": document}).values():
        for name, locked in _wanted(project or {}):
            wanted, version = (locked["specifier"], locked["version"]) if isinstance(locked, dict) else (locked, locked)
            if not version.startswith("link:") and (entry := entry_of(name, wanted)):
                # Peers follow the version, as in 1.2.0(react@19.0.0) or 1.2.0_react@19.0.0.
                if entry.ecosystem and (found := re.search(r"(?:^|[@/])(\d+\.\d+\.[^(_]+)", version)):
                    entry.version, entry.at_least = found[1], False
                contents.entries.append(entry)
    return contents
