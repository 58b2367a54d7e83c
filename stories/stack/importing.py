"""Merge stack files into the stack. An import adds and updates; it never removes or blanks anything."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.template.defaultfilters import pluralize
from packaging.utils import canonicalize_name

from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import decode, one_line
from stories.models import Gap, Tool
from stories.stack import catalogue, editing, formats, versions, watching
from stories.stack.entries import Contents, Entry, Unreadable

TEXT_FIELDS = ("name", "description", "repo", "version", "ecosystem", "package")
MERGED_FIELDS = (*TEXT_FIELDS, "at_least", "imported_version", "looked_up_at")
LONGEST = {"name": 300, "version": 100, "package": 214}


@dataclass
class Summary:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: int = 0
    gaps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        added = f"{len(self.added)} entr{pluralize(self.added, 'y,ies')} and {len(self.gaps)} gap{pluralize(self.gaps)}"
        return f"Added {added}, updated {len(self.updated)}, left {self.unchanged} unchanged."


def _tidy(contents: Contents) -> Contents:
    for entry in contents.entries:
        for name in TEXT_FIELDS:
            setattr(entry, name, one_line(getattr(entry, name)))
            if name in LONGEST and len(getattr(entry, name)) > LONGEST[name]:
                raise Unreadable(f"A {name} in {entry.category} is longer than {LONGEST[name]} characters.")
    if any(len(gap) > LONGEST["name"] for gap in contents.gaps):
        raise Unreadable(f"A gap is longer than {LONGEST['name']} characters. A few words search best.")
    contents.entries = [entry for entry in contents.entries if entry.name]
    return contents


def _read(name: str, data: bytes) -> Contents:
    try:
        if len(data) > limits.STACK_FILE_BYTES:
            raise Unreadable(f"This file is over the limit of {limits.STACK_FILE_BYTES // limits.MB} MB.")
        return _tidy(formats.read(name, decode(data)))
    except RadarError as error:
        raise Unreadable(f"{one_line(name)}: {error}") from None


def _keys(row: Tool | Entry) -> set[tuple[str, str]]:
    # Several MCP servers can run one package, so only their names tell them apart.
    names = [row.name, row.package] if row.category == Tool.Category.TOOLS else [row.name]
    spell = canonicalize_name if row.ecosystem == Tool.Ecosystem.PYPI else str.lower
    return {(row.category, spelling) for name in names if name for spelling in (name.lower(), spell(name))}


def _is_same(tool: Tool, entry: Entry) -> bool:
    if tool.ecosystem == entry.ecosystem or entry.category != Tool.Category.TOOLS:
        return True
    if tool.ecosystem and entry.ecosystem:
        return False
    # The Ollama that someone runs is not the client library of that name, and has other versions.
    known = catalogue.find(entry.category, entry.name if tool.ecosystem else tool.name)
    return known is None or known.ecosystem == (tool.ecosystem or entry.ecosystem)


def _merge_version(tool: Tool, entry: Entry) -> None:
    if entry.at_least:
        if not tool.version or versions.is_newer(entry.version, tool.version):
            tool.version, tool.at_least = entry.version, True
    elif entry.version != tool.imported_version or not tool.version or tool.at_least:
        tool.version, tool.imported_version, tool.at_least = entry.version, entry.version, False


def _merge(tool: Tool, entry: Entry) -> None:
    if entry.ecosystem and entry.package and tool.ecosystem and entry.package != tool.package_name:
        # It runs another package now, so what was known of the old one is wrong.
        tool.repo = tool.version = tool.imported_version = ""
        tool.looked_up_at = None
    for name in ("description", "repo", "ecosystem", "package"):
        setattr(tool, name, getattr(entry, name) or getattr(tool, name))
    if entry.version:
        _merge_version(tool, entry)


def _state(tool: Tool) -> list[object]:
    return [getattr(tool, name) for name in MERGED_FIELDS]


def _merge_tools(entries: list[Entry], summary: Summary) -> None:
    tools = list(Tool.objects.select_for_update().order_by("id"))
    before = {tool.pk: _state(tool) for tool in tools}
    named: dict[tuple[str, str], list[Tool]] = defaultdict(list)
    for tool in tools:
        for key in _keys(tool):
            named[key].append(tool)
    matched: dict[int, tuple[Tool, list[Entry]]] = {}
    for entry in sorted(entries, key=lambda entry: not entry.direct):
        alike = [tool for key in sorted(_keys(entry)) for tool in named[key] if _is_same(tool, entry)]
        if not alike and entry.direct:
            alike = [Tool(name=entry.name, category=entry.category, ecosystem=entry.ecosystem, package=entry.package)]
            for key in _keys(entry):
                named[key].append(alike[0])
        if alike:
            tool = min(
                alike, key=lambda tool: (tool.ecosystem != entry.ecosystem, tool.name.lower() != entry.name.lower())
            )
            if entry.ecosystem and not tool.ecosystem:
                tool.ecosystem, tool.package, tool.looked_up_at = entry.ecosystem, entry.package, None
            matched.setdefault(id(tool), (tool, []))[1].append(entry)
    for tool, found in matched.values():
        _merge_all(tool, found)
    touched = [tool for tool, _ in matched.values()]
    changed = [tool for tool in touched if tool.pk and _state(tool) != before[tool.pk]]
    new = [tool for tool in touched if not tool.pk]
    Tool.objects.bulk_update(changed, MERGED_FIELDS, batch_size=200)
    Tool.objects.bulk_create(new, ignore_conflicts=True)
    summary.added, summary.updated = [tool.name for tool in new], [tool.name for tool in changed]
    summary.unchanged += len(touched) - len(new) - len(changed)


def _merge_all(tool: Tool, entries: list[Entry]) -> None:
    """Of several pins of one tool the oldest counts: it is the one that a release or an advisory can hurt."""
    pins = [entry for entry in entries if entry.version and not entry.at_least]
    oldest = pins[0] if pins else None
    for pin in pins:
        if oldest and versions.is_newer(oldest.version, pin.version):
            oldest = pin
    for entry in entries:
        _merge(tool, replace(entry, version=oldest.version, at_least=False) if oldest else entry)


def _merge_gaps(names: list[str], summary: Summary) -> None:
    # A gap that was closed stays closed, though an older file still lists it.
    known = {name.lower() for name in Gap.objects.values_list("name", flat=True)}
    for name in names:
        if name.lower() in known:
            summary.unchanged += 1
        else:
            known.add(name.lower())
            watching.add_queries(Gap.objects.create(name=name))
            summary.gaps.append(name)


@transaction.atomic
def add(entries: Iterable[Entry], gaps: Iterable[str] = ()) -> Summary:
    summary = Summary()
    _merge_tools(list(entries), summary)
    _merge_gaps(list(gaps), summary)
    editing.settle()
    return summary


def import_files(files: Iterable[tuple[str, bytes]]) -> Summary:
    """All of them or, if one can't be read, none."""
    read = [(one_line(name), _read(name, data)) for name, data in files]
    summary = add((e for _, found in read for e in found.entries), (gap for _, found in read for gap in found.gaps))
    for name, contents in read:
        notes = contents.notes if contents.entries or contents.gaps else [*contents.notes, "It lists nothing to add."]
        if contents.partial_without and len(read) == 1:
            notes.append(
                "This lock doesn't say which dependencies are direct, so only those that nothing else needs were "
                f"added. Import it together with {contents.partial_without} to get them all."
            )
        summary.notes.extend(f"{name}: {note}" for note in notes)
    return summary


def import_file(name: str, data: bytes) -> Summary:
    return import_files([(name, data)])
