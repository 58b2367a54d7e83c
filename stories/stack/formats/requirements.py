"""pip's requirements files, typed or compiled."""

import re

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from radar_site.core.github import repository_of
from stories.models import Tool
from stories.stack.entries import Contents, Entry, Unreadable, from_elsewhere
from stories.stack.formats import indexes

PYPI = Tool.Ecosystem.PYPI
COMMENT = re.compile(r"(?:^|\s)#")
LOCATION = re.compile(r"[a-z+]+://|git[+@]|file:|[./\\~$]|[A-Za-z]:[\\/]|[\w.-]+[/\\]|\S+\.(?:whl|zip|gz)$")
EDITABLE = re.compile(r"^(?:-e|--editable)[ =]*")
INCLUDE = re.compile(r"(?:-r|--requirement)\b")
INDEX = re.compile(r"(?:-i|-f|--(?:extra-)?index-url|--find-links)[ =]*(\S+)")


def version_of(specifiers: SpecifierSet) -> tuple[str, bool]:
    """The pinned version, or else the lowest that is allowed; and whether it is the latter."""
    for specifier in specifiers:
        if specifier.operator in ("==", "===") and "*" not in specifier.version:
            return specifier.version, False
    floors = [each.version.removesuffix(".*") for each in specifiers if each.operator in (">=", ">", "~=", "==")]
    return max(floors, key=Version, default=""), bool(floors)


def entry_of(line: str) -> Entry:
    """Raises `InvalidRequirement`."""
    line = EDITABLE.sub("", line.strip())
    if LOCATION.match(line):
        egg = re.search(r"[#&]egg=([\w.-]+)", line)
        return from_elsewhere(PYPI, canonicalize_name(egg[1]) if egg else "", repository_of(line))
    requirement = Requirement(line)
    name = canonicalize_name(requirement.name)
    if requirement.url:
        return from_elsewhere(PYPI, name, repository_of(requirement.url))
    version, at_least = version_of(requirement.specifier)
    return Entry(name, version=version, at_least=at_least, ecosystem=PYPI)


def _lines(text: str) -> list[tuple[int, str, list[str]]]:
    """Each logical line's number and text, and the comments beside it or indented under it."""
    lines: list[tuple[int, str, list[str]]] = []
    continued = False
    for number, line in enumerate(text.split("\n"), 1):
        code, *comments = (part.strip() for part in COMMENT.split(line, maxsplit=1))
        bare = code.removesuffix("\\")
        if continued:
            first, start, earlier = lines.pop()
            # Hashes are options, and there can be hundreds.
            lines.append((first, start if bare.startswith("--") else f"{start} {bare}", earlier + comments))
        elif code:
            lines.append((number, bare, comments))
        elif lines and line[:1].isspace():
            lines[-1][2].extend(comments)
        continued = code.endswith("\\")
    return lines


def _needed_by(comments: list[str]) -> set[str]:
    """What pip-compile or uv says brought a package in."""
    if not comments or not re.match(r"via\b", comments[0]):
        return set()
    causes = (cause.strip() for cause in ",".join(comments).removeprefix("via").split(","))
    return {canonicalize_name(cause) for cause in causes if cause and not cause.startswith("-c")}


def read(text: str) -> Contents:
    contents, causes, lines = Contents(), [], _lines(text)
    # pip may take any of the file's packages from any of its indexes.
    addresses = (found[1] for _, line, _ in lines if (found := INDEX.match(line)))
    has_private_index = any(indexes.is_private(PYPI, address) for address in addresses)
    for number, line, comments in lines:
        if INCLUDE.match(line):
            contents.notes.append(f"Line {number} includes another file. Import that one too.")
        if not line or (line.startswith("-") and not EDITABLE.match(line)):
            continue
        try:
            entry = entry_of(re.split(r"\s--\w", line)[0])
        except InvalidRequirement:
            raise Unreadable(f"Line {number} is not a requirement such as httpx==0.28.1.") from None
        if has_private_index:
            entry.private = True
        contents.entries.append(entry)
        causes.append(_needed_by(comments))
        if not entry.direct:
            contents.notes.append(f"Left out line {number}, which is a path or an address outside GitHub.")
    names = {entry.name for entry in contents.entries}
    contents.entries = [e for e, by in zip(contents.entries, causes, strict=True) if not by or not by <= names]
    return contents
