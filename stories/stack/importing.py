"""Read stack files into the stack. An import adds and updates; it never removes an entry."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.template.defaultfilters import pluralize

from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import decode, one_line
from stories.models import Gap
from stories.stack import editing, formats, merging, watching
from stories.stack.entries import Contents, Entry, Unreadable

TEXT_FIELDS = ("name", "description", "repo", "version", "ecosystem", "package")
LONGEST = {"name": 300, "version": 100, "package": 214}
MOST_NAMED = 5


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


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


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
    added, updated, unchanged = merging.merge(list(entries))
    summary = Summary([tool.name for tool in added], [tool.name for tool in updated], len(unchanged))
    if private := [tool.name for tool in (*added, *updated) if tool.private and tool.ecosystem]:
        summary.notes.append(
            f"Marked private, so not looked up or checked for vulnerabilities: {_some(private)}. "
            "If one is a public package, clear “Private” in its entry."
        )
    _merge_gaps(list(gaps), summary)
    editing.settle()
    return summary


def import_files(files: Iterable[tuple[str, bytes]]) -> Summary:
    """All of them or, if one can't be read, none."""
    read = [(one_line(name), _read(name, data)) for name, data in files]
    summary = add((e for _, found in read for e in found.entries), (gap for _, found in read for gap in found.gaps))
    for name, contents in read:
        notes = contents.notes
        if not contents.gaps and not any(entry.direct for entry in contents.entries):
            notes.append("It lists nothing to add.")
        if contents.partial_without and len(read) == 1:
            notes.append(
                "This lock doesn't say which dependencies are direct, so only those that nothing else needs were "
                f"added. Import it together with {contents.partial_without} to get them all."
            )
        summary.notes.extend(f"{name}: {note}" for note in notes)
    return summary


def import_file(name: str, data: bytes) -> Summary:
    return import_files([(name, data)])
