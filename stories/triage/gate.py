"""The free gate: what no score can make worth the editor's time."""

import re
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from sources.models import Candidate
from stories.stack import versions
from stories.triage import naming
from stories.triage.case import Case

OVERTAKEN = timedelta(days=14)
ADVERT = re.compile(r"(?i)[\[(](?:sponsor(?:ed)?|ad|advertisement)[\])]|sponsored(?: post)?:")


def _line(candidate: Candidate) -> tuple[str, str] | None:
    """What a release is a version of."""
    version = versions.of(candidate)
    if candidate.kind != Candidate.Kind.RELEASE or not candidate.facts.get("repo"):
        return None
    return str(candidate.facts["repo"]).lower(), version.component if version else ""


def _is_prerelease(candidate: Candidate) -> bool:
    version = versions.of(candidate)
    return bool(candidate.facts.get("prerelease") or (version and version.is_prerelease))


def _order(release: Candidate) -> tuple[object, ...]:
    version = versions.of(release)
    return version.numbers if version else (), release.published_at, release.pk


def superseded(cases: Sequence[Case]) -> dict[int, Candidate]:
    """For each release or launch of a version that a later one among these has overtaken, the latest."""
    releases = [(line, case.candidate) for case in cases if (line := _line(case.candidate))]
    releases = [(line, release) for line, release in releases if not _is_prerelease(release)]
    latest = dict(sorted(releases, key=lambda release: _order(release[1])))
    found = {release.pk: latest[line] for line, release in releases if latest[line] != release}
    launches = [(case.upgraded.name, case.candidate) for case in cases if case.upgraded and not _line(case.candidate)]
    newest = dict(sorted(launches, key=lambda launch: launch[1].published_at))
    return found | {
        launch.pk: newest[name]
        for name, launch in launches
        if newest[name].published_at - launch.published_at > OVERTAKEN
    }


def objection(case: Case, successor: Candidate | None) -> str:
    """Why the item stops here, or nothing if it may pass."""
    candidate, match = case.candidate, case.match
    if candidate.facts.get("archived"):
        return "Its repository is archived."
    if ADVERT.match(candidate.title):
        return "It is an advertisement."
    for tool in match.named:
        if naming.is_itself(tool, candidate) and not tool.is_stand_in:
            return f"This is {tool.name}, which is already in your stack."
    if successor:
        return f"A later version came with it: {successor.facts.get('version') or successor.title}."
    if candidate.kind != Candidate.Kind.RELEASE:
        return ""
    if _is_prerelease(candidate):
        return "It is a prerelease."
    # A watch starts by bringing in past releases. Only a known version shows that the user lacks them.
    is_pinned = any(
        each.tool and each.tool.version and naming.is_from_repository(each, candidate) for each in match.named
    )
    if not is_pinned and (timezone.now() - candidate.published_at) / timedelta(days=1) > settings.RADAR_MAX_AGE_DAYS:
        return "It was released before Radar began to watch."
    return ""
