"""Radar's own stack file: six lists of names or mappings."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from radar_site.core.github import repository_of
from radar_site.core.text import one_line
from stories.models import Tool
from stories.stack import versions
from stories.stack.entries import GAPS, Contents, Entry, Unreadable, repository

PROJECTS = Tool.Category.ACTIVE_PROJECTS
SECTIONS = [*Tool.Category.values, GAPS]
OTHER_NAMES = {
    "mcp": "mcp_servers",
    "local_models": "models_local",
    "cloud_models": "models_cloud",
    "projects": "active_projects",
    "gaps": GAPS,
}
OWN_FIELDS = ("name", "description", "repo", "version", "at_least", "ecosystem", "package", "private")
FIELDS = {name: name for name in OWN_FIELDS}
FIELDS |= {"repository": "repo", "github": "repo", "url": "url", "note": "description", "notes": "description"}
NOTHING = {"", "~", "null", "Null", "NULL"}
YES, NO = ("true", "yes"), ("false", "no")
PINNED = re.compile(r"(@?[\w./-]+) ?(?:==|@) ?(v?\d[\w.+-]*)")
VERSION = re.compile(r"[\^~>= ]*[vb]?\d[\w.+-]*")
ADDRESS = re.compile(r"://(?:\S*@)?([^\s/?#]*)\S*")
# With those of an MCP configuration that was pasted in, which are never kept.
ENTRY_KEYS = {*FIELDS, "command", "args", "env", "headers", "type"}


def _key(typed: str) -> str:
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def section_of(typed: str) -> str:
    key = _key(typed)
    plain = {section.replace("_", ""): section for section in SECTIONS}
    return plain.get(key.replace("_", "")) or OTHER_NAMES.get(key, "")


def _without_secrets(address: re.Match[str]) -> str:
    """A key can be in any part of an address but its host."""
    repo = repository_of(f"https{address[0]}")
    return f"://github.com/{repo}" if repo else f"://{address[1]}"


def _text(value: object, what: str) -> str:
    if isinstance(value, list | dict):
        raise Unreadable(f"{what} should be one piece of text, not a list or a mapping.")
    text = "" if value is None else ADDRESS.sub(_without_secrets, one_line(str(value)))
    curly = re.fullmatch(r"[“‘]([^“”‘’]*)[”’]", text)
    return "" if text in NOTHING else curly[1] if curly else text


def _named(name: str, value: Any, section: str, where: str) -> dict[str, Any]:
    """The fields of `uv: 0.9.2`, `uv: astral-sh/uv`, `uv: my installer` or `uv: {...}`."""
    if isinstance(value, dict):
        return {"name": name, **value}
    text = _text(", ".join(_text(part, where) for part in value) if isinstance(value, list) else value, where)
    if section == GAPS:
        return {"name": f"{name}: {text}".removesuffix(": ")}
    field = "version" if VERSION.fullmatch(text) else "repo" if repository(text) else "description"
    return {"name": name, field: text}


def _items(value: Any, section: str) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from item if isinstance(item, list) else [item]
    elif isinstance(value, dict):
        yield from [value] if "name" in map(_key, value) else ({name: rest} for name, rest in value.items())
    elif value:
        yield from re.split(r"\n" if section == PROJECTS else r"[,;\n]", str(value))


def _no_heading(item: Any) -> Any:
    """One level of headings is all that is read, which also bounds what YAML's aliases can multiply."""
    if isinstance(item, dict) and any(isinstance(value, list) for value in item.values()):
        raise Unreadable("Its lists are nested too deeply. Give each entry a line that starts with a dash.")
    return item


def _fields(item: Any, section: str, where: str) -> Iterator[dict[str, Any]]:
    if not isinstance(item, dict):
        text = _text(item, where)
        if section in (PROJECTS, GAPS):
            yield {"name": text}
        elif pinned := PINNED.fullmatch(text):
            yield {"name": pinned[1], "version": pinned[2]}
        else:
            yield {"repo": text} if repository_of(text) else {"name": text}
    elif not item or "name" in map(_key, item) or _key(next(iter(item))) in ENTRY_KEYS - {"github", "notes"}:
        yield item
    else:
        # In `- uv:` with its fields indented too little, they arrive as its siblings.
        (name, value), *rest = item.items()
        if any(_key(key) in ENTRY_KEYS for key, _ in rest):
            yield _named(name, value, section, where) | dict(rest)
            return
        for name, value in item.items():
            if isinstance(value, list) and value and section != PROJECTS:  # A heading over some entries.
                yield from (fields for each in value for fields in _fields(_no_heading(each), section, where))
            else:
                yield _named(name, value, section, where)


def _entry(typed: dict[str, Any], section: str, where: str, notes: list[str]) -> Entry | None:
    fields = {FIELDS[_key(k)]: _text(v, f"The {_key(k)} of {where}") for k, v in typed.items() if _key(k) in FIELDS}
    repo = repository(fields.get("repo", "")) or repository_of(fields.get("url", ""))
    name = fields.get("name") or fields.get("package") or repo.partition("/")[2]
    if not name:
        if any(typed.values()):
            raise Unreadable(f"There is no name in {where}.")
        return None
    if unknown := [one_line(key)[:30] for key in typed if _key(key) not in FIELDS]:
        notes.append(f"{name}: left out {', '.join(unknown[:10])}, which Radar doesn't keep.")
    if fields.get("repo") and not repo:
        notes.append(f"{name}: its releases aren't watched, since its repo is not a GitHub owner/name.")
    ecosystem, version = fields.get("ecosystem", "").lower(), fields.get("version", "")
    if ecosystem not in ("", *Tool.Ecosystem.values):
        notes.append(f"{name}: left out its ecosystem, since Radar knows only pypi and npm.")
        ecosystem = ""
    if version and not versions.parse(version):
        notes.append(f"{name}: its version has no number, so no release can be compared with it.")
    return Entry(
        name=name,
        category=section,
        description=fields.get("description", ""),
        repo=repo,
        version=version.lstrip("^~>= ").partition(",")[0],
        at_least=version.startswith(("^", "~", ">")) or fields.get("at_least", "").lower() in YES,
        ecosystem=ecosystem,
        package=fields.get("package", ""),
        private=fields["private"].lower() not in NO if fields.get("private") else None,
        may_be_export=True,
    )


def _read_section(section: str, value: Any, contents: Contents) -> None:
    for number, item in enumerate(_items(value, section), 1):
        where = f"entry {number} of {section}"
        for typed in _fields(item, section, where):
            if entry := _entry(typed, section, where, contents.notes):
                if section == GAPS:
                    contents.gaps.append(entry.name)
                else:
                    contents.entries.append(entry)


def _sections(document: Any) -> dict[str, Any]:
    if isinstance(document, list):
        return {"tools": document}
    if isinstance(document, dict):
        if any(map(section_of, document)) or not document:
            return document
        if len(document) == 1 and isinstance(wrapped := next(iter(document.values())), dict):
            return _sections(wrapped)
    raise Unreadable(f"A stack file needs at least one of these lists: {', '.join(SECTIONS)}.")


def read(documents: list[Any]) -> Contents:
    contents = Contents()
    for document in filter(None, documents):
        for key, value in _sections(document).items():
            if section := section_of(key):
                _read_section(section, value, contents)
            elif meant := get_close_matches(_key(key), SECTIONS, 1, 0.75):
                raise Unreadable(f"There is no list called “{one_line(key)}”. Did you mean {meant[0]}?")
            else:
                contents.notes.append(f"Left out “{one_line(key)[:30]}”, which is not one of {', '.join(SECTIONS)}.")
    return contents
