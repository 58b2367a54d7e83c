"""Find the tool that each entry of a file stands for, and bring it up to date."""

from collections import defaultdict
from dataclasses import replace

from packaging.utils import canonicalize_name

from stories.models import Tool
from stories.stack import catalogue, versions
from stories.stack.entries import Entry

DESCRIBING = ("description", "repo", "ecosystem", "package")
FIELDS = (*DESCRIBING, "version", "at_least", "private", "imported_version", "imported_private", "looked_up_at")


def _keys(row: Tool | Entry) -> set[tuple[str, str]]:
    # Several MCP servers can run one package, so only their names tell them apart.
    names = [row.name, row.package] if row.category == Tool.Category.TOOLS else [row.name]
    spell = canonicalize_name if row.ecosystem == Tool.Ecosystem.PYPI else str.lower
    return {(row.category, spelling) for name in names if name for spelling in (name.lower(), spell(name))}


def _is_same(tool: Tool, entry: Entry) -> bool:
    """The Redis that someone runs is not the client library of that name, and has other versions."""
    if tool.ecosystem == entry.ecosystem or entry.category != Tool.Category.TOOLS:
        return True
    if tool.ecosystem and entry.ecosystem:
        return False
    if known := catalogue.find(entry.category, entry.name if tool.ecosystem else tool.name):
        return known.ecosystem == (tool.ecosystem or entry.ecosystem)
    is_program = bool(tool.repo and tool.looked_up_at)  # Its look-up led to no package.
    return bool(tool.ecosystem) or (entry.direct and not is_program)


def _match(tools: list[Tool], entries: list[Entry]) -> list[tuple[Tool, list[Entry]]]:
    """Each tool, stored or new, with the entries that speak of it."""
    named: dict[tuple[str, str], list[Tool]] = defaultdict(list)
    for tool in tools:
        for key in _keys(tool):
            named[key].append(tool)
    matched: dict[int, tuple[Tool, list[Entry]]] = {}
    for entry in sorted(entries, key=lambda entry: not entry.direct):
        alike = [tool for key in sorted(_keys(entry)) for tool in named[key] if _is_same(tool, entry)]
        if alike:
            tool = min(alike, key=lambda it: (it.ecosystem != entry.ecosystem, it.name.lower() != entry.name.lower()))
        elif entry.direct:
            tool = Tool(name=entry.name, category=entry.category)
            for key in _keys(entry):
                named[key].append(tool)
        else:
            continue
        if entry.ecosystem and not tool.ecosystem:
            tool.ecosystem, tool.package, tool.looked_up_at = entry.ecosystem, entry.package, None
        matched.setdefault(id(tool), (tool, []))[1].append(entry)
    return list(matched.values())


def _is_better(entry: Entry, than: Entry) -> bool:
    """The oldest pin counts, since a release or an advisory can hurt it. Of ranges, the narrowest does."""
    if not (entry.version and than.version):
        return bool(entry.version)
    if entry.at_least != than.at_least:
        return than.at_least
    newer, older = (entry, than) if entry.at_least else (than, entry)
    return versions.is_newer(newer.version, older.version)


def _combine(entries: list[Entry]) -> Entry:
    """What files that are imported together say of one tool."""
    combined = replace(entries[0])
    for entry in entries[1:]:
        if entry.package and combined.package and entry.package != combined.package:
            continue  # Two projects gave one name to different servers.
        for name in DESCRIBING:
            setattr(combined, name, getattr(combined, name) or getattr(entry, name))
        combined.may_be_export &= entry.may_be_export
        if _is_better(entry, combined):
            combined.version, combined.at_least = entry.version, entry.at_least
        # One file that shows the package on the public registry settles another's doubt.
        if entry.private is not None and combined.private is not False:
            combined.private = entry.private
    return combined


def _merge_version(tool: Tool, entry: Entry) -> None:
    if entry.is_launcher and tool.ecosystem:
        # A launcher's command is all that decides what runs, so one without a pin ends the pin.
        said = f">={entry.version}" if entry.at_least else entry.version
        if said != tool.imported_version or not tool.version:
            tool.version, tool.at_least, tool.imported_version = entry.version, entry.at_least, said
    elif entry.version and entry.at_least:
        if not tool.version or versions.is_newer(entry.version, tool.version):
            tool.version, tool.at_least = entry.version, True
    elif entry.version and (entry.version != tool.imported_version or not tool.version or tool.at_least):
        tool.version, tool.imported_version, tool.at_least = entry.version, entry.version, False


def _without_echoes(tool: Tool, entry: Entry) -> Entry:
    """An export repeats the editor's own changes. Noted as what a file said, they would make an old lock look new."""
    if not entry.may_be_export:
        return entry
    is_echo = tool.imported_version and (entry.version, entry.at_least) == (tool.version, tool.at_least)
    return replace(
        entry,
        version="" if is_echo else entry.version,
        # "Public" is always noted, so that a later "private" is sure to count as news.
        private=None if entry.private and tool.private else entry.private,
    )


def _merge(tool: Tool, entry: Entry) -> None:
    if entry.ecosystem and entry.package and (entry.ecosystem, entry.package) != (tool.ecosystem, tool.package_name):
        # It runs another package now, so what was known of the old one is wrong.
        tool.repo = tool.version = tool.imported_version = ""
        tool.private = tool.imported_private = False
        tool.looked_up_at = None
    entry = _without_echoes(tool, entry)
    for name in DESCRIBING:
        setattr(tool, name, getattr(entry, name) or getattr(tool, name))
    if entry.private is not None and entry.private != tool.imported_private:
        tool.private = tool.imported_private = entry.private
    _merge_version(tool, entry)


def _state(tool: Tool) -> list[object]:
    return [getattr(tool, name) for name in FIELDS]


def merge(entries: list[Entry]) -> tuple[list[Tool], list[Tool], list[Tool]]:
    """The tools that were added, updated and left as they were. Call it in a transaction."""
    tools = list(Tool.objects.select_for_update().order_by("id"))
    before = {tool.pk: _state(tool) for tool in tools}
    added: list[Tool] = []
    updated: list[Tool] = []
    unchanged: list[Tool] = []
    for tool, found in _match(tools, entries):
        _merge(tool, _combine(found))
        (added if not tool.pk else unchanged if _state(tool) == before[tool.pk] else updated).append(tool)
    Tool.objects.bulk_update(updated, FIELDS, batch_size=200)
    Tool.objects.bulk_create(added, ignore_conflicts=True)
    return added, updated, unchanged
