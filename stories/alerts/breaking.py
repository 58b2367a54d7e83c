"""“This breaks your version”: compare each release of a stack tool with the version that the user runs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from radar_site.core.models import Step
from radar_site.core.runlog import note
from radar_site.core.text import one_line
from sources.models import Candidate, Source
from stories.alerts import banner, evidence
from stories.models import Reading, Tool
from stories.stack import versions, watching
from stories.stack.versions import Version

Verdict = Reading.Verdict


@dataclass(frozen=True)
class Doubt:
    """A release newer than the user's version whose notes could mean either."""

    id: int
    tool: Tool
    version: str  # The one that the user runs.
    candidate: Candidate


def _tools_by_repo() -> dict[str, list[Tool]]:
    tools = defaultdict(list)
    for tool in watching.watched_tools().order_by("id"):
        tools[tool.repo.lower()].append(tool)
    return tools


def _parts(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", name.lower()))


def _is_named(component: str, tool: Tool, pinned: Version) -> bool:
    spellings = [tool.package_name, tool.package_name.rpartition("/")[2], tool.name, pinned.component]
    if not tool.ecosystem and not pinned.component:
        spellings.append(tool.repo.partition("/")[2])
    return _parts(component) in [_parts(spelling) for spelling in spellings if spelling]


def _concerns(tag: str, tool: Tool, components: set[str]) -> bool:
    """Whether the tag versions this tool. A monorepo releases many things, whose `components` its tags name."""
    release, pinned = versions.parse(tag), versions.parse(tool.version)
    if release is None or pinned is None:
        return False
    # A repository can date its own releases while each package in it counts its own.
    if tool.ecosystem and release.is_calendar != pinned.is_calendar:
        return False
    if any(_is_named(component, tool, pinned) for component in components):
        return _is_named(release.component, tool, pinned)
    return not release.component or (len(components) == 1 and not re.search("@|==", tag))


def _pairs(readings: Iterable[Reading], tools: dict[str, list[Tool]]) -> list[tuple[Reading, list[Tool]]]:
    """Each release with the pinned tools that it is a version of."""
    readings = list(readings)
    components = defaultdict(set)
    for repo, tag in Reading.objects.filter(repo__in={each.repo for each in readings}).values_list("repo", "tag"):
        if version := versions.parse(tag):
            components[repo].add(version.component)
    return [
        (
            reading,
            [tool for tool in tools.get(reading.repo, []) if _concerns(reading.tag, tool, components[reading.repo])],
        )
        for reading in readings
    ]


def _behind(reading: Reading, tools: list[Tool]) -> Tool | None:
    """The first tool that would take this release as an upgrade. Nobody gets a prerelease without asking."""
    release = versions.parse(reading.tag)
    is_early = reading.candidate.facts.get("prerelease") or (release and release.is_prerelease)
    for tool in tools:
        pinned = versions.parse(tool.version)
        if release and pinned and release > pinned and (pinned.is_prerelease or not is_early):
            return tool
    return None


def _raise(reading: Reading, tool: Tool) -> bool:
    release = versions.parse(reading.tag)
    version = release.text if release else reading.tag
    yours = f"{tool.version} or later" if tool.at_least else tool.version
    return banner.put_up(
        reading.candidate,
        tool,
        title=f"{reading.repo.partition('/')[2] if not (release and release.component) else ''} {reading.tag}".strip(),
        version=version,
        quote=reading.quote,
        why=f"{tool} {version} has breaking changes, and you run {yours}.",
    )


def _read_new(given: Iterable[int]) -> list[Reading]:
    # The watch can bring the notes of a release that a feed cited, and triage dealt with, before.
    watched = Source.objects.filter(kind=watching.RELEASES)
    ids = set(Candidate.objects.filter(sightings__source__in=watched, reading=None).values_list("pk", flat=True))
    unread = Candidate.objects.filter(Q(pk__in=ids) | (Q(pk__in=given) & ~Q(body="")), reading=None)
    readings = []
    for pk, facts, notes, published in unread.values_list("pk", "facts", "body", "published_at").iterator(100):
        repo, tag = (one_line(str(facts.get(key) or ""))[:200] for key in ("repo", "version"))
        verdict, quote = evidence.read(notes, tag, published.year)
        readings.append(Reading(candidate_id=pk, repo=repo.lower(), tag=tag, verdict=verdict, quote=quote))
    return readings


def raise_alerts(step: Step, candidates: Iterable[Candidate]) -> set[int]:
    """Raise what is due, and give the ids of the candidates that need no more triage.

    Those are the alerts, and the releases that the user already has.
    """
    given = {candidate.pk: candidate for candidate in candidates if candidate.kind == Candidate.Kind.RELEASE}
    new, tools = _read_new(list(given)), _tools_by_repo()
    repinned = [tool for same in tools.values() for tool in same if tool.pin != tool.compared_pin]
    due = Q(pk__in={*given, *(reading.pk for reading in new)})
    due |= Q(repo__in={tool.repo.lower() for tool in repinned}, verdict=Verdict.BREAKING)
    taken = set()
    with transaction.atomic():
        Reading.objects.bulk_create(new, ignore_conflicts=True)
        readings = Reading.objects.filter(due).select_related("candidate").defer("candidate__body").order_by("pk")
        for reading, pinned in _pairs(readings, tools):
            tool = _behind(reading, pinned)
            if tool and reading.verdict == Verdict.BREAKING:
                taken.add(reading.pk)
                if _raise(reading, tool):
                    note(step, f"Breaking release: {reading.repo} {reading.tag}.")
            elif pinned and not any(versions.is_newer(reading.tag, tool.version) for tool in pinned):
                reason = f"You already run {pinned[0]} {pinned[0].version}."
                waiting = Candidate.objects.filter(pk=reading.pk, state=Candidate.State.NEW, story=None)
                if reading.pk in given and waiting.update(state=Candidate.State.DROPPED, reason=reason):
                    taken.add(reading.pk)
        if repinned:
            banner.clear_outgrown()  # An alert can go up just as the pin moves.
        for tool in repinned:
            Tool.objects.filter(pk=tool.pk).update(compared_pin=tool.pin)
    for pk in taken & given.keys():
        given[pk].refresh_from_db(fields=["state", "reason"])
    return taken & given.keys()


def doubts() -> list[Doubt]:
    """Newest first."""
    tools = _tools_by_repo()
    readings = Reading.objects.filter(verdict=Verdict.DOUBTFUL, repo__in=tools).select_related("candidate")
    pairs = _pairs(readings.order_by("-candidate__published_at", "pk"), tools)
    return [
        Doubt(reading.pk, tool, tool.version, reading.candidate)
        for reading, pinned in pairs
        if (tool := _behind(reading, pinned))
    ]


@transaction.atomic
def settle(doubt: Doubt, breaking: bool, quote: str = "") -> None:
    """Take a second opinion, once. The caller has found `quote` in the notes; without one there is no alert."""
    verdict = Verdict.BREAKING if breaking and quote else Verdict.HARMLESS
    unsettled = Reading.objects.filter(pk=doubt.id, verdict=Verdict.DOUBTFUL)
    if unsettled.update(verdict=verdict, quote=one_line(quote)) and verdict == Verdict.BREAKING:
        for reading, pinned in _pairs(Reading.objects.filter(pk=doubt.id), _tools_by_repo()):
            if tool := _behind(reading, pinned):
                _raise(reading, tool)
