"""package.json, and npm's and pnpm's locks."""

import re
from collections.abc import Iterator
from typing import Any

from radar_site.core.github import repository_of
from stories.models import Tool
from stories.stack.entries import Contents, Entry, from_elsewhere, repository
from stories.stack.formats import indexes

Table = dict[str, Any]

NPM = Tool.Ecosystem.NPM
GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
PACKAGE = re.compile(r"((?:@\w[\w.-]*/)?\w[\w.-]*)(?:@(.*))?", re.ASCII)
RANGE = re.compile(r"(\^|~|>=?|=)? *v?(\d+(?:\.\d+){0,2})([-+][\w.+-]+)?(.*)")


def entry_of(name: str, wanted: str) -> Entry:
    wanted = wanted.strip()
    if wanted.startswith("npm:") and (alias := PACKAGE.fullmatch(wanted.removeprefix("npm:"))):
        name, wanted = alias[1], alias[2] or ""
    if re.search(r"[:/\\]|^\.", wanted) and not wanted.startswith("catalog:"):
        return from_elsewhere(NPM, name, repository_of(wanted) or repository(wanted.partition("#")[0]))
    entry = Entry(name, ecosystem=NPM)
    if found := RANGE.fullmatch(wanted):
        entry.version = found[2] + (found[3] or "")
        entry.at_least = found[1] not in (None, "=") or found[2].count(".") < 2 or bool(found[4])
    return entry


def locked_entry(name: str, wanted: str, version: str, tarball: str = "") -> Entry:
    """Locks leave out the tarball's address where the user's own settings give it."""
    entry = entry_of(name, wanted)
    if version and entry.direct:
        entry.version, entry.at_least = version.strip(), False
    if tarball and not entry.private:
        entry.private = indexes.is_private(NPM, tarball)
    return entry


def _wanted(manifest: Table) -> Iterator[tuple[str, Any]]:
    for group in GROUPS:
        yield from (manifest.get(group) or {}).items()


def read_manifest(document: Table) -> Contents:
    contents = Contents()
    for name, wanted in _wanted(document):
        entry = entry_of(name, wanted)
        if wanted == "*" and (name.startswith("@") or "workspaces" in document):
            entry.private = True  # This is how npm's workspaces name each other.
        contents.entries.append(entry)
    return contents


def _read_old_lock(packages: Table) -> Contents:
    needed = set()
    unseen = list(packages.values())
    while unseen:
        package = unseen.pop()
        needed.update(package.get("requires", {}))
        unseen.extend(package.get("dependencies", {}).values())
    contents = Contents(partial_without="package.json")
    for name, package in packages.items():
        entry = locked_entry(name, package.get("version", ""), "", package.get("resolved") or "")
        entry.direct &= name not in needed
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
            version, tarball = locked.get("version", ""), locked.get("resolved", "")
            entry = from_elsewhere(NPM, name) if locked.get("link") else locked_entry(name, wanted, version, tarball)
            contents.entries.append(entry)
    return contents


def read_pnpm_lock(document: Table) -> Contents:
    packages, contents = document.get("packages") or {}, Contents()
    for project in document.get("importers", {".": document}).values():
        for name, locked in _wanted(project or {}):
            wanted, place = (locked["specifier"], locked["version"]) if isinstance(locked, dict) else (locked, locked)
            # Peers follow the version, as in 1.2.0(react@19.0.0) or 1.2.0_react@19.0.0.
            found = re.search(r"(?:^|[@/])(\d+\.\d+\.[^(_]+)", place)
            version = found[1] if found and "://" not in place else ""
            package = packages.get(f"{name}@{version}") or packages.get(f"/{name}@{version}") or {}
            tarball = package.get("resolution", {}).get("tarball", "")
            is_own = place.startswith("link:")
            contents.entries.append(
                from_elsewhere(NPM, name) if is_own else locked_entry(name, wanted, version, tarball)
            )
    return contents
